package outline

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/atom"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/dom"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/lex"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/markup"
	"github.com/cwlin4916/collaborative-generation/internal/words"
)

// Nothing marks the end of a block with a run-in title, so it is found as a reader finds it.

// extent returns the position after a block with a run-in title. Later are the starts that follow its own.
func (p *Page) extent(b *Block, later []*Block) int {
	ahead := lookahead{p, b, later}
	for inner := ahead.before(b.Node.End); inner != nil; inner = ahead.before(b.Node.End) {
		if sharesParagraph := !b.framed && inner.Node.IsInline(); sharesParagraph && !belongsTo(inner, b, 0) {
			return inner.Node.Pos
		}
	}
	if argues(b) && p.endsProof(b.Node) {
		return b.End
	}
	unbounded := p.isUnbounded(b, ahead.starts)
	endTag := endTagOf(b.Node)
	last := b.Node
	beforeLast := b.Node
	subproofs := 0
	for n := following(b.Node); n != nil && !p.endsText(n, b); n = following(n) {
		for inner := ahead.before(n.End); inner != nil; inner = ahead.before(n.End) {
			switch {
			case belongsTo(inner, b, subproofs):
				unbounded = true
				if inner.Kind == "claim" {
					subproofs++
				}
			case inner.Node.IsInline() && inner.Node != n && (unbounded || p.takes(b, last, n)):
				return inner.Node.Pos
			default:
				return p.withoutLeadIn(beforeLast, last, inner).End
			}
		}
		if !unbounded && n.Pos > endTag && !p.takes(b, last, n) {
			break
		}
		last, beforeLast = n, last
		if markup.IsStep(b.Kind) && n.DataAtom == atom.Details { // It folds the step's argument.
			break
		}
		if argues(b) && p.endsProof(n) {
			if subproofs == 0 {
				break
			}
			subproofs--
		}
	}
	return last.End
}

// A lookahead hands out the starts after a block's own that would be blocks within it.
type lookahead struct {
	page   *Page
	block  *Block
	starts []*Block
}

// before returns the next start before a position, or nil.
func (l *lookahead) before(position int) *Block {
	for len(l.starts) > 0 && l.starts[0].Node.Pos < position {
		start := l.starts[0]
		l.starts = l.starts[1:]
		hidden := l.page.Visibility(start.Node) != l.page.Visibility(l.block.Node) && start.Kind != markup.Proof
		if !hidden && startsIn(start, l.block) {
			return start
		}
	}
	return nil
}

// endTagOf returns where the author closed a paragraph that holds a list or a box, or 0. The parser
// ends it sooner, and makes an empty paragraph of the </p>. An empty one of the author's would have its line.
func endTagOf(paragraph *dom.Node) int {
	if paragraph.DataAtom != atom.P {
		return 0
	}
	const farthest = 50 // siblings
	n := paragraph.NextShown()
	for i := 0; n != nil && n.DataAtom != atom.P && i < farthest; i++ {
		n = n.NextShown()
	}
	if n != nil && n.DataAtom == atom.P && n.FirstChild == nil && len(n.Attr) == 0 {
		return n.Pos
	}
	return 0
}

// following returns what a reader comes to after n: its next sibling, or at the end of a paragraph that one's.
func following(n *dom.Node) *dom.Node {
	if n.NextShown() == nil && n.Parent.DataAtom == atom.P {
		n = n.Parent
	}
	return n.NextShown()
}

// argues reports whether a block is a proof, a step or a solution, which have parts and may end in a tombstone.
func argues(b *Block) bool { return !b.IsStatement() || b.Kind == markup.Solution }

// belongsTo reports whether a block that follows b is a part of it.
func belongsTo(inner, b *Block, openClaims int) bool {
	switch {
	case !argues(b), b.framed && !b.titleOnly, b.sign == byBox && !markup.IsStep(b.Kind):
		return false
	case inner.IsSection(): // It is the heading of a step, or the text has ended before it.
		return inner.Node.Rank() > 0 && b.Kind == markup.Proof && inner.Node.Parent == b.Node.Parent
	case inner.Kind == markup.Proof:
		return openClaims > 0
	case inner.Kind == "claim":
		return b.Kind == markup.Proof && !b.Statement.Is("claim")
	}
	return markup.IsStep(inner.Kind) && isPart(inner.Kind, b.Kind)
}

// endsText reports whether b cannot go on into n, whatever that says.
func (p *Page) endsText(n *dom.Node, b *Block) bool {
	if n.End > b.Around.End || b.IsStatement() && p.isRecord(n) {
		return true
	}
	if n.Rank() > 0 && b.Kind == markup.Proof {
		title, _ := markup.ReadTitle(p.opening(n))
		return !markup.IsStep(title.Kind)
	}
	return n.Rank() > 0 || p.Is(n, markup.Navigation) || n.Is(atom.Hr, atom.Section, atom.Article, atom.Footer, atom.Main)
}

