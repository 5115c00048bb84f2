package pin

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/depend"
	"github.com/cwlin4916/collaborative-generation/internal/pin/match"
)

// A passage is a paragraph, an item or a display of a block.
type passage struct {
	blocks.Passage
	opening string // as much of its start as no other passage of the block has
}

// PassageWith returns the passage of a block in which a quote starts. A nil b stands for the whole page.
func (s *Site) PassageWith(page *blocks.Page, b *blocks.Block, quote string) (blocks.Passage, error) {
	return page.PassageQuoted(b, quote, s.Macros(page.Path))
}

// PinPassage returns a pin of the passage that some words lie in. Other passages do not mark it.
// Its block is the innermost that has the passage, which may be one within b.
func (s *Site) PinPassage(b *blocks.Block, quote string) (Pin, error) {
	b = s.Home(b)
	return s.pinQuote(s.Page(b.Page), b, quote)
}

// PinOnPage is PinPassage for words anywhere on a page.
func (s *Site) PinOnPage(page *blocks.Page, quote string) (Pin, error) {
	return s.pinQuote(page, nil, quote)
}

func (s *Site) pinQuote(page *blocks.Page, within *blocks.Block, quote string) (Pin, error) {
	found, err := s.PassageWith(page, within, quote)
	if err != nil || found.Block < 0 {
		return Pin{}, cmp.Or(err, blocks.ErrQuoteAbsent)
	}
	b := page.Blocks[found.Block]
	if b.SameAs != "" {
		return s.PinPassage(b, quote)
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
	switch {
	case edited:
		position = surroundingsOf(p).editedInto(all)
	case p.Hash != j.Block.Hash && p.leftOnlyATwin(all, position):
		edited = true
		position = match.None
	}
	if position != match.None {
		j.passage = passageAt(all, position)
		j.things = s.Within(j.Block, j.passage.Span)
		e.now = j.passage.Hash
		e.setTexts(j.passage.Text)
		return e, edited
	}
	e.now = cmp.Or(j.Block.OwnHash, j.Block.Hash) // To accept that it went is to accept the block as it is.
	e.setTexts("")
	return e, true
}
