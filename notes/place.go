package notes

import (
	"github.com/cwlin4916/collaborative-generation/internal/parallel"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
)

// Place returns the notes under today's keys, with their pages and states worked out.
// The pages must have their revs.
func Place(site *pin.Site, list []Note) []Note {
	shown := new(changeFiles)
	return parallel.Map(list, func(n Note) Note {
		if n.Fixed != "" {
			return n.unpinned()
		}
		n.Pin = site.Place(n.Pin)
		return n.placed(site, shown)
	})
}

// Publish is Place for the public branch: the notes tell of nothing that readers could not see.
// onBranch are the notes that it has so far. The results, which are placed already, go out with them.
func Publish(site *pin.Site, branch pin.Branch, list, onBranch []Note, results, resultsOnBranch []Result) ([]Note, []Result) {
	earlier := byID(onBranch)
	var outgoing []pin.Outgoing
	for _, n := range list {
		o := pin.Outgoing{Pin: n.Pin}
		if was := earlier[n.ID]; was != nil {
			o.OnBranch = &was.Pin
		}
		outgoing = append(outgoing, o)
	}
	results, ofResults := outgoingResults(site, results, resultsOnBranch)
	pins := site.Publish(append(outgoing, ofResults...), branch)
	for i := range results {
		results[i].Pin = pins[len(list)+i]
		results[i].judge()
	}
	shown := new(changeFiles)
	published := make([]Note, len(list))
	for i, n := range list {
		if n.Fixed != "" {
			published[i] = n.unpinned()
			continue
		}
		n.Pin = pins[i]
		n.ChangesFile = ""
		n.changes = nil
		if was := earlier[n.ID]; was != nil && n.Stale != pin.Orphaned {
			n.ChangesFile = was.ChangesFile
			n.changes = was.changes
		}
		published[i] = n.placed(site, shown)
	}
	return published, results
}

// placed returns a note with what follows from its pin, which has just been placed.
func (n Note) placed(site *pin.Site, shown *changeFiles) Note {
	// A pin that waits for a page has a state and no edits, and its note stays as it is.
	if n.Stale == pin.Current || n.Edits() != nil {
		n.ChangesFile, n.changes = shown.of(n.Edits())
	}
	n.Statement = ""
	if b := site.Block(n.Key); b != nil && n.OpenErratum() && n.Stale != pin.Orphaned && site.Block(b.Statement) != nil {
		n.Statement = site.Home(site.Block(b.Statement)).Key
	}
	return n
}

// unpinned returns a corrected erratum, which stands only in the list of notes and which nothing marks.
func (n Note) unpinned() Note {
	n.Pin = pin.Pin{Key: n.Key, Page: n.Page, Rev: n.Rev, Hash: n.Hash, BlockTitle: n.BlockTitle}
	n.Statement = ""
	n.ChangesFile = ""
	n.changes = nil
	return n
}

// Pins returns those of some notes.
func Pins(list []Note) []pin.Pin {
	pins := make([]pin.Pin, len(list))
	for i, n := range list {
		pins[i] = n.Pin
	}
	return pins
}
