package pin

import (
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/depend"
	"github.com/cwlin4916/collaborative-generation/internal/parallel"
	"github.com/cwlin4916/collaborative-generation/internal/pin/match"
)

// A passage is a paragraph, an item or a display of a block.
type passage struct {
	blocks.Passage
	opening string // as much of its start as no other passage of the block has
}

// PinPassage returns a pin of the passage that some words lie in. Other passages do not mark it.
// Its block is the innermost that has the passage, which may be one within b.
func (s *Site) PinPassage(b *blocks.Block, quote string) (Pin, error) {
	b = s.Home(b)
	page := s.Page(b.Page)
	found, err := page.PassageWith(b, quote)
	if err != nil {
		return Pin{}, err
	}
	if inner := page.Blocks[found.Block]; inner != b && inner.SameAs == "" {
		b = inner
	} else if inner != b {
		return s.PinPassage(inner, quote)
	}
	all := s.passagesOf(b)
	position := slices.IndexFunc(all, func(p blocks.Passage) bool { return p.Span == found.Span })
	if position < 0 || passageAt(all, position).opening == "" {
		return Pin{}, blocks.ErrQuoteRepeated
	}
	return s.pinPassage(b, passageAt(all, position)), nil
}

func (s *Site) pinPassage(b *blocks.Block, at *passage) Pin {
	p := s.Locate(b, Records{})
	p.Part = at.Hash
	p.Quoted = true
	p.Repeated = len(s.passages()[at.Hash]) > 1
	p.Passage = at.opening
	p.RestsOn = s.digestsOf(s.Within(b, at.Span))
	p.records = s.records()
	s.offerPassage(at)
	return p
}

func (s *Site) offerPassage(at *passage) {
	s.offered.add(versionID+at.Hash, func() record { return record{Version: &Version{Kind: depend.Statement, Text: at.Text}} })
}

// passagesOf returns those of a block that lie in no other block within it.
func (s *Site) passagesOf(b *blocks.Block) []blocks.Passage {
	if s.Block(b.Key) != b {
		return nil
	}
	list := slices.DeleteFunc(s.Page(b.Page).Passages(b), func(p blocks.Passage) bool { return p.Block != b.Position })
	for i := range list {
		list[i].Hash = blocks.Digest("passage " + list[i].Hash) // It may be all of a block's text, and is another version.
	}
	return list
}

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
// A passage comes to lie in another block when it is moved, or a heading above it comes or goes. Only one that has
// no twin, then or now, is known there. On another page it may be a copy, so an edit in its old place comes first.
func (s *Site) followPassage(p Pin, b *blocks.Block) *blocks.Block {
	var all []blocks.Passage
	if b != nil {
		all = s.passagesOf(b)
	}
	if p.Repeated || !Comparable(p.Part) || slices.ContainsFunc(all, func(other blocks.Passage) bool { return other.Hash == p.Part }) {
		return b
	}
	holders := slices.DeleteFunc(slices.Clone(s.passages()[p.Part]), func(holder *blocks.Block) bool {
		return s.Page(holder.Page).Draft && holder.Page != p.Page
	})
	if len(holders) != 1 {
		return b
	}
	was, _ := p.records.Version(p.Part)
	if b != nil && holders[0].Page != b.Page && s.editedPassage(p, was.Text, all) != match.None {
		return b
	}
	return holders[0]
}

// passageAt returns one of a block's passages, with an opening that tells it from the others. It has none if a twin has the same text.
func passageAt(all []blocks.Passage, position int) *passage {
	const shortest = 160 // bytes
	own := all[position]
	others := slices.Concat(all[:position], all[position+1:])
	for length := shortest; ; length *= 2 {
		opening := own.Text
		if length < len(opening) {
			opening = opening[:length+strings.IndexAny(opening[length:]+" ", " \n")]
		}
		twin := func(p blocks.Passage) bool { return p.Hash == own.Hash }
		alike := func(p blocks.Passage) bool { return strings.HasPrefix(p.Text, opening) }
		switch {
		case slices.ContainsFunc(others, twin):
			return &passage{own, ""}
		case opening == own.Text, !slices.ContainsFunc(others, alike):
			return &passage{own, opening}
		}
	}
}

// passageEdit is ownEdit for the pin of a passage. One that is not found has been edited, and its pin stands under the block.
func (s *Site) passageEdit(j *Judgement, p Pin, e Edit) (_ Edit, edited bool) {
	all := s.passagesOf(j.Block)
	e.was, _ = p.records.Version(p.Part)
	// The author judges each passage of a block on its own.
	e.Key += "@" + strings.TrimPrefix(p.Part, blocks.Reading+":")
	position := slices.IndexFunc(all, func(other blocks.Passage) bool {
		return other.Hash == p.Part || !Comparable(p.Part) && SameText(e.was, Version{Text: other.Text})
	})
	edited = position < 0
	if edited {
		position = s.editedPassage(p, e.was.Text, all)
	}
	if position != match.None {
		j.passage = passageAt(all, position)
		j.things = s.Within(j.Block, j.passage.Span)
		e.now = j.passage.Hash
		e.setTexts(j.passage.Text)
		return e, edited
	}
	j.things = s.Direct(j.Block)
	e.now = goneMark + p.Part
	e.setTexts("")
	return e, true
}

// editedPassage returns the position of what an earlier passage was edited into, or match.None.
// The passages that the block had then are not that one, and those that are gone are its rivals.
func (s *Site) editedPassage(p Pin, was string, all []blocks.Passage) int {
	block, _ := p.records.Version(p.Hash)
	if was == "" || block.Text == "" {
		return match.None
	}
	rest := strings.Replace(block.Text, was, "\n", 1)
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
	found := match.Passage(was, others, today)

	// Where a new passage has taken the old one's place, one that is like it elsewhere may as well be new.
	above, below, known := strings.Cut(block.Text, was)
	inPlace := func(i int) bool {
		follows := i > 0 && strings.HasSuffix(strings.TrimSpace(above), today[i-1])
		return follows || i+1 < len(today) && strings.HasPrefix(strings.TrimSpace(below), today[i+1])
	}
	if !known || found == match.None || inPlace(found) {
		return found
	}
	for i, text := range today {
		if inPlace(i) && !slices.Contains(others, text) {
			return match.None
		}
	}
	return found
}
