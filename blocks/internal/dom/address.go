package dom

import (
	"net/url"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/lex"
)

// A Target is where a link leads.
type Target struct {
	Path     string // relative to the site's root; "" if the link leaves the site; a folder's ends in "/"
	ID       string
	External bool // it names another site
}

// Addresses resolves the links of one page.
type Addresses struct {
	page       string
	site, base *url.URL
	hasBase    bool // the page has a <base>
}

// Addresses returns the resolver of d's links, for the site at an address that ends in a slash.
func (d *Document) Addresses(site *url.URL) *Addresses {
	own := *site
	own.Path, own.RawPath = own.Path+d.Path, ""
	a := &Addresses{page: d.Path, site: site, base: &own}
	for i := range d.Nodes {
		if n := &d.Nodes[i]; n.DataAtom == atom.Base && n.Namespace == "" {
			if base, err := own.Parse(n.Get("href")); err == nil {
				a.base, a.hasBase = base, true
				break
			}
		}
	}
	return a
}

// Resolve returns where href leads.
func (a *Addresses) Resolve(href string) Target {
	address, id, _ := strings.Cut(href, "#")
	if decoded, err := url.PathUnescape(id); err == nil {
		id = decoded
	}
	if path, ok := joinPlain(a.page, address); ok && !a.hasBase {
		return Target{Path: path, ID: id}
	}
	ref, err := url.Parse(address)
	if err != nil {
		return Target{External: true}
	}
	target := a.base.ResolveReference(ref)
	path, inside := strings.CutPrefix(target.Path, a.site.Path)
	if !inside || !strings.EqualFold(target.Host, a.site.Host) {
		return Target{External: ref.Scheme != "" || ref.Host != ""}
	}
	if path == "" {
		path = "/"
	}
	return Target{Path: path, ID: id}
}

// joinPlain spares the commonest links, such as #a and ../a/b.html, the cost of parsing a URL.
func joinPlain(page, address string) (path string, ok bool) {
	if address == "" {
		return page, true
	}
	dir := page[:strings.LastIndexByte(page, '/')+1]
	for dir != "" && strings.HasPrefix(address, "../") {
		dir = dir[:strings.LastIndexByte(dir[:len(dir)-1], '/')+1]
		address = address[len("../"):]
	}
	for i := range len(address) {
		startsName := i == 0 || address[i-1] == '/'
		punctuates := !startsName && (address[i] == '.' || address[i] == '/')
		if !punctuates && !lex.IsNameByte(address[i]) {
			return "", false
		}
	}
	return dir + address, address != ""
}
