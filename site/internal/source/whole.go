package source

import (
	"bytes"
	"slices"

	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/htmltag"
)

// Waiting says why nothing may be decided about a page, and what to do. It returns nil if the page was read whole.
func (p *Pages) Waiting(page string) error {
	if p.IsRead(page) {
		return nil
	}
	if standIn := p.Page(page); standIn != nil {
		page = standIn.Path
	}
	if f := p.files[page]; f != nil && f.unread != nil {
		return diag.Errorf("the page %s %s", page, f.unread.Message).Fixf("%s", f.unread.Fix)
	}
	return diag.Errorf("the page %s is missing", page).Fixf("generate the site, or bring the page back, and then run the command again")
}

// leaveUnread takes a page as one that was not read whole. The reason's message goes on from "the page".
func (f *file) leaveUnread(reason diag.Diagnostic) {
	f.shown = f.shown.AsUnread()
	f.unread = &reason
}

// findHalfWritten leaves unread the pages that break off, unless most of the others do too: that is then how the site is written.
func (p *Pages) findHalfWritten(files []*file) {
	pages := slices.DeleteFunc(slices.Clone(files), func(f *file) bool { return f.page == nil })
	cut := slices.DeleteFunc(slices.Clone(pages), func(f *file) bool { return !f.breaksOff })
	if 2*(len(cut)-1) > len(pages)-1 {
		return
	}
	reason := diag.Warnf("breaks off, as if it were half written").Fixf("generate it again; if it is complete, end it with </html>")
	var list diag.List
	for _, f := range cut {
		f.leaveUnread(reason)
		list = append(list, diag.Errorf("the page %s, so its notes and questions wait", reason.Message).At(p.File(f.path), 0).Fixf("%s", reason.Fix))
	}
	p.tolerate(list)
}

// needEndTag are common elements whose end tag no minifier may leave out.
var needEndTag = []string{"div", "section", "article", "main", "details", "table", "ul", "ol", "title", "script", "style"}

// breaksOff reports whether a page opens <html>, closes neither that nor its body, and ends in
// the middle of some text, tag or element.
func breaksOff(page []byte) bool {
	const tail = 512 // There is room for a generator's closing comment.
	if bytes.Contains(page[max(0, len(page)-tail):], []byte("</html>")) {
		return false
	}
	opened, open := false, 0
	for t := range htmltag.All(page) {
		switch {
		case t.Closing && (t.Is("html") || t.Is("body")):
			return false
		case t.Is("html"):
			opened = true
		case !t.IsAny(needEndTag):
		case t.Closing:
			open--
		default:
			open++
		}
	}
	return opened && (open > 0 || !bytes.HasSuffix(bytes.TrimSpace(page), []byte(">")))
}
