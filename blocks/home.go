package blocks

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"
)

// chooseHomes gives all blocks of each group but one the key of that one.
func (g grouping) chooseHomes() {
	if len(g.joined) == 0 {
		return
	}
	groups := map[*Block][]*Block{}
	var statements, others []*Block
	for _, b := range g.blocks {
		if g.joined[b] == nil {
			continue
		}
		root := g.root(b)
		switch {
		case groups[root] != nil:
		case b.IsStatement():
			statements = append(statements, root)
		default:
			others = append(others, root)
		}
		groups[root] = append(groups[root], b)
	}
	c := g.newChooser()
	// A proof is at home where its statement is, so statements come first.
	for _, root := range slices.Concat(statements, others) {
		home := c.choose(groups[root])
		same := map[string]bool{} // by the hash of a text
		for _, b := range groups[root] {
			if _, known := same[b.BodyHash]; !known {
				same[b.BodyHash] = g.saysTheSame(b, home)
			}
			if b != home {
				b.SameAs = home.Key
				b.Differs = !same[b.BodyHash]
			}
		}
	}
}

// A chooser picks the home of a group of copies.
type chooser struct {
	grouping
	linked   map[*Block]bool // another page links to it
	size     map[string]int  // how many statements a page has
	original map[string]bool // the page has a statement that no other has
	paths    *collate.Collator
}

func (g grouping) newChooser() chooser {
	c := chooser{g, map[*Block]bool{}, map[string]int{}, map[string]bool{}, collate.New(language.Und, collate.Numeric)}
	for _, p := range g.pages {
		for _, b := range p.statements() {
			c.size[p.Path]++
			c.original[p.Path] = c.original[p.Path] || g.joined[b] == nil
		}
		for _, l := range p.Links {
			if _, b := g.Target(l.Path, l.ID); b != nil && b.Page != p.Path && g.joined[b] != nil {
				c.linked[b] = true
			}
		}
	}
	return c
}

// derived matches the names of pages and folders that repeat what others say.
var derived = regexp.MustCompile(`(?i)(?:^|[/_.-])(?:print|print_?page|all|single|summary|summaries|slides?|cheat-?sheet|graph|dag|preview|search)(?:$|[/_.-])`)

// claim returns the reasons for which b is at home where it stands, the weightiest first. More is better.
func (c chooser) claim(b *Block) []int {
	p := c.byPath[b.Page]
	statement := c.Block(b.Statement)
	// A statement with a label of its own may have several pages. That with nothing else is its home.
	ownPage := c.main[p] == b && c.titles[p.Path].label != ""
	besideCopy := c.main[p] != nil && c.main[p].SameAs != ""
	return []int{
		count(!c.restated[b]),
		count(c.stated[b]),
		count(statement != nil && statement.SameAs == ""),
		count(!derived.MatchString(b.Page)),
		count(ownPage),
		count(ownPage && !c.hasProof(b)),
		count(ownPage && b.ID != ""), // A panel that shows each statement in turn has no id for any.
		count(ownPage && c.size[p.Path] == 1),
		count(!besideCopy),
		count(c.linked[b]),
		count(c.hasProof(b)),
		count(b.ID != ""),
		count(c.original[p.Path]),
	}
}

func count(holds bool) int {
	if holds {
		return 1
	}
	return 0
}

func (c chooser) choose(group []*Block) *Block {
	home := group[0]
	best := c.claim(group[0])
	for _, b := range group[1:] {
		claim := c.claim(b)
		order := slices.Compare(claim, best)
		if byVersion := c.compareVersions(b.Page, home.Page); byVersion != 0 && claim[0] == best[0] && claim[1] == best[1] {
			order = byVersion
		}
		// Of pages that nothing else tells apart, the one that gathers fewer statements is the source.
		if order > 0 || order == 0 && c.size[b.Page] < c.size[home.Page] {
			home, best = b, claim
		}
	}
	return home
}

var versionFolder = regexp.MustCompile(`^(?:v?\d+(?:\.\d+)*|stable|latest|dev|main|master)$`)

// compareVersions says which of two paths is the later release of one page, or 0 if they are not that.
// Readers are sent to "stable" or to the highest number, and not to the one in development.
func (c chooser) compareVersions(a, b string) int {
	if path.Base(a) != path.Base(b) {
		return 0
	}
	first := strings.Split(a, "/")
	second := strings.Split(b, "/")
	for i := range min(len(first), len(second)) {
		if first[i] == second[i] {
			continue
		}
		if !versionFolder.MatchString(first[i]) || !versionFolder.MatchString(second[i]) || !slices.Equal(first[i+1:], second[i+1:]) {
			return 0
		}
		if byName := versionRanks[first[i]] - versionRanks[second[i]]; byName != 0 {
			return byName
		}
		return c.paths.CompareString(first[i], second[i])
	}
	return 0
}

var versionRanks = map[string]int{"stable": 2, "latest": 1, "dev": -1, "main": -1, "master": -1}
