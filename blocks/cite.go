package blocks

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/markup"
	"github.com/cwlin4916/collaborative-generation/internal/parallel"
)

// A listed is a citation from a list of "uses". It counts for the proofs of a statement, which may be on other pages.
type listed struct {
	statement, target *Block
	inStatement       bool // the list is within the statement's own box
}

// findCitations works out what the blocks of the scanned pages cite.
func (x *Index) findCitations() {
	lists := slices.Concat(parallel.Map(x.pages, x.citeOn)...)
	if len(lists) > 0 {
		x.citeFromProofs(lists)
	}
	parallel.All(x.pages, func(p *Page) {
		for _, b := range p.Blocks {
			slices.Sort(b.Cites)
			b.Cites = slices.Compact(b.Cites)
		}
	})
}

// citeOn notes the citations of one page's blocks, and returns those of its statements' lists.
func (x *Index) citeOn(p *Page) (lists []listed) {
	if !p.Scanned {
		return nil
	}
	for _, b := range p.Blocks {
		b.Cites = nil
	}
	cite := func(from int, target *Block) {
		for i := range p.citing(from, target, target.Page == p.Path) {
			x.addCitation(p.Blocks[i], target)
		}
	}
	for _, l := range p.Links {
		if l.List == Backlinks || l.Block < 0 && l.List != UsesList {
			continue
		}
		target := x.linked(p, l)
		if target == nil {
			continue
		}
		if statement := x.ownerOfList(p, l); statement != nil {
			lists = append(lists, listed{statement, target, statement.Position == l.Block})
		} else {
			cite(l.Block, target)
		}
	}
	for _, b := range p.Blocks {
		for _, name := range b.StatedUses {
			if target := x.statedBlock(b, name); target != nil {
				cite(b.Position, target)
			}
		}
	}
	return lists
}

// addCitation notes that b cites a block's home, unless that is b itself or a part of b's own proof.
func (x *Index) addCitation(b, target *Block) {
	home := x.Home(target)
	if statement := x.Block(home.Statement); home != x.Home(b) && (statement == nil || x.Home(statement) != x.Home(b)) {
		b.Cites = append(b.Cites, home.Key)
	}
}

// ownerOfList returns the statement whose list of "uses" a link is in, or nil. A list in a proof
// or a step has no owner, since its links count as any others there do.
func (x *Index) ownerOfList(p *Page, l Hyperlink) *Block {
	switch {
	case l.List != UsesList:
		return nil
	case l.Block >= 0 && p.Blocks[l.Block].IsStatement():
		return p.Blocks[l.Block]
	case l.Block >= 0 && !p.Blocks[l.Block].IsSection():
		return nil
	case x.main[p] != nil:
		return x.main[p]
	}
	// The list follows its statement, or else opens that statement's section.
	next, _ := slices.BinarySearchFunc(p.Blocks, l.Span.Start, func(b *Block, at int) int { return b.Span.Start - at })
	for i := next - 1; i >= 0; i-- {
		b := p.Blocks[i]
		if b.IsStatement() && b.Parent < 0 {
			return b
		}
		if b.IsSection() && i != l.Block {
			break
		}
		if b.IsSection() && next < len(p.Blocks) && p.Blocks[next].IsStatement() && p.Blocks[next].Around == i {
			return p.Blocks[next]
		}
	}
	return nil
}

// citeFromProofs gives the citations of each statement's list to its proofs, or to the statement
// if it has none. The statement also keeps what its own box lists, where that is a definition or
// the proof has a list of its own: those are what it takes to state it.
func (x *Index) citeFromProofs(lists []listed) {
	proofs, hasList := map[*Block][]*Block{}, map[*Block]bool{}
	for _, p := range x.pages {
		for _, b := range p.Blocks {
			if statement := x.Block(b.Statement); b.Kind == Proof && statement != nil && b.SameAs == "" {
				proofs[x.Home(statement)] = append(proofs[x.Home(statement)], b)
			}
		}
		for _, l := range p.Links {
			if l.List == UsesList && l.Block >= 0 {
				hasList[p.Blocks[l.Block]] = true
			}
		}
	}
	for _, l := range lists {
		home := x.Home(l.statement)
		from := proofs[home]
		proofHasList := slices.ContainsFunc(from, func(proof *Block) bool { return hasList[proof] })
		if len(from) == 0 || l.inStatement && (proofHasList || settingKinds[l.target.Kind]) {
			from = []*Block{l.statement, home}
		}
		for _, b := range from {
			x.addCitation(b, l.target)
		}
	}
	for _, list := range proofs {
		for _, proof := range list {
			for _, b := range x.copies[proof] {
				b.Cites = append(b.Cites, proof.Cites...)
			}
		}
	}
}

