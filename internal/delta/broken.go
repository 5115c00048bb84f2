package delta

import (
	"slices"

	"github.com/cwlin4916/collaborative-generation/blocks"
)

// A Break is a link of the later version that led into a block of the earlier one.
type Break struct {
	blocks.Link
	Target *blocks.Block // of the earlier version
}

// Broken picks, from the links that dangle in the later version, those that the delta left so.
func (d *Delta) Broken(dangling []blocks.Link) (list []Break) {
	seen := map[blocks.Link]bool{}
	for _, l := range slices.Concat(dangling, d.linksToLostPages()) {
		if _, target := d.then.Target(l.ToPath, l.ToID); target != nil && d.differs[target.Page] && !seen[l] {
			seen[l] = true
			list = append(list, Break{l, target})
		}
	}
	return list
}

// linksToLostPages returns the links without an id whose page is gone. They were citations
// if the page was a statement's own, as Gerby's are.
func (d *Delta) linksToLostPages() (links []blocks.Link) {
	lost := map[string]bool{}
	for _, old := range d.olds {
		if _, own := d.then.Target(old.Page, ""); own == old && d.now.Page(old.Page) == nil {
			lost[old.Key] = true
		}
	}
	if len(lost) == 0 {
		return nil
	}
	for b := range d.now.All() {
		if old := d.Then(b); old == nil || !slices.ContainsFunc(old.Cites, func(key string) bool { return lost[key] }) {
			continue
		}
		for _, l := range d.now.Links(b) {
			if page, _ := d.now.Target(l.ToPath, ""); page == nil && l.ToID == "" {
				links = append(links, l)
			}
		}
	}
	return links
}
