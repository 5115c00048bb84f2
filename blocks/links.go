package blocks

import (
	"net/url"
	"strings"
)

// link handles an <a>. The target of a link to another site is part of what a block says.
// That of a cross-reference is a citation instead, and its number is nothing.
func (w *walker) link(e element, ctx context) {
	href, ok := lookupAttr(e.Node, "href")
	href = strings.TrimSpace(href)
	if !ok {
		w.children(e.Node, ctx)
		return
	}
	path, id, external := w.resolve(href)
	if external {
		if ctx.muted == "" {
			w.canon.reference(href)
		}
		w.children(e.Node, ctx)
		return
	}
	if path != "" && (id != "" || w.top() != nil) { // a menu's link to a page can neither cite nor dangle
		w.links = append(w.links, foundLink{link{path: path, id: id, line: w.line}, w.top()})
	}
	if c := ctx.head; c != nil && c.kind == Proof && ctx.muted == "" && id != c.id && c.proves == "" {
		if c.remote = path != w.page.Path; !c.remote {
			c.proves = id
		}
	}
	if ctx.muted != "" {
		w.children(e.Node, ctx)
		return
	}
	outer := w.canon.lead
	w.canon.lead = lead{active: true, anyWord: true, bare: true}
	start := w.canon.len()
	w.children(e.Node, ctx)
	if w.canon.lead = (lead{}); start == w.canon.len() && isBlank(e.Node) {
		w.canon.lead = outer
	}
}

// resolve returns the page, relative to the site's root, and the id that href leads to.
// The page is "" for a relative link that leaves the site, and ends in "/" for a folder.
func (w *walker) resolve(href string) (path, id string, external bool) {
	address, fragment, _ := strings.Cut(href, "#")
	if decoded, err := url.PathUnescape(fragment); err == nil {
		fragment = decoded
	}
	if address == "" && !w.hasBase {
		return w.page.Path, fragment, false
	}
	if path, ok := joinPlain(w.page.Path, address); ok && !w.hasBase {
		return path, fragment, false
	}
	ref, err := url.Parse(address)
	if err != nil {
		return "", "", true
	}
	target := w.base.ResolveReference(ref)
	path, inside := strings.CutPrefix(target.Path, w.site.Path)
	if !inside || !strings.EqualFold(target.Host, w.site.Host) {
		return "", "", ref.Scheme != "" || ref.Host != ""
	}
	if path == "" {
		path = "/"
	}
	return path, fragment, false
}

// joinPlain spares the commonest kind of link, such as ../a/b.html, the cost of parsing a URL.
func joinPlain(page, address string) (path string, ok bool) {
	dir := page[:strings.LastIndexByte(page, '/')+1]
	for dir != "" && strings.HasPrefix(address, "../") {
		dir, address = dir[:strings.LastIndexByte(dir[:len(dir)-1], '/')+1], address[len("../"):]
	}
	for i := range len(address) {
		if c := address[i]; !isNameByte(c) && (c != '.' && c != '/' || i == 0 || address[i-1] == '/') {
			return "", false
		}
	}
	return dir + address, address != ""
}

func isNameByte(c byte) bool { return isAlnum(c) || c == '-' || c == '_' }
