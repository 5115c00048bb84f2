package compose

import (
	"path"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/words"
)

// On a proof graph a statement has companions: the pages of its proof, its reports and its
// history. A question about it is about these, and not about their like for other statements.

// companionsOf returns nil for a statement that has no pages but its own, and for nil.
func (g *gatherer) companionsOf(statement *blocks.Block) []*blocks.Page {
	if statement == nil || g.pages.Subject(g.pages.Page(statement.Page)) != statement {
		return nil
	}
	if pages := g.pages.PagesWith(statement); len(pages) > 1 {
		return pages
	}
	return nil
}

// guess returns the room for a kind of part that cg guesses at. A proof graph says outright what belongs together, so guesses get less there.
func (g *gatherer) guess(most int) *allowance {
	if g.companions != nil {
		most /= 3
	}
	return g.allow(most)
}

// addNamedCompanions adds the pages that the question calls by the name of their file or folder,
// among the companions of the thread's statement and of those that the question names.
// With one of a series, such as the first of several reports, come the later ones, which answer it.
func (g *gatherer) addNamedCompanions(question string) {
	asked := words.Stems(question)
	isAsked := func(name string) bool {
		stems := words.Stems(name)
		return len(stems) > 0 && !slices.ContainsFunc(stems, func(stem string) bool { return !slices.Contains(asked, stem) })
	}
	var chosen []*blocks.Page
	series := map[string]bool{}
	for _, statement := range append(slices.Clone(g.named), g.statement()) {
		for _, page := range g.companionsOf(statement) {
			file := strings.TrimSuffix(page.Path, path.Ext(page.Path))
			unnumbered := strings.TrimRight(file, "0123456789")
			inSubfolder := path.Dir(file) != path.Dir(statement.Page)
			isNamed := isAsked(path.Base(file)) || inSubfolder && isAsked(path.Base(path.Dir(file)))
			if (isNamed || series[unnumbered]) && !isMap(g.pages.Index, page) && !slices.Contains(chosen, page) {
				chosen = append(chosen, page)
				series[unnumbered] = true
			}
		}
	}
	a := g.allow(companionBytes)
	for i, page := range chosen {
		a.add(g.pageExcerpt("companion-page", "the question names it, or one before it", page), a.room/(len(chosen)-i))
	}
}

// addCompanions adds the passages of the statement's own pages that the search found.
func (g *gatherer) addCompanions(hits []hit) {
	g.allow(companionBytes/3).addHits("it is on a page that belongs with the statement", hits)
}

// isOthers reports whether a passage is from the companions of a statement that is beside the point:
// the thread is about a statement with companions, or names one, and it is another. A statement itself may always be found.
func (g *gatherer) isOthers(p passage) bool {
	subject := g.pages.Subject(p.page)
	if subject == nil || p.block != nil && p.block.IsStatement() || subject == g.statement() || slices.Contains(g.named, subject) {
		return false
	}
	return g.companions != nil || slices.ContainsFunc(g.named, func(b *blocks.Block) bool { return g.companionsOf(b) != nil })
}

// isMap reports whether a page is the index of a statement's folder. Beside the statement it
// mostly shows the graph around it.
func isMap(site *blocks.Index, page *blocks.Page) bool {
	return strings.HasPrefix(path.Base(page.Path), "index.") && site.Subject(page) != nil && site.Subject(page).Page != page.Path
}
