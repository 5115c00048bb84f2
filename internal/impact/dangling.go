package impact

import (
	"slices"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/depend"
)

// A DanglingLink leads nowhere, or is a term or a macro whose definition went.
type DanglingLink struct {
	Key     string `json:"key"` // of the block that holds it, or else its page
	Page    string `json:"page"`
	Line    int    `json:"line"`
	Href    string `json:"href"`               // relative to site.root
	Target  string `json:"target,omitempty"`   // the key that it led to
	MovedTo string `json:"moved_to,omitempty"` // the href of that block today, if it has another

	Kind depend.Kind `json:"kind,omitempty"` // term or macro; empty for a link
	Name string      `json:"name,omitempty"`

	holder, target string // the names of the blocks that Key and Target are the keys of
}

func danglingLink(l blocks.Link) DanglingLink {
	link := DanglingLink{Key: l.Page, Page: l.Page, Line: l.Line, Href: (&blocks.Block{Page: l.ToPath, Anchor: l.ToID}).Href()}
	if l.From != nil {
		link.Key = l.From.Key
		link.holder = l.From.Name
	}
	return link
}

// addDangling adds the links that led into a block and now lead nowhere, and the terms and macros that have lost their definitions.
func (c *comparison) addDangling(im *Impact) {
	seen := map[blocks.Link]bool{}
	for _, l := range slices.Concat(c.now.Dangling(), c.linksToLostPages()) {
		_, target := c.then.Target(l.ToPath, l.ToID)
		if target == nil || c.isUnread(target.Page) || seen[l] {
			continue
		}
		seen[l] = true
		link := danglingLink(l)
		link.Target = target.Key
		link.target = target.Name
		if b := c.successor(target); b != nil && b.Href() != target.Href() {
			link.MovedTo = b.Href()
		}
		im.Dangling = append(im.Dangling, link)
	}
	for _, p := range c.pairings {
		for _, cause := range p.placed.Because {
			undefined := cause.Href == "" && (cause.Kind == depend.Term || cause.Kind == depend.Macro && cause.Via == "")
			if b := p.block; b != nil && undefined {
				im.Dangling = append(im.Dangling, DanglingLink{
					Key: b.Key, Page: b.Page, Line: b.Line, Target: useOf(cause).Key, Kind: cause.Kind, Name: cause.Name, holder: b.Name, target: cause.Title,
				})
			}
		}
	}
}

// linksToLostPages returns the links without an id whose page is gone. They were citations if the page was about a statement.
func (c *comparison) linksToLostPages() (links []blocks.Link) {
	if !slices.ContainsFunc(c.then.Pages(), func(p *blocks.Page) bool { return c.now.Page(p.Path) == nil }) {
		return nil
	}
	for b := range c.now.All() {
		for _, l := range c.now.Links(b) {
			if page, _ := c.now.Target(l.ToPath, ""); page == nil && l.ToID == "" && l.From == b {
				links = append(links, l)
			}
		}
	}
	return links
}
