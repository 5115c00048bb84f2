package site

import (
	"context"
	"slices"
	"sync"

	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site/internal/notestore"
	"github.com/cwlin4916/collaborative-generation/site/internal/public"
)

// A note goes on the branch only once the text that it was written for is on the published site. Until then it stays at
// home, in gh-pages/, since its text, its key and its page would all tell of a draft.

// offer returns the working set as far as the branch may have it.
func (d *deploy) offer(b *public.Branch) (notestore.Set, error) {
	lastSeen, err := d.store.LastSeen()
	if err != nil {
		return notestore.Set{}, err
	}
	public := byID(slices.Concat(lastSeen.Notes, b.Set.Notes))
	// Readers have had these, even if the settings have named another branch since. A damaged list vouches for none.
	lastDeployed, _ := notestore.ParseNotes(notestore.NotesFile, d.store.Base)
	offered := d.store.Set
	offered.Notes, d.heldBack, d.asDeployed = nil, nil, nil
	for _, n := range d.store.Notes {
		was, isPublic := public[n.ID]
		staysPut := isPublic && n.Key == was.Key && n.Page == was.Page
		switch {
		case isPublic && isRewritten(n, was) && (isAstray(d.pages, d.working, n, was) || !d.isForPublicWords(b, n)):
			offered.Notes = append(offered.Notes, was)
			d.heldBack = append(d.heldBack, n)
			d.asDeployed = append(d.asDeployed, n)
		case isPublic && isAstray(d.pages, d.working, n, was), isPublic && !staysPut && !d.isOnPublished(n):
			was.Text, was.Question = n.Text, n.Question // Only its new words go out.
			offered.Notes = append(offered.Notes, was)
			d.asDeployed = append(d.asDeployed, n)
		case isPublic, d.isOnPublished(n) && (d.isForPublicWords(b, n) || isAmong(n, lastDeployed)):
			offered.Notes = append(offered.Notes, n)
		}
	}
	return offered, nil
}

func byID(list []notes.Note) map[string]notes.Note {
	all := make(map[string]notes.Note, len(list))
	for _, n := range list {
		all[n.ID] = n
	}
	return all
}

func isReworded(n, was notes.Note) bool { return n.Text != was.Text || n.Question != was.Question }

// isRewritten reports whether a deployed note was both reworded and confirmed, so that its new words are for another text than its old ones.
func isRewritten(n, was notes.Note) bool { return isReworded(n, was) && !n.SameJudgement(was.Pin) }

// isAstray reports whether edits that are not published would move or mark a deployed note, of which was is the branch's copy.
// Its pin has followed those edits in the working pages, which may be nil, and does not always find its way back.
func isAstray(published, working *Pages, n, was notes.Note) bool {
	own := published.Judge(n.Pin)
	if own.HoldsAsItIs() || own.WaitsFor != "" || working != nil && own.AgreesWith(working.Judge(n.Pin)) {
		return false
	}
	deployed := published.Judge(was.Pin)
	if deployed.HoldsAsItIs() {
		return !own.AgreesWith(deployed)
	}
	return n.SameJudgement(was.Pin) && deployed.Block != nil && deployed.Block != own.Block
}

// workingPin returns the pin that a note keeps in gh-pages/ after a deploy. The branch's was made from the published
// pages, and knows an edit that is accepted and unpublished by its hash alone. It will do if that is enough to judge alike.
func (d *deploy) workingPin(deployed, own pin.Pin) pin.Pin {
	if d.working.Judge(deployed).AgreesWith(d.working.Judge(own)) {
		return deployed
	}
	return own
}

// isWrittenAhead reports whether a note was written or confirmed for an edit, of its own text or of what that rests on,
// which the published pages lack. The working pages may be nil.
func isWrittenAhead(published, working *Pages, n notes.Note) bool {
	j := published.Judge(n.Pin)
	return n.Hash != "" && (j.HoldsForOtherWords() || working != nil && j.Lags(working.Judge(n.Pin)))
}

// isForPublicWords reports whether readers have, or have had, the text that a note was written for.
// Of another reading's hashes the branch cannot tell.
func (d *deploy) isForPublicWords(b *public.Branch, n notes.Note) bool {
	switch j := d.pages.Judge(n.Pin); {
	case j.WaitsFor != "", isWrittenAhead(d.pages, d.working, n):
		return false
	case j.State != pin.Changed, !pin.Comparable(n.Hash):
		return true
	}
	return b.Lists(n.Hash)
}

// isAmong reports whether some notes have a note, in the same words.
func isAmong(n notes.Note, list []notes.Note) bool {
	return slices.ContainsFunc(list, func(was notes.Note) bool { return was.ID == n.ID && !isReworded(n, was) })
}

// isOnPublished reports whether a note's block is on the pages that are deployed. A note that
// was written on another page does not get there by a block that is merely like its own.
func (d *deploy) isOnPublished(n notes.Note) bool {
	b := d.pages.Follow(n.Pin)
	if b == nil || !d.pages.IsRead(b.Page) {
		return false
	}
	_, wasDeployed := d.deployed.Pages[n.Page]
	return n.Page == "" || wasDeployed || d.pages.PageNamed(n.Page) != nil || b.Key == n.Key && !d.isPrivate(n.Page)
}

// isPrivate reports whether the author keeps a page out of the site.
func (d *deploy) isPrivate(page string) bool {
	return d.pages.Excludes(page) || d.listing != nil && d.listing.IsDraft(page)
}

// toBringHome returns those notes of the branch whose page is private, or was never published.
// A note from before cg has no hash, and the branch's history says nothing of its page.
func (d *deploy) toBringHome(ctx context.Context, b *public.Branch, merged notestore.Set) (list []notes.Note, err error) {
	everIndexed := sync.OnceValues(func() (map[string]bool, error) { return b.EverIndexed(ctx) })
	for _, n := range merged.Notes {
		if n.Page == "" || d.pages.Page(n.Page) != nil || d.pages.Follow(n.Pin) != nil {
			continue
		}
		_, wasPublished := d.deployed.Pages[n.Page]
		if !wasPublished && n.Hash != "" && b.IsIndexed() {
			pages, err := everIndexed()
			if err != nil {
				return nil, err
			}
			if !pages[n.Page] {
				list = append(list, n)
				continue
			}
		}
		if d.isPrivate(n.Page) {
			list = append(list, n)
		}
	}
	return list, nil
}

// keepAtHome puts the notes that were taken off the branch into the working set, if that lacks them.
func (d *deploy) keepAtHome() error {
	if d.broughtHome == nil {
		return nil
	}
	return d.store.Change(func(set notestore.Set) (notestore.Set, error) {
		set.Notes = append(set.Notes, notestore.Set{Notes: d.broughtHome}.Without(set.Notes).Notes...)
		return set, nil
	})
}
