package outline

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/atom"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/dom"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/lex"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/markup"
	"github.com/cwlin4916/collaborative-generation/internal/words"
)

var (
	// layoutIDs name the frame of a page, whatever heading comes first in it.
	layoutIDs = words.Set("main content contents container wrapper page app root body article main-content page-content panel layer")
	// partNames end the ids of a block's own parts: proof-content, thm-title.
	partNames = words.Set("content contents title header heading body toggle button btn label number text statement")
)

// byName recognises an element with an id or a heading, by that id or by the first word of its title.
func (p *Page) byName(n *dom.Node, at place) *Block {
	addressed := n.ID != "" || n.Get("data-cg-key") != ""
	if !addressed && n.Rank() == 0 && (n.FirstShown() == nil || n.FirstShown().Rank() == 0) {
		return nil
	}
	first := p.head(n, false)
	if first != nil && !p.isPlainlyHead(first, n) {
		first = nil
	}
	head := first
	isSection := head != nil && head.Rank() > 0 && (addressed || head == n)
	if head != nil && !p.titles(head, n) {
		head = nil
		isSection = p.Is(n, markup.SectionBox) && n.ID != ""
	}
	// A generator's sections and statements are what it says they are, whatever their titles.
	generated := isSection && p.isGeneratedSection(n, head) || at.box != nil && at.box.Generated
	if !generated {
		if kind, sign := p.namedKind(n, head); kind != "" {
			return &Block{Kind: kind, Head: head, sign: sign, certain: true}
		}
		if n.DataAtom == atom.Li && n.Parent.DataAtom == atom.Ol && n.ID != "" && p.byOwnTitle(n) == nil {
			return &Block{Kind: markup.Step, sign: byItem, certain: true}
		}
	}
	if isSection {
		return &Block{Kind: markup.Section, Head: first, sign: bySection}
	}
	return nil
}

// isGeneratedSection reports whether a generator made a section, and the author chose no id such as def-thick for it.
func (p *Page) isGeneratedSection(n, heading *dom.Node) bool {
	prefix, _ := lex.Cut(n.ID)
	if kind := markup.IDKind(n.ID); kind != "" && kind != prefix {
		return false
	}
	return p.Is(n, markup.SectionBox) || heading.LastChild != nil && p.Is(heading.LastChild, markup.HeadingLink)
}

// namedKind returns the kind that an element's id or title names, or "".
func (p *Page) namedKind(n, head *dom.Node) (string, sign) {
	text := p.opening(cmp.Or(head, n))
	kind, certain := markup.TitleKind(text)
	id := n.ID
	if head == nil {
		if first := n.FirstShown(); !certain || first == nil || !first.IsText() {
			kind = ""
		}
	} else {
		id = cmp.Or(id, head.Get("id"))
		if isSlug(id, text) && (!certain || isOneWord(text) || p.isBareWithPermalink(head)) {
			return "", byTitle // It is a title such as "Example" or "Definition lists", and the id made from it.
		}
		doubtful := !certain && (head.IsEmphasis() || id == "" || head.DataAtom == atom.Dt)
		pageTitle := id == "" && head.Rank() == 1
		if doubtful || pageTitle {
			kind = ""
		}
	}
	ofID := markup.IDKind(n.ID)
	switch {
	case ofID == "", !p.saysIn(n) && n.Rank() == 0 && n.DataAtom != atom.Dt:
	case !certain || kind == "":
		return ofID, byID
	case markup.IsStatement(kind) && markup.IsStatement(ofID): // ex-3 may be an example or an exercise.
		return kind, byTitle
	default:
		return ofID, byTitle
	}
	if id == "" && markup.IsStep(kind) {
		return "", byTitle
	}
	return kind, byTitle
}

// isBareWithPermalink reports whether a heading is one word or "Main" and one, and a permalink, as a generator writes every section's.
func (p *Page) isBareWithPermalink(heading *dom.Node) bool {
	last := heading.LastChild
	if last == nil || last.DataAtom != atom.A || last.FirstChild == nil || p.saysIn(last) {
		return false
	}
	_, text := lex.CutNumber(p.opening(heading))
	return isOneWord(strings.TrimPrefix(strings.ToLower(strings.TrimLeft(text, ". ")), "main "))
}

// namesPart reports whether an id that looks like a block's names a piece of the block around it.
func namesPart(id string, around *Block) bool {
	if partNames[id[strings.LastIndexAny(id, "-_")+1:]] {
		return true
	}
	kind := markup.IDKind(id)
	rest, extends := strings.CutPrefix(id, around.ID)
	return extends && around.ID != "" && rest != "" && !lex.IsAlnum(rest[0]) && kind == markup.IDKind(around.ID) && !markup.IsStep(kind)
}

func isOneWord(text string) bool {
	return !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) })
}

// isSlug reports whether an id was made from a title.
func isSlug(id, title string) bool {
	letters := func(r rune) rune {
		if unicode.IsLetter(r) {
			return unicode.ToLower(r)
		}
		return -1
	}
	return id != "" && strings.Map(letters, id) == strings.Map(letters, title)
}

// kindOfHeading returns the kind that a section's heading names, if it is no more than that
// name, a number and a name in brackets. Otherwise it returns "".
func kindOfHeading(text string) string {
	title, ok := markup.ReadTitle(text)
	if !ok || title.Named {
		return ""
	}
	first, _ := utf8.DecodeRuneInString(text)
	ownNumber := title.Number != "" && !unicode.IsDigit(first) // In "2.1 Example: trees" the number is the section's.
	provesNamed := title.Kind == markup.Proof && namesKind(title.Rest)
	bracketed := strings.IndexAny(title.Rest, "(（") == 0
	if title.Rest == "" || ownNumber || provesNamed || bracketed {
		return title.Kind
	}
	return ""
}

func namesKind(text string) bool {
	for word := range strings.FieldsSeq(strings.ToLower(text)) {
		if markup.WordKind(word) != "" {
			return true
		}
	}
	return false
}
