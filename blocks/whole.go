package blocks

import "strings"

// A reading of a site is not whole while one of its pages is half written, cannot be drawn or is
// not at hand. Such a page is Unread, and whatever concerns it waits for a later reading.

// AsUnread returns the page as one that could not be read whole. Its blocks keep their places, and have no text.
func (p *Page) AsUnread() *Page {
	unread := p.Clone()
	unread.Unread = true
	unread.Text = strings.Repeat(" ", len(p.Text)) // Every span still lies within it.
	return unread
}

// IsRead reports whether the site has a page, and it was read whole.
func (x *Index) IsRead(page string) bool {
	p := x.Page(page)
	return p != nil && !p.Unread
}

// Unread returns the paths of the pages that could not be read whole, in order.
func (x *Index) Unread() []string { return x.unread }

// WaitsFor returns an unread page on which a block lies, or to which it or anything that it rests
// on links. It returns "" if there is none.
func (x *Index) WaitsFor(b *Block) (page string) {
	if x.unread == nil {
		return ""
	}
	seen := map[*Block]bool{b: true}
	for queue := []*Block{b}; len(queue) > 0; queue = queue[1:] {
		if !x.IsRead(queue[0].Page) {
			return queue[0].Page
		}
		for _, l := range x.Links(queue[0]) {
			if to, _ := x.Target(l.ToPath, ""); to != nil && to.Unread {
				return to.Path
			}
		}
		for _, key := range append([]string{queue[0].Statement}, queue[0].Cites...) {
			if cited := x.Block(key); cited != nil && !seen[cited] {
				seen[cited] = true
				queue = append(queue, cited)
			}
		}
	}
	return ""
}
