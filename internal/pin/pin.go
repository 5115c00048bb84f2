// Package pin is what a note, the result of a check or a thread remembers of its block.
//
// A Site is one version of the pages. Site.Pin makes a pin, Site.Follow finds its block in any
// later version, and Site.Judge returns the edits that mark it. All else is made of those three.
//
// A pin is a few hashes, which alone decide whether it is marked. The texts and the neighbours that
// it takes to follow an edited block and to show the edit are Records, which pins share and which may be lost.
//
// The package reads no file, and knows nothing of the formats of earlier releases.
package pin

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/depend"
)

// State says how the mathematics under a pin has moved since it was made.
type State string

// The states of a pin.
const (
	Current  State = ""
	Changed  State = "changed"
	Upstream State = "upstream"
	Orphaned State = "orphaned"
)

func (s State) String() string {
	if s == Current {
		return "current"
	}
	return string(s)
}

// A Pin holds a block as it was. Its JSON is part of notes.json and checks.json.
// Its maps and lists are shared between copies, and are never changed in place.
type Pin struct {
	Key  string `json:"-"`
	Page string `json:"page"`
	Rev  string `json:"rev"`

	Hash     string            `json:"hash,omitempty"`
	Part     string            `json:"part,omitempty"`     // the hash of its passage or of a section's own prose, if it rests on no more
	Quoted   bool              `json:"quoted,omitempty"`   // Part is a passage
	RestsOn  map[string]string `json:"rests_on,omitzero"`  // for each thing that the block cites or uses, a digest of it and of all behind it
	Shared   bool              `json:"shared,omitempty"`   // another block had the same text
	Repeated bool              `json:"repeated,omitempty"` // another passage had the same text
	Accepts  []string          `json:"accepts,omitempty"`  // other versions of those things for which the author says that it holds

	// Place works these out again, as it does Key and Page.
	Stale      State   `json:"stale,omitempty"`
	Because    []Cause `json:"because,omitempty"`     // the edits of what the block rests on
	Under      string  `json:"under,omitempty"`       // the hash of the block that it stands under, if that is not Hash
	Passage    string  `json:"passage,omitempty"`     // how the passage that it stands at starts today
	BlockTitle string  `json:"block_title,omitempty"` // the last name that its block had
	Memory     string  `json:"memory,omitempty"`      // names the record of where the block stood when it was last seen

	records  Records
	edits    []Edit // those that Place found
	otherKey string // where the other side of a merge had it
}

// A Cause is something that a pin's block rests on, and that has changed or gone.
type Cause struct {
	Key   string      `json:"key"` // of the block that is or holds it; else its label
	Title string      `json:"title"`
	Href  string      `json:"href,omitempty"` // relative to the site's root; empty if it went
	Kind  depend.Kind `json:"kind,omitempty"` // empty for a cited block
	Name  string      `json:"name,omitempty"`
	Via   string      `json:"via,omitempty"` // the way to it, unless the block cites or uses it itself

	OrBehind bool `json:"or_behind,omitempty"` // it may be as it was, and rest on what changed
}

// Known returns the pin of a block of which only the key and the hash are known. Without a
// hash it stands for whichever block has the key.
func Known(key, hash string) Pin { return Pin{Key: key, Hash: hash} }

// Comparable reports whether a hash is of today's reading. One of another matches no block, whatever its text.
func Comparable(hash string) bool { return strings.HasPrefix(hash, blocks.Reading+":") }

// Records returns those that the pin can read.
func (p Pin) Records() Records { return p.records }

// WithRecords returns the pin with other records.
func (p Pin) WithRecords(records Records) Pin {
	p.records = records
	return p
}

// Edits returns the nearest of the edits that marked the pin when it was placed. An orphan has
// one, for its block. A pin that was read from a file and not placed since has none.
func (p Pin) Edits() []Edit { return p.edits }

// Unpinned reports whether a pin has neither a hash nor a date for a rev, so that no edit can mark it.
func (p Pin) Unpinned() bool { return p.Hash == "" && blocks.Day(p.Rev) == "" }

// lastSeen returns the hash that the block had when the pin was last placed.
func (p Pin) lastSeen() string { return cmp.Or(p.Under, p.Hash) }

// Backdated returns a pin that was just made as one for an earlier text of its block.
func (p Pin) Backdated(hash string) Pin {
	if hash != "" && hash != p.Hash {
		p.Under = p.Hash
		p.Hash = hash
		p.Stale = Changed
	}
	return p
}

// SameJudgement reports whether two pins are for the same text, with the same edits accepted.
// What that text rests on is left out, since a current pin takes in whatever comes to light there.
func (p Pin) SameJudgement(q Pin) bool {
	if p.Hash == "" && p.Rev != q.Rev {
		return false
	}
	return cmp.Or(p.Part, p.Hash) == cmp.Or(q.Part, q.Hash) && slices.Equal(p.Accepts, q.Accepts)
}

// BranchIsLater reports which pin to take for a note that both sides of a merge have. base is nil if they had nothing
// in common. The author's own later judgement comes first, and else the branch's, which may have seen the block move.
func BranchIsLater(base *Pin, local, branch Pin) bool {
	if base == nil {
		return local.Hash == "" && branch.Hash != ""
	}
	return local.SameJudgement(*base) && (!branch.SameJudgement(*base) || local.isPlacedAs(*base))
}

// Joined returns the pin that a merge has taken, with the records of both sides and the other's key to fall back on.
func (p Pin) Joined(local, branch Pin) Pin {
	p.records = local.records.With(branch.records)
	p.otherKey = local.Key
	if p.Key == local.Key {
		p.otherKey = branch.Key
	}
	return p
}

func (p Pin) isPlacedAs(q Pin) bool {
	return p.Key == q.Key && p.Hash == q.Hash && p.Under == q.Under && p.Memory == q.Memory && maps.Equal(p.RestsOn, q.RestsOn)
}

// Why says in a few words what a placed pin's state means.
func (p Pin) Why() string {
	switch {
	case p.Stale == Changed && p.Hash == "":
		return "its page is newer than its rev, " + p.Rev
	case p.Stale == Changed && p.Quoted:
		return "its passage was edited"
	case p.Stale == Changed:
		return "the block's text was edited"
	case p.Stale == Upstream:
		return p.whyUpstream()
	case p.Stale == Orphaned && p.BlockTitle != "":
		return "its block, " + p.BlockTitle + ", is gone"
	case p.Stale == Orphaned:
		return "its block is gone"
	}
	return "it stands for today's text"
}

func (p Pin) whyUpstream() string {
	var parts []string
	for _, c := range p.Because {
		part := cmp.Or(c.Title, c.Key)
		if c.OrBehind {
			part += ", or something that it rests on,"
		}
		if c.Href == "" {
			part += " is gone"
		} else {
			part += " changed"
		}
		if c.Via != "" {
			part += ", by way of " + c.Via
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, "; ")
}
