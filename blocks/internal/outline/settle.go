package outline

import (
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/dom"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/lex"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/markup"
)

// settle gives each block what depends on all others: its id, its statement and what its key is made from.
func (p *Page) settle() {
	named := map[string]*Block{} // as "theorem 2.1"
	taken := map[*dom.Node]bool{}
	for _, b := range p.Blocks {
		if p.keepsID(b) {
			taken[b.IDNode] = true
		}
	}
	for _, b := range p.Blocks[1:] {
		if !p.keepsID(b) && !b.IsSection() {
			p.guessID(b, taken)
		}
		b.Title, b.Number = p.readTitle(b)
		switch headed := p.isDirectlyHeaded(b); {
		case headed && !b.retitled:
			b.Around.OnlyHeads = true
		case b.retitled && b.OuterKind == "" && (!headed || b.Around.OnlyHeads): // It is keyed as the box that it is.
			b.Number = ""
		}
		p.retarget(b, named)
		b.Naming = p.naming(b)
		if b.Naming == ByCounter {
			b.FigureID = p.figureID(b)
		}
		if !b.IsSection() {
			b.More, b.All = p.countMore(b)
			b.Labels = p.labelsOf(b)
		}
		b.Solution = p.givesAway(b, named)
	}
}

// isDirectlyHeaded reports whether a statement stands directly under a heading that announces it.
func (p *Page) isDirectlyHeaded(b *Block) bool {
	return b.Around.IsSection() && b.Around.OuterKind == b.Kind && !p.saysBetween(b.Around.Head.End, b.Node.Pos)
}

// keepsID reports whether a block's id is beyond doubt. Of several headings with one id, only the first has it.
func (p *Page) keepsID(b *Block) bool {
	if b.sign == bySection {
		first, _ := p.WithID(b.ID)
		return first != nil && first == b.IDNode
	}
	_, repeated := p.WithID(b.ID)
	return b.Sure && (b.Kind != markup.Proof || !repeated || b.Statement != nil)
}

// readTitle returns a block's title and its number. Both may lie partly beside the head, as in <b>Theorem</b> 3 (Euler).
func (p *Page) readTitle(b *Block) (title, number string) {
	switch {
	case b.Head == nil:
	case b.Head.IsText():
		title = b.Title
	case b.Head.IsInline():
		title = p.withNumberAndName(b, p.TitleOf(b.Head))
	default:
		title = p.TitleOf(b.Head)
	}
	title = fullTitle(b, title)
	return title, markup.NumberIn(title)
}

func (p *Page) withNumberAndName(b *Block, title string) string {
	read, ok := markup.ReadTitle(title)
	if before := b.Head.PreviousShown(); read.Number == "" && before != nil && b.Node.Holds(before) {
		if whole, _ := markup.ReadTitle(p.opening(before) + " " + title); whole.Number != "" {
			return whole.Number + " " + title
		}
	}
	next := p.lastOfHead(b.Head).NextShown()
	if !ok || next == nil || read.Rest != "" || !p.IsInline(next) {
		return title
	}
	after := p.opening(next)
	if whole, _ := markup.ReadTitle(title + " " + after); read.Number == "" && lex.HasDigit(whole.Number) && markup.SetsOff(whole.Rest) {
		title = title + " " + whole.Number
		after = whole.Rest
	}
	if name, rest := markup.CutName(after); isName(name) && (rest == "" || strings.IndexAny(rest, ".:。：．") == 0) {
		return title + " " + name
	}
	return title
}

// isName tells "(Handshakes)" from "(ii)", and from a source such as "(main.tex:52)" or "([3, p. 4])".
func isName(bracketed string) bool {
	const shortest, longest = len("(iii)") + 1, 80
	return len(bracketed) >= shortest && len(bracketed) <= longest && !strings.ContainsAny(bracketed, ":;[§0123456789")
}

// fullTitle names the kind in a title that is missing, or is nothing but a number.
func fullTitle(b *Block, title string) string {
	number, rest := lex.CutNumber(title)
	if onlyNumber := lex.HasDigit(number) && rest == ""; title != "" && !onlyNumber {
		return title
	}
	if inID, ok := strings.CutPrefix(b.ID, b.Kind+"-"); ok && number == "" && markup.IsStep(b.Kind) {
		number, _ = lex.CutNumber(inID) // A list shows the number, and the id repeats it.
	}
	kind := []rune(b.Kind)
	kind[0] = unicode.ToUpper(kind[0])
	return strings.TrimSpace(string(kind) + " " + number)
}

