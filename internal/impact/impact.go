// Package impact says what an edit of the pages touches, and keeps the checklist of the commit hook.
// It changes no page, note or thread.
package impact

import (
	"cmp"
	"context"
	"os"
	"sync"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/delta"
	"github.com/cwlin4916/collaborative-generation/internal/depend"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/worddiff"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site"
)

// Options adjusts Find.
type Options struct {
	Revision      string // of the site's repository; "" is HEAD
	Against       string // a folder to compare with instead
	Advise        bool
	MinConfidence float64 // of an observation that is kept
}

// An Impact is what an edit touches. No list is nil.
type Impact struct {
	Against  string          `json:"against"` // "" if there was nothing to compare with
	Changed  []ChangedBlock  `json:"changed"`
	Added    []BlockRef      `json:"added"`
	Moved    []MovedBlock    `json:"moved"`
	Removed  []BlockRef      `json:"removed"` // as they were
	Affected []AffectedBlock `json:"affected"`
	Dangling []DanglingLink  `json:"dangling"`
	Notes    []TouchedNote   `json:"notes"`
	Threads  []TouchedThread `json:"threads"`
	Checks   []TouchedCheck  `json:"checks"`
	Advice   *Advice         `json:"advice,omitempty"`

	// Diagnostics say what could not be looked at. With an error among them, nothing was compared.
	Diagnostics diag.List `json:"diagnostics"`
}

// A BlockRef names a block and says where it is.
type BlockRef struct {
	Key   string `json:"key"`
	Kind  string `json:"kind"`
	Title string `json:"title"`
	Page  string `json:"page"` // relative to site.root
	Line  int    `json:"line"`
}

func refTo(b *blocks.Block) BlockRef { return BlockRef{b.Key, b.Kind, b.Title, b.Page, b.Line} }

// A ChangedBlock says something else than it did.
type ChangedBlock struct {
	BlockRef
	Diff  string `json:"diff"`            // "" if only emphasis, a picture or a link to another site changed
	Inner bool   `json:"inner,omitempty"` // all of the diff lies in blocks within it
}

// A MovedBlock has another id or is on another page.
type MovedBlock struct {
	BlockRef
	From     string `json:"from"` // its key, which may be the same
	FromPage string `json:"from_page"`
}

// An AffectedBlock says what it said, and rests on something that does not.
type AffectedBlock struct {
	BlockRef
	Chain  []string `json:"chain"`  // the keys from it to the cause; a long one lacks those just before the cause
	Depth  int      `json:"depth"`  // the citations in the whole chain
	Reason string   `json:"reason"` // the cause was changed, removed, moved, added, cited or uncited

	Use *delta.Use `json:"use,omitempty"` // the cause, if that is an equation, a macro, a term or a figure
}

// longestChain keeps the output linear in the number of blocks.
const longestChain = 12

// A DanglingLink leads nowhere, or is a term or a macro whose definition went.
type DanglingLink struct {
	Key     string `json:"key"` // of the block that holds it, or else its page
	Page    string `json:"page"`
	Line    int    `json:"line"`
	Href    string `json:"href"`               // relative to site.root
	Target  string `json:"target,omitempty"`   // the key that it led to
	MovedTo string `json:"moved_to,omitempty"` // the href of that block today, if it has another

	Kind depend.Kind `json:"kind,omitempty"` // term or macro; empty for a link
	Name string      `json:"name,omitempty"`
}

// Find compares the working pages with an earlier version, with no network unless it
// is to advise. If that version cannot be had, the result has the cause and what the working
// pages show alone: every dangling link and every stale note.
func Find(ctx context.Context, cfg *config.Config, opts Options) (*Impact, error) {
	now, err := site.Working(ctx, cfg)
	if err != nil {
		return nil, err
	}
	then, err := earlierPages(ctx, cfg, now, opts)
	if ctx.Err() != nil {
		return nil, ctx.Err()
	} else if err != nil {
		return impactAlone(cfg, now, err), nil
	}
	c := newComparison(cfg, then, now)
	impact := c.impact(cmp.Or(opts.Against, opts.Revision, "HEAD"))
	if opts.Advise {
		if impact.Advice, err = c.advise(ctx, opts.MinConfidence); err != nil {
			impact.warn("the model gave no advice", err)
		}
	}
	return impact, ctx.Err()
}

func earlierPages(ctx context.Context, cfg *config.Config, now *site.Pages, opts Options) (*site.Pages, error) {
	if opts.Against == "" {
		return now.AtRevision(ctx, cmp.Or(opts.Revision, "HEAD"))
	}
	if info, err := os.Stat(opts.Against); err != nil || !info.IsDir() {
		return nil, diag.Errorf("there is no folder %s", opts.Against).Fixf("give --against an earlier copy of site.root")
	}
	return site.InFolder(ctx, cfg, opts.Against)
}

