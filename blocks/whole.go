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
