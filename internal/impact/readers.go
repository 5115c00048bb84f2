package impact

import (
	"cmp"

	"github.com/cwlin4916/collaborative-generation/bot/threads"
	"github.com/cwlin4916/collaborative-generation/internal/config"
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
	Effect  Effect    `json:"effect,omitempty"`
	Stale   pin.State `json:"stale,omitempty"` // the mark that a build would give it

	name string // of its block
}

// A TouchedThread is open, and about a block that the edit touches.
type TouchedThread struct {
	Key    string `json:"key"`
	Issue  int    `json:"issue"`
	Title  string `json:"title"` // a reader's text
	URL    string `json:"url"`
	Effect Effect `json:"effect"`

	name string // of its block
}

// A TouchedCheck is stale or has failed.
type TouchedCheck struct{ site.BlockCheck }

// An Effect is the worst that happened to the block of a note or a thread.
type Effect string

// The effects, from the mildest.
const (
	Moved    Effect = "moved"
	Affected Effect = "affected"
	Changed  Effect = "changed"
	Removed  Effect = "removed"
)

// effect returns the worst that happened to a block, or "". Edits count only if they are still to be judged.
func (p *pairing) effect(unjudged bool) Effect {
	switch {
	case p == nil:
		return ""
	case p.block == nil:
		return Removed
	case unjudged && p.changed():
		return Changed
	case unjudged && p.affected():
		return Affected
	case p.moved():
		return Moved
	}
	return ""
}

func touchedNote(n notes.Note, effect Effect) TouchedNote {
	return TouchedNote{Key: n.Key, ID: n.ID, Issue: n.Issue, Excerpt: n.Excerpt(), Effect: effect, Stale: n.Stale, name: n.BlockTitle}
}

// addNotes takes notes that are placed in the later version.
func (c *comparison) addNotes(im *Impact, list []notes.Note) {
	for _, n := range list {
		p := c.ofNew[c.now.Block(n.Key)]
		if n.Stale == pin.Orphaned {
			p = c.ofOld[c.then.Follow(n.Pin)]
		}
		effect := p.effect(n.Stale != pin.Current)
		if effect != "" || c.outdatesRev(n) {
			im.Notes = append(im.Notes, touchedNote(n, effect))
		}
	}
}

// outdatesRev reports whether a note has only a rev, and is marked since something on its page was edited.
func (c *comparison) outdatesRev(n notes.Note) bool {
	was := c.then.Page(n.Page)
	is := c.now.Page(n.Page)
	return n.Hash == "" && n.Stale == pin.Changed && was != nil && is != nil && was.Hash != is.Hash
}

// addThreads also returns the numbers of the threads that each edit touches, by its key.
func (c *comparison) addThreads(im *Impact, cfg *config.Config) map[string][]int {
	mirror, err := threads.Open(cfg)
	if err != nil {
		im.warn("threads are left out", err)
		return nil
	}
	then := threads.NewLocator(c.then)
	now := threads.NewLocator(c.now)
	byEdit := map[string][]int{}
	for _, t := range mirror.All() {
		if t.Closed {
			continue
		}
		p := cmp.Or(c.ofOld[then.NamedBy(t)], c.ofNew[now.NamedBy(t)])
		askedSince := p != nil && p.changed() && p.block.Hash == t.Block.Seen
		effect := p.effect(!askedSince)
		if effect == "" {
			continue
		}
		b := cmp.Or(p.block, p.old)
		im.Threads = append(im.Threads, TouchedThread{b.Key, t.Number, t.Title, cfg.Comments.IssueURL(t.Number), effect, b.Name})
		if effect == Moved {
			continue
		}
		for _, e := range p.placed.Edits() {
			byEdit[e.Key] = append(byEdit[e.Key], t.Number)
		}
	}
	return byEdit
}

func (im *Impact) addChecks(cfg *config.Config, pages *site.Pages) {
	list, err := site.UnsoundChecks(cfg, pages)
	if err != nil {
		im.warn("checks are left out", err)
	}
	for _, c := range list {
		im.Checks = append(im.Checks, TouchedCheck{c})
	}
}