// retarget gives a proof the statement that its title names, and a step its proof's.
// It keeps the statements so far in named.
func (p *Page) retarget(b *Block, named map[string]*Block) {
	switch around := b.Around.OutsideSections(); {
	case b.isSolution(): // Its title names what it solves.
	case b.IsStatement():
		named[markup.NameIn(b.Title)] = b
	case b.Kind == markup.Proof:
		b.Statement = p.provedBy(b, named)
	case markup.IsStep(b.Kind) && around != nil && !around.IsStatement():
		b.Statement = around.Statement
	}
}

// provedBy returns the earlier statement that a proof's title names, by a link or as in
// "Proof of Theorem 2", or else the one that its place gave it.
func (p *Page) provedBy(proof *Block, named map[string]*Block) *Block {
	link := p.linkInTitle(proof)
	proof.Remote = link.Path != "" && link.Path != p.Path
	if proof.Remote && len(proof.Title) > len("Proof of") {
		return nil
	}
	if target, _ := p.WithID(link.ID); target != nil && !proof.Remote {
		if b := p.Innermost(target); b.IsStatement() && b.Index < proof.Index {
			return b
		}
	}
	_, rest := lex.Cut(proof.Title)
	if name := markup.NameIn(rest); name != "" && named[name] != nil {
		return named[name]
	}
	if proof.Statement == nil {
		proof.keyedAlone = true
		return p.subjectOf(proof)
	}
	proof.keyedAlone = proof.Statement.Head != nil && proof.Statement.ID == "" && p.startsWithTag(proof.Statement.Head)
	return proof.Statement
}

// linkInTitle returns where the first link in a block's title leads, if that is another place in the site.
func (p *Page) linkInTitle(b *Block) dom.Target {
	if b.Head == nil {
		return dom.Target{}
	}
	for pos := b.Head.Pos; pos < b.Head.End; pos++ {
		n := &p.Nodes[pos]
		if n.DataAtom != atom.A || !p.IsText(n) || n.Get("href") == "" {
			continue
		}
		if target := p.Addresses.Resolve(strings.TrimSpace(n.Get("href"))); target.Path != "" && (target.ID != b.ID || b.ID == "") {
			return target
		}
	}
	return dom.Target{}
}

// naming returns what a block's key is made from.
func (p *Page) naming(b *Block) Naming {
	switch {
	case b.PinnedKey() != "":
		return ByPin
	case b.sign == bySection && p.keepsID(b):
		return ByIDOnPage
	case b.IsSection() && (b.Around.OutsideSections() != nil || p.isPageTitle(b) || p.ListAt(b.Node) != nil || !p.saysIn(b.Node)):
		return Unnamed
	case b.IsSection(), b.Head == p.Heading && b.sign == bySection && b.Kind == markup.Statement && b.ID == "":
		b.setID(nil)
		return ByTitle
	case b.Kind == markup.Proof && !p.namesProof(b):
		return p.proofNaming(b)
	case b.ID == "":
		return ByCounter
	case b.Kind == markup.Step, !b.Sure && markup.IsCounter(b.ID), p.Is(b.Node, markup.CountedProof) && markup.IsSerial(b.ID):
		return ByIDOnPage
	}
	return ByID
}

// namesProof reports whether a proof has an id that stays when the page is edited.
func (p *Page) namesProof(b *Block) bool {
	_, repeated := p.WithID(b.ID)
	counted := markup.IsSerial(b.ID) || !b.Sure && markup.IsCounter(b.ID) || p.Is(b.Node, markup.CountedProof) && lex.EndsInDigit(b.ID)
	return b.ID != "" && b.ID != markup.Proof && !repeated && !counted
}

func (p *Page) proofNaming(b *Block) Naming {
	_, repeated := p.WithID(b.ID)
	hasID := b.ID != "" && !repeated
	switch {
	case b.Statement != nil && !b.keyedAlone && b.Statement.Naming != ByTitle && (b.Statement.Sure || !b.Sure || !hasID):
		b.Sure = b.Statement.Sure && b.certain
		return ByStatement
	case hasID:
		return ByIDOnPage
	}
	return ByCounter
}

// isPageTitle reports whether a section's heading is the title of the whole page.
func (p *Page) isPageTitle(b *Block) bool {
	return b.Head == p.Heading && b.Head.Rank() == 1 && len(p.Blocks[0].Inner) == 1
}
