package blocks

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/markup"
	"github.com/cwlin4916/collaborative-generation/internal/parallel"
)

// A nameGiver makes the names of a site's blocks.
type nameGiver struct{ *Index }

// giveNames gives each block a name that no other of its sort has, but for its copies.
func giveNames(x *Index) {
	n := nameGiver{x}
	var statements, sections, arguments []*Block
	for _, p := range n.pages {
		for _, b := range p.Blocks {
			switch {
			case b.SameAs != "":
			case b.IsStatement():
				statements = append(statements, b)
			case b.IsSection():
				sections = append(sections, b)
			default:
				arguments = append(arguments, b)
			}
		}
	}
	parallel.All(statements, func(b *Block) { b.Name = n.statementName(b) })
	n.tellApart(statements)
	for _, b := range sections {
		b.Name = n.sectionName(b)
	}
	n.tellApart(sections)
	for _, b := range arguments {
		b.Name = n.argumentName(b)
	}
	n.tellApart(arguments)
	for home, copies := range n.copies {
		for _, b := range copies {
			b.Name = home.Name
		}
	}
}

// sectionName returns the name of a section or of a page's own block.
func (n nameGiver) sectionName(b *Block) string {
	if b.Kind == Section && b.Title != "" {
		return b.Title
	}
	if n.main[n.byPath[b.Page]] != nil {
		return "The page " + n.titles[b.Page].name // Its statement may be named after it.
	}
	return n.titles[b.Page].name
}

// statementName returns a statement's title, or where that is bare, the name that it is lent.
func (n nameGiver) statementName(b *Block) string {
	p := n.byPath[b.Page]
	title := n.titles[b.Page]
	isMain := n.main[p] == b
	if isMain && title.label != "" && (b.hasBareTitle() || b.Title == title.name) {
		return labelledName(title)
	}
	if !b.hasBareTitle() {
		return cmp.Or(b.declaration(), b.Title)
	}
	kind := b.kindWord()
	heading := cmp.Or(n.labelOfOwnPage(b), title.name)
	if b.Around >= 0 && p.Blocks[b.Around].Kind == Section && p.Blocks[b.Around].Title != p.Heading {
		heading = p.Blocks[b.Around].Title
	}
	switch term, labels := p.firstTerm(b), b.ownLabels(); {
	case isMain && strings.HasPrefix(title.name, kind+" "):
		return title.name
	case isMain && title.name != p.Path:
		return kind + " (" + title.name + ")"
	case term != "":
		return kind + " (" + term + ")"
	case len(labels) > 0:
		return kind + " (" + labels[0] + ")"
	case b.Parent >= 0 && !p.Blocks[b.Parent].hasBareTitle():
		return kind + " in " + cmp.Or(p.Blocks[b.Parent].declaration(), p.Blocks[b.Parent].lead(), p.Blocks[b.Parent].Title)
	}
	return kind + " in " + cmp.Or(heading, title.name)
}

// labelledName returns the name of a page that has a label, as "L3: Trees have leaves".
func labelledName(title pageTitle) string {
	first, rest := cutFirst(strings.ReplaceAll(title.name, "`", ""))
	switch {
	case first != title.label && rest == "":
		rest = first
	case first != title.label && !strings.HasSuffix(title.short, rest):
		rest = title.name
	case rest == "" || rest == first:
		return title.label
	}
	return title.label + ": " + rest
}

// firstTerm returns the first that a definition sets off, or "".
func (p *Page) firstTerm(b *Block) string {
	if b.Kind != "definition" {
		return ""
	}
	for _, m := range p.Mentions {
		if m.Kind == MentionsTerm && m.Block == b.Position {
			return strings.Trim(m.Name, " .,:;")
		}
	}
	return ""
}

// shortName returns as much of a statement's name as another name needs: "Theorem 3.2", or "L3".
func (n nameGiver) shortName(b *Block) string {
	b = n.Home(b)
	if label := n.titles[b.Page].label; label != "" && strings.HasPrefix(b.Name, label+": ") {
		return label
	}
	if lead := b.lead(); lead != "" && b.Name == b.Title {
		return lead
	}
	return b.Name
}

// argumentName returns the name of a proof or a step: "Proof of Theorem 3.2", "Case 1 of Step 2 of L3".
func (n nameGiver) argumentName(b *Block) string {
	p := n.byPath[b.Page]
	own := b.Title
	if b.hasBareTitle() {
		own = b.kindWord()
	} else if b.Kind != Proof {
		own = cmp.Or(b.lead(), b.Title)
	}
	var whole string
	switch statement := n.Block(b.Statement); {
	case b.Kind == Proof && b.Title != "" && markup.NameIn(b.Title) != "":
		return b.Title // It names its statement already.
	case b.Parent >= 0 && markup.IsStep(p.Blocks[b.Parent].Kind) && p.Blocks[b.Parent].SameAs == "":
		whole = p.Blocks[b.Parent].Name
	case statement != nil:
		whole = n.shortName(statement)
	default:
		return own + " in " + n.titles[b.Page].name
	}
	if isEnglish := strings.Contains(strings.ToLower(own), b.Kind); !isEnglish {
		return own + " (" + whole + ")"
	}
	return own + " of " + whole
}

// tellApart adds to each name that several blocks have where the block stands: the title of its
// page, and where that is not enough, the path. Those that one page has several of are counted.
func (n nameGiver) tellApart(list []*Block) {
	name := func(b *Block) string { return b.Name }
	places := [...]func(*Block) string{
		func(b *Block) string { return cmp.Or(n.labelOfOwnPage(b), n.titles[b.Page].name) },
		func(b *Block) string { return b.Page },
	}
	for _, place := range places {
		var again []*Block
		for _, namesakes := range sharing(list, name) {
			differ := slices.ContainsFunc(namesakes, func(b *Block) bool { return place(b) != place(namesakes[0]) })
			for _, b := range namesakes {
				if differ && !strings.Contains(b.Name, place(b)) {
					b.Name += " in " + place(b)
				}
			}
			again = append(again, namesakes...)
		}
		list = again
	}
	for _, namesakes := range sharing(list, name) {
		for i, b := range namesakes[1:] {
			b.Name += " (" + strconv.Itoa(i+2) + ")"
		}
	}
}

// labelOfOwnPage returns the label of b's page if that page is about one statement, or "".
func (n nameGiver) labelOfOwnPage(b *Block) string {
	if n.main[n.byPath[b.Page]] == nil {
		return ""
	}
	return n.titles[b.Page].label
}

// sharing returns the lists of several blocks that have one key, each in the order of the list.
func sharing[K comparable](list []*Block, key func(*Block) K) (lists [][]*Block) {
	first := make(map[K]*Block, len(list))
	positions := map[K]int{}
	for _, b := range list {
		switch k := key(b); {
		case first[k] == nil:
			first[k] = b
		case positions[k] == 0:
			lists = append(lists, []*Block{first[k], b})
			positions[k] = len(lists)
		default:
			lists[positions[k]-1] = append(lists[positions[k]-1], b)
		}
	}
	return lists
}
