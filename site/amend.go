package site

import (
	"cmp"
	"context"
	"slices"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/lock"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site/internal/notestore"
	"github.com/cwlin4916/collaborative-generation/site/internal/output"
	"github.com/cwlin4916/collaborative-generation/site/internal/public"
	"github.com/cwlin4916/collaborative-generation/site/internal/source"
)

// A NewNote is a note to be published.
type NewNote struct {
	ID         string // the same on every attempt, so that it is added once
	Key, Hash  string // find its block
	Issue      int
	By         string
	Kind       notes.Kind
	Text       string
	Question   string
	Date       string // "" is today
	WrittenFor string // the block's hash when the text was drafted; "" is its hash on the branch
	Quote      string // words of the passage that it stands at; if no one passage has them, it stands under the block
	Corrects   bool   // it takes the place of a note that has its ID, and other words or another block
}

// pin takes the whole block where that has been edited since the note was drafted, since the edit may be in the passage.
func (a NewNote) pin(site *pin.Site, b *blocks.Block) pin.Pin {
	if p, err := site.PinPassage(b, a.Quote); err == nil && cmp.Or(a.WrittenFor, b.Hash) == b.Hash {
		return p
	}
	return site.Pin(b).Backdated(a.WrittenFor)
}

func (a NewNote) replaces(n notes.Note, site *pin.Site) bool {
	if !a.Corrects {
		return false
	}
	block := site.Named(a.Key, a.Hash)
	moves := block != nil && block != site.Follow(n.Pin)
	return moves || a.Text != n.Text || a.Question != n.Question || a.Kind != n.Kind
}

// An Amendment is what the branch's second writer wants changed.
type Amendment struct {
	Add     []NewNote
	Fixed   []string // the ids of errata that have been corrected
	Refresh *Pages   // the Published pages, to bring the indexes and marks up to date with; or nil
	DryRun  bool
}

// An Outcome is what came of an Amendment.
type Outcome struct {
	Added     map[string]string // by note id, the URL of its block; also if it was there already
	Refused   map[string]error  // by note id
	Waiting   map[string]error  // by note id: those whose block cannot be seen now, and may be tried again
	Refreshed bool              // in a dry run: a refresh is due
	Commit    string            // "" if nothing was pushed
	Warnings  diag.List
}

// Amend adds notes and refreshes the branch, in at most one commit. It takes notes and words from the branch
// and the published pages only, so none of the maintainer's undeployed work goes out with it.
// It uses no network if there is nothing to add and the pages have not moved.
func Amend(ctx context.Context, cfg *config.Config, a Amendment) (*Outcome, error) {
	release, err := lock.Site(ctx, cfg.Dir)
	if err != nil {
		return nil, err
	}
	defer release()
	state, err := notestore.LoadState(cfg)
	if err != nil {
		return nil, err
	}
	m := &amend{Amendment: a, cfg: cfg, out: new(Outcome)}
	if !m.isRefreshDue(state) {
		m.Refresh = nil
	}
	if len(m.Add)+len(m.Fixed) == 0 && m.Refresh == nil {
		return m.out, nil
	}
	m.published = m.Refresh
	if m.published == nil {
		if err := m.readPublished(ctx); err != nil {
			return nil, err
		}
	}
	e, err := public.Update(ctx, cfg, state, m.DryRun, func(b *public.Branch) (*public.Edit, error) { return m.plan(ctx, b) })
	if err != nil || m.DryRun {
		m.out.Refreshed = err == nil && m.Refresh != nil
		return m.out, err
	}
	m.out.Commit = e.Commit
	m.out.Refreshed = m.Refresh != nil && e.Commit != ""
	m.out.Warnings = append(m.out.Warnings, e.ForeignScript(state)...)
	if err := m.follow(e); err != nil {
		m.out.Warnings = append(m.out.Warnings, diag.Warnf("gh-pages/ does not have the branch's notes yet: %v", err))
	}
	return m.out, nil
}

// An amend is an Amendment under way.
type amend struct {
	Amendment
	cfg *config.Config
	out *Outcome

	published *Pages
}

func (m *amend) readPublished(ctx context.Context) (err error) {
	if _, isFetched := source.LastFetched(m.cfg); !isFetched {
		if err := updatePublished(ctx, m.cfg); err != nil {
			return err
		}
	}
	m.published, err = LastPublished(ctx, m.cfg)
	return err
}

func (m *amend) isRefreshDue(state *notestore.State) bool {
	if m.Refresh == nil || m.cfg.Site.Git == "" || len(m.Refresh.Pages()) == 0 {
		return false
	}
	if state.KnowsBranch() && state.Pages == output.Fingerprint(m.cfg, m.Refresh.Graph) {
		return false
	}
	err := m.Refresh.Sound()
	if err != nil {
		m.out.Warnings = append(m.out.Warnings, diag.Warnf("the branch is not refreshed, since the published pages have a fault: %v", err))
	}
	return err == nil
}