func newImpact(against string) *Impact {
	return &Impact{
		Against: against, Changed: []ChangedBlock{}, Added: []BlockRef{}, Moved: []MovedBlock{}, Removed: []BlockRef{},
		Affected: []AffectedBlock{}, Dangling: []DanglingLink{}, Notes: []TouchedNote{}, Threads: []TouchedThread{},
		Checks: []TouchedCheck{}, Diagnostics: diag.List{},
	}
}

func impactAlone(cfg *config.Config, now *site.Pages, cause error) *Impact {
	impact := newImpact("")
	impact.Diagnostics = diag.From(cause)
	impact.warn("", now.Faults)
	for _, l := range now.Dangling() {
		impact.Dangling = append(impact.Dangling, danglingLink(l))
	}
	impact.addStaleNotes(cfg, now)
	impact.addChecks(cfg, now)
	return impact
}

// warn records a failure that leaves the other findings standing.
func (im *Impact) warn(context string, err error) {
	for _, d := range diag.From(err) {
		if d.Severity = diag.Warning; context != "" {
			d.Message = context + ": " + d.Message
		}
		im.Diagnostics = append(im.Diagnostics, d)
	}
}

// A comparison is two versions of the site and what lies between them.
type comparison struct {
	*delta.Delta
	cfg       *config.Config
	then, now *pageTexts
	dangling  func() []blocks.Link
	notes     func() ([]notes.Note, error) // placed in the later version
}

func newComparison(cfg *config.Config, then, now *site.Pages) *comparison {
	c := &comparison{cfg: cfg, then: newPageTexts(then), now: newPageTexts(now), dangling: sync.OnceValue(now.Index.Dangling)}
	c.notes = sync.OnceValues(func() ([]notes.Note, error) { return site.Notes(cfg, now) })
	go func() { _, _ = c.notes(); c.dangling() }() // neither needs the comparison, so they run beside it
	unreadable := func(page string) bool { return c.then.unreadable(page) || c.now.unreadable(page) }
	c.Delta = delta.Compare(then.Site, now.Site, unreadable)
	return c
}

func (c *comparison) impact(against string) *Impact {
	im := newImpact(against)
	for _, p := range c.Changed {
		diff := worddiff.Diff(c.then.says(p.Then), c.now.says(p.Now))
		inner := diff != "" && worddiff.Diff(c.then.own(p.Then), c.now.own(p.Now)) == ""
		im.Changed = append(im.Changed, ChangedBlock{refTo(p.Now), diff, inner})
	}
	for _, b := range c.Added {
		im.Added = append(im.Added, refTo(b))
	}
	for _, p := range c.Moved {
		im.Moved = append(im.Moved, MovedBlock{refTo(p.Now), p.Then.Key, p.Then.Page})
	}
	for _, b := range c.Removed {
		im.Removed = append(im.Removed, refTo(b))
	}
	for _, a := range c.Affected {
		im.Affected = append(im.Affected, AffectedBlock{refTo(a.Block), a.Chain(longestChain), a.Depth, string(a.Reason), a.Use})
	}
	for _, broken := range c.Broken(c.dangling()) {
		l := danglingLink(broken.Link)
		l.Target = broken.Target.Key
		if b := c.Now(broken.Target); b != nil && b.Href() != broken.Target.Href() {
			l.MovedTo = b.Href()
		}
		im.Dangling = append(im.Dangling, l)
	}
	for _, u := range c.Undefined {
		b := u.Block
		im.Dangling = append(im.Dangling, DanglingLink{Key: b.Key, Page: b.Page, Line: b.Line, Href: u.Use.Href, Target: u.Use.Key, Kind: u.Use.Kind, Name: u.Use.Name})
	}
	im.addChecks(c.cfg, c.now.Pages)
	c.addNotes(im)
	c.addThreads(im)
	c.addWarnings(im)
	return im
}

func danglingLink(l blocks.Link) DanglingLink {
	link := DanglingLink{Key: l.Page, Page: l.Page, Line: l.Line, Href: (&blocks.Block{Page: l.ToPath, Anchor: l.ToID}).Href()}
	if l.From != nil {
		link.Key = l.From.Key
	}
	return link
}

// addWarnings names what the findings do not cover.
func (c *comparison) addWarnings(im *Impact) {
	im.warn("", c.now.faults())
	for _, d := range c.then.faults() {
		if !c.now.faulty[d.File] {
			im.warn("in "+im.Against, d)
		}
	}
	switch {
	case len(c.now.Pages.Pages()) == 0:
		im.warn("", diag.Errorf("there is no page in the workspaces under %s", c.now.File("")).Fixf("generate the site, or correct site.root in cg.toml"))
	case len(c.then.Pages.Pages()) == 0:
		im.warn("", diag.Errorf("%s has no page of any workspace, so every block counts as added", im.Against).
			Fixf("if git does not track the pages, give --against an earlier copy of site.root"))
	}
	if len(c.Redrawn) > 0 {
		im.warn("", diag.Errorf("blocks that a script draws cannot be compared; this concerns %s that changed, such as %s",
			diag.Count(len(c.Redrawn), "page"), c.Redrawn[0]))
	}
}