// recordFields start a list that says something about a statement, and is no part of it.
var recordFields = words.Set("role status source sources reference references tags created updated author note notes")

// isRecord reports whether n is a list of backlinks, or one such as "role: …" and "note: …" after a sentence has ended.
func (p *Page) isRecord(n *dom.Node) bool {
	if n.DataAtom != atom.Ul || n.FirstShown() == nil {
		return false
	}
	if list := p.ListAt(n.FirstShown()); list != nil && list.Role == markup.Backlinks {
		return true
	}
	field, rest := lex.Cut(p.opening(n))
	return recordFields[field] && strings.HasPrefix(rest, ":") && n.PreviousShown() != nil && p.endOf(n.PreviousShown()) == fullStop
}

// isUnbounded reports whether a block takes all up to the next one, and not just the rest of its sentence.
func (p *Page) isUnbounded(b *Block, later []*Block) bool {
	switch {
	case b.framed && p.endOf(b.Node) == fullStop && !b.titleOnly, b.sign == byBox, b.sign == byMark:
		return false
	case b.Kind == markup.Proof, b.Kind == markup.Solution:
		return true
	case markup.IsStep(b.Kind):
		around := b.Around.OutsideSections()
		inArgument := around != nil && argues(around)
		hasNext := len(later) > 0 && later[0].Kind == b.Kind && later[0].Node.Parent == b.Node.Parent
		return inArgument || hasNext || b.titleOnly
	case b.Kind == "example" && b.titleOnly, b.Node.Parent.DataAtom == atom.Blockquote:
		return true
	}
	return !b.Sure && !b.framed && p.isEntry(b, later)
}

// isEntry reports whether a statement is all that its page is about, or a section that is headed
// by a label: it is the first thing said after the heading and any links, and no other follows it.
func (p *Page) isEntry(b *Block, later []*Block) bool {
	section := b.Around
	if !section.IsSection() || len(section.Inner) > 0 {
		return false
	}
	wholePage := len(later) == 0 && len(p.Blocks) <= 2 && p.Blocks[len(p.Blocks)-1].IsSection()
	alone := len(later) == 0 || later[0].Node.Pos >= section.End
	if !wholePage && (!alone || section.Head == nil || !p.headsEntry(section.Head)) {
		return false
	}
	headed := section.Kind == markup.Section
	for n := b.Node.PreviousShown(); n != nil && n.Pos > section.Node.Pos; n = n.PreviousShown() {
		if n.Rank() == 0 && p.saysBesideLinks(n) {
			return false
		}
		headed = headed || n.Rank() > 0
	}
	return headed
}

// headsEntry reports whether a heading has a label, or is a link to the page that it reprints.
func (p *Page) headsEntry(heading *dom.Node) bool {
	first := heading.FirstShown()
	linksAway := first != nil && first.DataAtom == atom.A && first.Get("href") != "" && !strings.Contains(first.Get("href"), "#")
	return linksAway || p.labelsIn(heading) != nil
}

var (
	// clause matches the start of a paragraph that goes on with a statement: "(ii)", "2.", "Then".
	clause = regexp.MustCompile(`^(\(?([a-zA-Z]|[ivx]+|[A-Z]?\d+)\)|\d+\.\s|(Then|Moreover|Furthermore|Alors|Dann|Entonces|Allora)\b|Então|Тогда|则|那么)`)
	// resumption stands in for a small letter after a display, in the scripts that have none.
	resumption = regexp.MustCompile(`^(\.\.\.|…|[とをがではのに]|ただし|ここで|其中|这里|成立|称为|为|是|且)`)
	// onlyFormula matches one formula, and no text after it.
	onlyFormula = regexp.MustCompile(`^(\$[^$]+\$|\\\(([^\\]|\\[^)])+\\\))[.,]?$`)
)

