package blocks

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
)

// separator is what generators put between a page's title and the site's name.
var separator = regexp.MustCompile(`\s+(?:[-–|·•‣»«›/]|::?|--)\s+|:\s+|\s*[—｜]\s*`)

// A pageTitle is what a page is called.
type pageTitle struct {
	short string // its title without the site's name
	name  string // its heading, unless that is the site's name, and else short
	label string // what either starts with, if that is a label such as L3 or def:leaf
}

// PageTitle returns a page's title without the site's name that most of its workspace repeats.
// A page whose title says nothing else goes by its first heading. An unknown page has its path.
func (t *pageTable) PageTitle(path string) string { return cmp.Or(t.titles[path].short, path) }

// titlePages returns what each page is called, by its path.
func titlePages(site []*Page) map[string]pageTitle {
	workspaces := map[string][]*Page{}
	for _, p := range site {
		workspaces[p.Workspace] = append(workspaces[p.Workspace], p)
	}
	all := make(map[string]pageTitle, len(site))
	for _, pages := range workspaces {
		titles := make([]string, len(pages))
		headings := map[string]int{}
		for i, p := range pages {
			titles[i] = p.Title
			headings[p.Heading]++
		}
		dropRepeated(titles, cutLast)
		dropRepeated(titles, cutFirst)
		uses := tally(titles, func(title string) string { return title })
		for i, p := range pages {
			t := pageTitle{short: titles[i]}
			if t.short == "" || isMost(uses[t.short], pages) {
				t.short = cmp.Or(firstHeading(p), p.Path)
			}
			t.name = t.short
			// The few pages of one statement may all have its heading.
			if p.Heading != "" && (!isMost(headings[p.Heading], pages) || leadingLabel(p.Heading) != "") {
				t.name = p.Heading
			}
			t.label = cmp.Or(leadingLabel(t.name), leadingLabel(t.short))
			all[p.Path] = t
		}
	}
	return all
}

// siteLabel matches a word that an author made up to name one thing: L3, Q1-L2, def:leaf, tree_has_leaf.
var siteLabel = regexp.MustCompile(`^[A-Za-z][A-Za-z.-]*(?:\d|[:_][A-Za-z\d])[\w:.'-]*$`)

// leadingLabel returns the first part of a title if that is a label, or "".
func leadingLabel(title string) string {
	first, _ := cutFirst(title)
	first = strings.Trim(first, "`.")
	if siteLabel.MatchString(first) && !strings.Contains(first, ".htm") {
		return first
	}
	return ""
}

// dropRepeated takes off one end of the titles each part that most of them have there.
func dropRepeated(titles []string, cut func(title string) (part, rest string)) {
	for dropped := true; dropped; {
		dropped = false
		uses := tally(titles, func(title string) string { part, _ := cut(title); return part })
		for i, title := range titles {
			if part, rest := cut(title); rest != "" && isMost(uses[part], titles) {
				titles[i], dropped = rest, true
			}
		}
	}
}

func isMost[T any](count int, all []T) bool { return count > 1 && 2*count > len(all) }

func tally(titles []string, key func(string) string) map[string]int {
	uses := map[string]int{}
	for _, title := range titles {
		uses[key(title)]++
	}
	return uses
}

func cutFirst(title string) (part, rest string) {
	if at := separator.FindStringIndex(title); at != nil {
		return title[:at[0]], title[at[1]:]
	}
	return title, ""
}

func cutLast(title string) (part, rest string) {
	if all := separator.FindAllStringIndex(title, -1); all != nil {
		at := all[len(all)-1]
		return title[at[1]:], title[:at[0]]
	}
	return title, ""
}

func firstHeading(p *Page) string {
	if i := slices.IndexFunc(p.Blocks, func(b *Block) bool { return b.Kind == Section }); i >= 0 {
		return p.Blocks[i].Title
	}
	return p.Heading
}

// LentLabel returns the label, such as Q1-L2 or def:leaf, with which a page starts the name of a statement, or "".
func (b *Block) LentLabel() string {
	if !b.IsStatement() || b.Name == b.Title {
		return ""
	}
	return leadingLabel(b.Name)
}