func (m *amend) plan(ctx context.Context, b *public.Branch) (*public.Edit, error) {
	m.out.Added = map[string]string{}
	m.out.Refused = map[string]error{}
	m.out.Waiting = map[string]error{}
	site := m.published.Index
	output.Date(site, b.Revs(site), output.RevsOnDisk(m.cfg, site))
	if m.Refresh != nil {
		loss := suspectLoss(b.Deployed(), m.Refresh)
		if loss == nil {
			return b.Regenerate(ctx, m.published.Site, m.withOwnPins(m.withNotes(b)), false)
		}
		m.out.Warnings = append(m.out.Warnings, diag.Warnf("the branch is not refreshed, since %v", loss))
		m.Refresh = nil
	}
	return m.addOnly(ctx, b)
}

// withOwnPins lets the working pins tell of an accepted edit, now that it may have been published.
func (m *amend) withOwnPins(set notestore.Set) notestore.Set {
	w, err := notestore.Load(m.cfg)
	if err != nil || w.NotesFor != m.cfg.Public.URL {
		return set // The refresh can do without, and follow reports a fault.
	}
	deployed := byID(set.Notes)
	reworded := slices.DeleteFunc(slices.Clone(w.Notes), func(n notes.Note) bool { return !isReworded(n, deployed[n.ID]) })
	return set.Choosing(w.Without(reworded), m.published.Knowing)
}

// addOnly returns the edit that adds notes, and leaves the indexes and the other notes as they are.
func (m *amend) addOnly(ctx context.Context, b *public.Branch) (*public.Edit, error) {
	if !b.IsIndexed() {
		return nil, diag.Errorf("the branch %s has no index of the pages yet, so a note has no place there", m.cfg.Public.Branch).
			Fixf("run `cg site build && cg site deploy` first")
	}
	set := m.withNotes(b)
	added, edited, _ := notes.Difference(b.Set.Notes, set.Notes)
	if len(added)+len(edited) == 0 {
		return b.Unchanged(), nil
	}
	fresh := b.Publishable(notestore.Set{Notes: slices.Concat(added, edited)}, m.published.Site).Notes
	set.Notes = slices.Concat(set.Without(fresh).Notes, fresh)
	return b.WithSet(ctx, set)
}

// waiting returns why a note cannot be pinned to its block now, or nil. block is nil if the published pages lack it.
func (m *amend) waiting(b *public.Branch, block *blocks.Block) error {
	pages := m.published
	if block == nil {
		if unread := pages.Unread(); unread != nil {
			return pages.Waiting(unread[0])
		}
		return suspectLoss(b.Deployed(), pages)
	}
	if page := pages.WaitsFor(block); page != "" {
		return pages.Waiting(page)
	}
	if m.Refresh == nil && !b.HasBlock(block.Page, block.Key) {
		return diag.Errorf("the deployed index has no block %s yet", block.Key).Fixf("run `cg site deploy`")
	}
	return nil
}

// withNotes returns the branch's set with those new notes that it lacks, and with the errata fixed.
func (m *amend) withNotes(b *public.Branch) notestore.Set {
	set, site := b.Set, m.published.Site
	list := slices.Clone(set.Notes)
	markFixed(list, m.Fixed...)
	for _, a := range m.Add {
		block := site.Named(a.Key, a.Hash)
		i := slices.IndexFunc(list, func(n notes.Note) bool { return n.ID == a.ID })
		if i >= 0 && !a.replaces(list[i], site) {
			m.out.Added[a.ID] = noteURL(m.cfg, site.Index, list[i])
			continue
		}
		if err := m.waiting(b, block); err != nil {
			m.out.Waiting[a.ID] = err
			continue
		}
		err := notes.Check(a.Text)
		if block == nil {
			err = diag.Errorf("the deployed index has no block %s", a.Key).Fixf("run `cg site deploy` if the block is new, or name another block")
		}
		if err != nil {
			m.out.Refused[a.ID] = err
			continue
		}
		n := notes.Note{ID: a.ID, Issue: a.Issue, By: a.By, Kind: a.Kind, Text: a.Text, Question: a.Question, Date: cmp.Or(a.Date, output.Today())}
		n.Pin = a.pin(site, block)
		if i >= 0 {
			list = slices.Delete(list, i, i+1)
		}
		list = append(list, n)
		m.out.Added[a.ID] = m.cfg.Site.URL + block.Href()
	}
	set.Notes = list
	return set
}

// follow leaves alone working notes that were made for another public.url.
func (m *amend) follow(e *public.Edit) error {
	w, err := notestore.Load(m.cfg)
	if err != nil || w.NotesFor != m.cfg.Public.URL {
		return err
	}
	if m.Refresh != nil {
		e.Generated(w.State, m.Refresh.Graph)
	}
	return e.Follow(w)
}