// takes reports whether n goes on with a block whose last element so far is previous.
func (p *Page) takes(b *Block, previous, n *dom.Node) bool {
	switch {
	case n.DataAtom == atom.Br:
		return previous.DataAtom != atom.Br
	case n.IsText(), p.IsInline(n) && !b.framed, previous == b.Node && (b.titleOnly && !b.titleSays || !p.hasBody(b)):
		return true
	case n.DataAtom == atom.Details:
		return markup.IsStep(b.Kind)
	}
	switch ending := p.endOf(previous); {
	case ending == colon:
		return true
	case b.framed && ending == fullStop && previous.DataAtom == b.Node.DataAtom:
		return false
	case b.framed && n.DataAtom == b.Node.DataAtom: // Markdown ends a quotation at a display, and starts another
		return p.isDisplay(previous) || markup.GoesOn(p.opening(n))
	case n.DataAtom == atom.Blockquote && ending == fullStop:
		return false
	case ending == midSentence && p.isOnlyFormula(n), ending != fullStop && p.isDisplay(previous) && resumption.MatchString(p.opening(n)):
		return true
	}
	allItalic := p.isItalic(previous) && p.isItalic(n)
	return p.continues(n, previous) || isList(n) || allItalic || clause.MatchString(p.opening(n))
}

// isOnlyFormula recognises a display that is written as an inline formula in a paragraph of its own.
func (p *Page) isOnlyFormula(n *dom.Node) bool {
	return onlyFormula.MatchString(p.Line(n, 2000))
}

// isList recognises a list in the wrapper that some generators give it.
func isList(n *dom.Node) bool {
	first := n.FirstShown()
	return n.DataAtom == atom.Div && first != nil && first.Is(atom.Ol, atom.Ul) && first.NextShown() == nil
}

// isItalic reports whether a paragraph ends in italics, as LaTeX sets the whole of a theorem.
func (p *Page) isItalic(n *dom.Node) bool {
	last := n.LastChild
	if last != nil && last.IsBlank() {
		last = last.PreviousShown()
	}
	const sentence = 20 // bytes; less is an emphasised word
	return last != nil && last.Is(atom.Em, atom.I) && len(p.opening(last)) > sentence
}

// A closing is how a paragraph's text ends.
type closing int

const (
	midSentence closing = iota
	colon               // or a comma: more is announced
	fullStop
)

func (p *Page) endOf(n *dom.Node) closing {
	text := p.ending(n)
	for _, delimiter := range [...]string{`\)`, `\]`, "$", "$", ")", "}", `"`, "”"} {
		text = strings.TrimSpace(strings.TrimSuffix(text, delimiter))
	}
	switch last, _ := utf8.DecodeLastRuneInString(text); {
	case isFullStop(last), p.endsProof(n):
		return fullStop
	case strings.ContainsRune(":,：，", last):
		return colon
	}
	return midSentence
}

func isFullStop(r rune) bool { return strings.ContainsRune(".!?。．", r) }

// withoutLeadIn returns a block's last element, unless that only announces the next statement.
func (p *Page) withoutLeadIn(beforeLast, last *dom.Node, next *Block) *dom.Node {
	if !next.IsStatement() || last.DataAtom != atom.P || p.isDisplay(last) || p.endOf(beforeLast) != fullStop {
		return last
	}
	const short = 120 // bytes; a longer paragraph only lacks its full stop
	ending := p.endOf(last)
	if brokenOff := ending == midSentence && len(p.opening(last)) < short; brokenOff || ending == colon {
		return beforeLast
	}
	return last
}

// continues reports whether n goes on with the sentence before it.
func (p *Page) continues(n, previous *dom.Node) bool {
	switch n.DataAtom {
	case atom.Ol, atom.Ul, atom.Dl, atom.Table, atom.Pre, atom.Blockquote:
		return true
	case atom.P, atom.Div, atom.Center:
		first, _ := utf8.DecodeRuneInString(p.opening(n))
		interrupted := previous.DataAtom != atom.P || p.isDisplay(previous)
		resumes := interrupted && unicode.IsLower(first)
		return resumes || p.isDisplay(n)
	}
	return n.IsText() || n.IsInline() || p.isDisplay(n)
}

// isDisplay reports whether n starts with a displayed formula.
func (p *Page) isDisplay(n *dom.Node) bool {
	for ; n != nil && n.IsElement(); n = n.FirstShown() {
		if p.Is(n, markup.Display|markup.Equation) {
			return true
		}
		if p.Is(n, markup.Formula) {
			return p.Formula(n).Display
		}
	}
	if n == nil {
		return false
	}
	text := strings.TrimSpace(n.Data)
	return strings.HasPrefix(text, "$$") || strings.HasPrefix(text, `\[`) || strings.HasPrefix(text, `\begin`)
}

var tombstone = regexp.MustCompile(`(?i)([∎□■◻◼▪▫☐]|\bq\.? ?e\.? ?d|\\(qed|qedhere|square|blacksquare|box))(\\[)\]]|\\end\{[a-z*]+\}|[\s.$}])*$`)

// endsProof reports whether n ends with a tombstone.
func (p *Page) endsProof(n *dom.Node) bool { return tombstone.MatchString(p.ending(n)) }
