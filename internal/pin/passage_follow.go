package pin

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/parallel"
	"github.com/cwlin4916/collaborative-generation/internal/pin/match"
)

// holdersOfPassages returns, by the hash of a passage, a block for each time that it stands outside the copies.
func (s *Site) holdersOfPassages() map[string][]*blocks.Block {
	homes := slices.DeleteFunc(slices.Collect(s.All()), func(b *blocks.Block) bool { return b.SameAs != "" || !s.IsRead(b.Page) })
	holders := map[string][]*blocks.Block{}
	for i, list := range parallel.Map(homes, s.passagesOf) {
		for _, p := range list {
			holders[p.Hash] = append(holders[p.Hash], homes[i])
		}
	}
	return holders
}

// followPassage returns the block that has a pin's passage today, given what became of the block that had it, which may be nil.
//
// A passage comes to lie in another block when it is moved, or a heading above it comes or goes. But the same
// words may also be written anew, above all a short formula. So they must have no twin, then or now, must have
// left no edit behind, and must have kept a neighbour or be long. A part of a statement stays with that statement.
func (s *Site) followPassage(p Pin, b *blocks.Block) *blocks.Block {
	const telling = 40 // letters outside formulas
	var all []blocks.Passage
	if b != nil {
		all = s.passagesOf(b)
	}
	isIt := func(other blocks.Passage) bool { return other.Hash == p.Part }
	if p.Repeated || !Comparable(p.Part) || slices.ContainsFunc(all, isIt) {
		return b
	}
	holders := slices.DeleteFunc(slices.Clone(s.passages()[p.Part]), func(holder *blocks.Block) bool {
		return s.Page(holder.Page).Draft && holder.Page != p.Page
	})
	was := surroundingsOf(p)
	if len(holders) != 1 || was.role != match.Section && !sameStatement(b, holders[0]) {
		return b
	}
	there := s.passagesOf(holders[0])
	at := slices.IndexFunc(there, isIt)
	isTelling := len(blocks.Letters(Prose(there[at].Text))) >= telling
	if (was.adjoin(there, at) || isTelling) && was.editedInto(all) == match.None && !was.isReplaced(all) {
		return holders[0]
	}
	return b
}

// sameStatement reports whether two blocks, of which a may be nil, are one statement or parts of its proofs.
func sameStatement(a, b *blocks.Block) bool {
	return a != nil && cmp.Or(a.Statement, a.Key) == cmp.Or(b.Statement, b.Key)
}

// The surroundings of a passage are the text of its block, as a pin has it. They are empty if that is lost.
type surroundings struct {
	role               match.Role // of the block
	above, text, below string
}

func surroundingsOf(p Pin) surroundings {
	block, _ := p.records.Version(p.Hash)
	own, _ := p.records.Version(p.Part)
	if own.Text == "" || block.Text == "" {
		return surroundings{role: block.Role}
	}
	above, below, _ := strings.Cut(block.Text, own.Text)
	return surroundings{block.Role, above, own.Text, below}
}

// adjoin reports whether one of a block's passages has a neighbour that the earlier passage had.
func (was surroundings) adjoin(all []blocks.Passage, i int) bool {
	return was.follows(all, i) || was.precedes(all, i)
}

func (was surroundings) follows(all []blocks.Passage, i int) bool {
	return i > 0 && strings.HasSuffix(strings.TrimSpace(was.above), all[i-1].Text)
}

func (was surroundings) precedes(all []blocks.Passage, i int) bool {
	return i+1 < len(all) && strings.HasPrefix(strings.TrimSpace(was.below), all[i+1].Text)
}

// isReplaced reports whether a new passage of a block stands just where the earlier one stood.
func (was surroundings) isReplaced(all []blocks.Passage) bool {
	for i, other := range all {
		isNew := !strings.Contains(was.above+was.text+was.below, other.Text)
		if isNew && was.follows(all, i) && was.precedes(all, i) {
			return true
		}
	}
	return false
}

// leftOnlyATwin reports whether one of a block's passages, which has the words of the pin's, may well be another.
// Either the block had those words more often than it has now, or something else has taken the earlier one's place.
func (p Pin) leftOnlyATwin(all []blocks.Passage, i int) bool {
	was := surroundingsOf(p)
	if was.text == "" {
		return false
	}
	had := 1 + strings.Count(was.below, was.text)
	has := 0
	for _, other := range all {
		has += strings.Count(other.Text, was.text)
	}
	return p.Repeated && had > 1 && has < had || !was.adjoin(all, i) && was.isReplaced(all)
}

// editedInto returns the position of what the earlier passage was edited into, or match.None.
// The passages that the block had then are not that one, and those that are gone are its rivals.
func (was surroundings) editedInto(all []blocks.Passage) int {
	if was.text == "" {
		return match.None
	}
	rest := was.above + "\n" + was.below
	var others, today []string
	for _, other := range all {
		today = append(today, other.Text)
		before, after, had := strings.Cut(rest, other.Text)
		if had && strings.TrimSpace(before[strings.LastIndexByte(before, '\n')+1:]) == "" && (after == "" || after[0] == '\n') {
			rest = before + after
			others = append(others, other.Text)
		}
	}
	others = append(others, strings.FieldsFunc(rest, func(r rune) bool { return r == '\n' })...)
	found := match.Passage(was.text, others, today)
	if found == match.None || was.adjoin(all, found) {
		return found
	}
	// Where a new passage has taken the old one's place, one that is like it elsewhere may as well be new.
	for i, text := range today {
		if was.adjoin(all, i) && !slices.Contains(others, text) {
			return match.None
		}
	}
	return found
}
