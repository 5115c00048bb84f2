package blocks

import (
	"errors"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/lex"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/text"
	"github.com/cwlin4916/collaborative-generation/internal/tex"
)

// A Passage is a paragraph, a display, an item of a list, a table, a listing or a heading.
type Passage struct {
	Text  string
	Hash  string
	Span  Span // in the page's Text
	Block int  // the position of the innermost block that holds it, or -1
}

// Passages returns those of a block's text, in order. A nil b stands for the whole page.
func (p *Page) Passages(b *Block) (list []Passage) {
	for _, own := range p.ownStretches(b) {
		for _, s := range p.cutAtBreaks(own.Span) {
			said := strings.TrimSpace(p.Text[s.Start:s.End])
			if onlyMarker := said == "-" || itemMarker.FindString(said+" ") == said+" "; onlyMarker || said == "" {
				continue
			}
			s.Start += strings.Index(p.Text[s.Start:s.End], said)
			s.End = s.Start + len(said)
			list = append(list, Passage{said, text.Hash(text.AppendCanonical(nil, p.Text, s, p.Volatile)), s, own.block})
		}
	}
	return list
}

// A stretch is some of a page's text that lies in one block, and in none inside that.
type stretch struct {
	Span
	block int
}

// ownStretches parts a block's text among the blocks in it. A nil b stands for the whole page.
func (p *Page) ownStretches(b *Block) (list []stretch) {
	add := func(holder *Block, position int) {
		for _, s := range p.spans(holder, anyBlock) {
			list = append(list, stretch{s, position})
		}
	}
	if b == nil {
		add(nil, -1)
	} else {
		add(b, b.Position)
	}
	proofEnd := 0
	for _, inner := range p.within(b) {
		if b != nil && b.IsStatement() && inner.Kind == Proof {
			proofEnd = max(proofEnd, inner.Span.End)
		}
		if inner.Span.Start >= proofEnd {
			add(inner, inner.Position)
		}
	}
	slices.SortStableFunc(list, func(a, b stretch) int { return a.Start - b.Start })
	return list
}

func (p *Page) cutAtBreaks(s Span) (pieces []Span) {
	first, _ := slices.BinarySearch(p.Breaks, s.Start+1)
	for _, at := range p.Breaks[first:] {
		if at >= s.End {
			break
		}
		pieces = append(pieces, Span{Start: s.Start, End: at})
		s.Start = at
	}
	return append(pieces, s)
}

// The reasons for which a quote leads to no passage.
var (
	ErrQuoteAbsent   = errors.New("the block does not have these words")
	ErrQuoteRepeated = errors.New("the block has these words in more than one paragraph")
)

// PassageWith returns the passage of a block in which a quote starts. Only their Letters
// are compared, since a reader's selection has other spaces, marks and delimiters than the text.
func (p *Page) PassageWith(b *Block, quote string) (Passage, error) {
	return p.passageBy(Letters, Letters, b, quote)
}

// PassageQuoted is PassageWith for a quote whose TeX may be spelt otherwise. A reader's selection has
// the page's macros spelt out, and where the page keeps no TeX, the reader's browser makes up its own.
func (p *Page) PassageQuoted(b *Block, quote string, macros tex.Macros) (Passage, error) {
	speltOut := func(letters func(string) string) (Passage, error) {
		return p.passageBy(func(s string) string { return letters(expanded(s, macros)) }, letters, b, quote)
	}
	asWritten, err := p.PassageWith(b, quote)
	if errors.Is(err, ErrQuoteAbsent) {
		return speltOut(shownLetters)
	}
	if _, other := speltOut(Letters); errors.Is(other, ErrQuoteRepeated) { // One passage spells out what another has a macro for.
		return Passage{}, other
	}
	return asWritten, err
}

// withoutScripts keeps a script's digits as digits, and a percent sign from starting a comment.
var withoutScripts = strings.NewReplacer("^", " ", "_", " ", "%", " ")

// shownLetters is Letters for the signs that formulas show.
func shownLetters(s string) string {
	return Letters(tex.Unicode(withoutScripts.Replace(unseen.ReplaceAllString(s, ""))))
}

func expanded(s string, macros tex.Macros) string {
	var out strings.Builder
	for piece := range tex.Pieces(s) {
		if piece.Formula {
			if formula, err := macros.Expand(piece.TeX()); err == nil {
				piece.Text = " " + formula + " "
			}
		}
		out.WriteString(piece.Text)
	}
	return out.String()
}

// PassageWithProse is PassageWith for the words between a quote's formulas, if it has enough of those.
// It serves where a reader's browser has read a formula or a footnote otherwise than cg, so of a long quote the start will do.
func (p *Page) PassageWithProse(b *Block, quote string) (Passage, error) {
	const fewest, enough = 12, 50
	if len(proseLetters(quote)) < fewest {
		return Passage{}, ErrQuoteAbsent
	}
	found, err := p.passageBy(proseLetters, proseLetters, b, quote)
	if !errors.Is(err, ErrQuoteAbsent) {
		return found, err
	}
	startOf := func(s string) string {
		letters := proseLetters(s)
		return letters[:min(len(letters), enough)]
	}
	return p.passageBy(proseLetters, startOf, b, quote)
}

// proseLetters is Letters with one sign for each formula.
func proseLetters(s string) string {
	var letters strings.Builder
	for piece := range tex.Pieces(s) {
		if piece.Formula {
			letters.WriteByte('$')
		} else {
			letters.WriteString(Letters(piece.Text))
		}
	}
	return letters.String()
}

func (p *Page) passageBy(ofText, ofQuote func(string) string, b *Block, quote string) (Passage, error) {
	passages := p.Passages(b)
	sought := ofQuote(quote)
	if sought == "" {
		return Passage{}, ErrQuoteAbsent
	}
	var whole strings.Builder
	ends := make([]int, len(passages))
	for i, passage := range passages {
		whole.WriteString(ofText(itemMarker.ReplaceAllString(passage.Text, "")))
		ends[i] = whole.Len()
	}
	first := strings.Index(whole.String(), sought)
	last := strings.LastIndex(whole.String(), sought)
	if first < 0 { // The quote may be copied from the text, with its marker.
		sought = ofQuote(itemMarker.ReplaceAllString(quote, ""))
		first = strings.Index(whole.String(), sought)
		last = strings.LastIndex(whole.String(), sought)
	}
	if first < 0 || sought == "" {
		return Passage{}, ErrQuoteAbsent
	}
	i, _ := slices.BinarySearch(ends, first+1)
	if last >= ends[i] {
		return Passage{}, ErrQuoteRepeated
	}
	return passages[i], nil
}

var (
	itemMarker = regexp.MustCompile(`(?m)^\s*(\d+|[a-zA-Z]|[ivx]+|[IVX]+)\. `)
	// unseen matches what only one of a text and a selection has: a figure, the address of a link, the word
	// before a footnote, the marks of a quotation, and the fence in which GitHub takes a formula.
	unseen = regexp.MustCompile(`!\[[^\]]*\]\([^)\s]*\)|\]\((https?:|mailto:|//)[^)\s]*\)|\[footnote: |(?m)^[ \t>]*>|` + "```math")
)

// Letters returns as much of a text as every way to copy it keeps: its letters in lower case, its digits and
// the signs of mathematics. A minus is left out as a hyphen is, and so are the signs that Markdown has a use for.
func Letters(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.Is(unicode.Sm, r) && !strings.ContainsRune("−|~", r) {
			return unicode.ToLower(r)
		}
		return -1
	}, unseen.ReplaceAllString(lex.Normalize(s), ""))
}
