package site

import (
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site/internal/notestore"
)

// Undeployed is what the next deploy will change for readers, note by note.
type Undeployed struct {
	Added, Reworded, Moved, Removed []notes.Note
	Marked, Cleared                 []notes.Note
	Unpublished                     []notes.Note // new ones that stay here, since readers cannot see their text yet
	HeldBack                        []notes.Note // those whose new words wait for an edit to be published
}

// FindUndeployed compares the notes, as Notes places them in the published pages, with the
// branch as it was last seen. It uses no network.
func FindUndeployed(cfg *config.Config, published, working *Pages, placed []notes.Note) (*Undeployed, error) {
	state, err := notestore.LoadState(cfg)
	if err != nil {
		return nil, err
	}
	branch, err := state.LastSeen()
	if err != nil {
		return nil, err
	}
	deployed := byID(branch.Notes)
	u := new(Undeployed)
	_, _, u.Removed = notes.Difference(branch.Notes, placed)
	for _, n := range placed {
		switch old, known := deployed[n.ID]; {
		case !known && (n.Stale == pin.Orphaned || isWrittenAhead(published, working, n)):
			u.Unpublished = append(u.Unpublished, n)
		case !known:
			u.Added = append(u.Added, n)
		case isRewritten(n, old) && (isAstray(published, working, n, old) || isWrittenAhead(published, working, n)):
			u.HeldBack = append(u.HeldBack, n)
		case isReworded(n, old):
			u.Reworded = append(u.Reworded, n)
		case old.Stale != n.Stale && n.Stale != pin.Current:
			u.Marked = append(u.Marked, n)
		case old.Key != n.Key:
			u.Moved = append(u.Moved, n)
		case old.Stale != n.Stale:
			u.Cleared = append(u.Cleared, n)
		}
	}
	return u, nil
}
