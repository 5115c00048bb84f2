package impact

import (
	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/bot/threads"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/delta"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site"
)

// A TouchedNote stands under a block that the edit touches.
type TouchedNote struct {
	Key     string    `json:"key"`
	ID      string    `json:"id"`
	Issue   int       `json:"issue"`
	Excerpt string    `json:"excerpt"`
	Effect  string    `json:"effect,omitempty"` // its block was changed, removed, affected or moved
	Stale   pin.State `json:"stale,omitempty"`  // the mark that a build would give it
}

// A TouchedThread is open, and about a block that the edit touches.
type TouchedThread struct {
	Key    string `json:"key"`
	Issue  int    `json:"issue"`
	Title  string `json:"title"` // a reader's text
	URL    string `json:"url"`
	Effect string `json:"effect"`
}

func (im *Impact) notesOrWarn(list []notes.Note, err error) []notes.Note {
	if err != nil {
		im.warn("notes are left out", err)
	}
	return list
}

func (c *comparison) addNotes(im *Impact) {
	for _, n := range im.notesOrWarn(c.notes()) {
		if n.Stale == pin.Current && c.Spares(n.Key) {
			continue // as most notes are, with no search of the earlier version
		}
		effect, b := c.Fate(n.Hash, func(x *pin.Site) *blocks.Block { return x.Follow(n.Pin) })
		confirmed := effect == delta.Affected && n.Stale == pin.Current && len(n.RestsOn) > 0
		if effect != delta.Untouched && !confirmed {
			im.Notes = append(im.Notes, TouchedNote{b.Key, n.ID, n.Issue, n.Excerpt(), string(effect), n.Stale})
		}
	}
}

func (im *Impact) addStaleNotes(cfg *config.Config, pages *site.Pages) {
	for _, n := range im.notesOrWarn(site.Notes(cfg, pages)) {
		if n.Stale != pin.Current {
			im.Notes = append(im.Notes, TouchedNote{n.Key, n.ID, n.Issue, n.Excerpt(), "", n.Stale})
		}
	}
}

func (c *comparison) addThreads(im *Impact) {
	mirror, err := threads.Open(c.cfg)
	if err != nil {
		im.warn("threads are left out", err)
		return
	}
	for _, t := range mirror.All() {
		if t.Closed {
			continue
		}
		if effect, b := c.Fate(t.Block.Seen, func(x *pin.Site) *blocks.Block { return mirror.Follow(t, x) }); effect != delta.Untouched {
			im.Threads = append(im.Threads, TouchedThread{b.Key, t.Number, t.Title, c.cfg.Comments.IssueURL(t.Number), string(effect)})
		}
	}
}
