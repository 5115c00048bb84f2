package outline

import (
	"regexp"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/dom"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/markup"
)

// A Link leads to a page of the same site.
type Link struct {
	dom.Target
	Node      *dom.Node   // the link, or the text or formula whose TeX has it
	InFormula bool        // it is written in TeX
	List      markup.Role // of the list that it stands in, if any
}

var linkInTeX = regexp.MustCompile(`\\href\s*\{([^{}]*)\}`)

// Links returns the links within the site that are in the text, or hidden in a list of what a block uses.
func (p *Page) Links() (links []Link) {
	add := func(n *dom.Node, address string, inFormula bool) {
		link := Link{Target: p.Addresses.Resolve(strings.TrimSpace(address)), Node: n, InFormula: inFormula}
		if list := p.ListAt(n); list != nil {
			link.List = list.Role
		}
		if link.Path != "" && (p.IsText(n) || link.List == markup.Uses) {
			links = append(links, link)
		}
	}
	for pos := range p.Nodes {
		n, tex := &p.Nodes[pos], ""
		switch {
		case n.DataAtom == atom.A && p.Visibility(n) != markup.Unread && p.Visibility(n) != markup.InNavigation:
			if address, ok := n.Lookup("href"); ok {
				add(n, address, false)
			}
		case !p.IsText(n):
		case n.IsText() && !n.Parent.Is(atom.Code, atom.Pre):
			tex = n.Data
		case p.Is(n, markup.Formula):
			tex = p.Formula(n).TeX
		}
		if strings.Contains(tex, `\href`) {
			for _, found := range linkInTeX.FindAllStringSubmatch(tex, -1) {
				add(n, strings.ReplaceAll(found[1], `\#`, "#"), true)
			}
		}
	}
	return links
}