// CitedByLink returns the block that a link on a page cites, at its home, or nil.
func (x *Index) CitedByLink(from *Page, l Hyperlink) *Block {
	if target := x.linked(from, l); target != nil && l.List != Backlinks {
		return x.Home(target)
	}
	return nil
}

// linked returns the statement, proof or step that a link names, or nil.
func (x *Index) linked(from *Page, l Hyperlink) *Block {
	l.Path, l.ID = x.throughRoute(l.Path, l.ID)
	p := x.pageAt(l.Path)
	if p == nil {
		return nil
	}
	if l.ID != "" {
		_, hasID := p.findAnchor(l.ID)
		switch target := p.holder(l.ID); {
		case !hasID:
			return x.labelledOn(p, l.ID) // A graph's script takes the fragment for the label of a node.
		case target == nil, !target.IsSection():
			return target
		case target.Title != p.Heading: // A link to the page's own heading is one to the page.
			return namedIn(from.wordsOf(l), p.within(target))
		}
	}
	if p == from {
		return nil
	}
	return cmp.Or(namedIn(from.wordsOf(l), p.Blocks), x.About(p))
}

// wordsOf returns the text of a link on the page.
func (p *Page) wordsOf(l Hyperlink) string {
	if l.Span.End > len(p.Text) {
		return ""
	}
	return strings.Trim(p.Text[l.Span.Start:l.Span.End], "*` \n")
}

// namedIn returns the one statement among some blocks that a link's text names, as "Lemma 3" or by its label, or nil.
func namedIn(text string, list []*Block) *Block {
	name := markup.NameIn(text)
	if name == "" && !siteLabel.MatchString(text) {
		return nil
	}
	_, number, _ := strings.Cut(name, " ")
	var found []*Block
	for _, b := range list {
		byNumber := name != "" && strings.Contains(b.Title, number) && markup.NameIn(b.Title) == name
		if b.IsStatement() && (byNumber || b.ID == text || slices.Contains(b.SiteLabels, text)) {
			found = append(found, b)
		}
	}
	return sole(found)
}

// labelledOn returns the one statement of a page's workspace that has a label, or nil.
func (x *Index) labelledOn(p *Page, label string) *Block {
	if !p.Signs.Scripts {
		return nil
	}
	return sole(x.byOwnLabel()[p.Workspace+"/"+label])
}

// collectOwnLabels returns the statements that the site prints a label for, at their homes, by workspace and label.
func (x *Index) collectOwnLabels() map[string][]*Block {
	all := map[string][]*Block{}
	for _, p := range x.pages {
		add := func(label string, b *Block) {
			if key := p.Workspace + "/" + label; label != "" && b != nil && !slices.Contains(all[key], x.Home(b)) {
				all[key] = append(all[key], x.Home(b))
			}
		}
		if about := x.About(p); about != nil && about.Page == p.Path {
			add(x.titles[p.Path].label, about)
		}
		for _, b := range p.Blocks {
			for _, label := range b.SiteLabels {
				if b.IsStatement() {
					add(label, b)
				}
			}
		}
	}
	return all
}

// statedBlock returns the block that one of b's attributes names: by its key, with or without the
// workspace, or by an id on the same page. It returns nil if there is none.
func (x *Index) statedBlock(b *Block, name string) *Block {
	p := x.byPath[b.Page]
	if found := cmp.Or(x.Block(x.Alias(name)), x.Block(x.Alias(p.Workspace+"/"+name)), x.Block(p.Scope+"/"+name)); found != nil {
		return found
	}
	return x.withID(p.Workspace + "/" + name)
}

// citing yields the blocks for which a link counts: each whose text it is in, from the
// innermost on, unless the target is its own. A statement's text leaves out its proof.
func (p *Page) citing(from int, target *Block, samePage bool) iter.Seq[int] {
	return func(yield func(int) bool) {
		inProof, inTarget := false, samePage && !target.IsStatement() && p.Holds(target, p.Blocks[from])
		aroundTarget := target.Parent // climbs in step with i
		for i := from; i >= 0; i = p.Blocks[i].Parent {
			b := p.Blocks[i]
			for samePage && aroundTarget > i {
				aroundTarget = p.Blocks[aroundTarget].Parent
			}
			related := b == target || i == aroundTarget || inTarget || target.Statement == b.Key
			own, inOwnProof := samePage && related, inProof && b.IsStatement()
			if !own && !inOwnProof && !yield(i) {
				return
			}
			inProof, inTarget = inProof || b.Kind == Proof, inTarget && b != target
		}
	}
}

// Holds reports whether inner is outer or lies within it.
func (p *Page) Holds(outer, inner *Block) bool {
	for inner != outer && inner.Parent >= 0 {
		inner = p.Blocks[inner.Parent]
	}
	return inner == outer
}
