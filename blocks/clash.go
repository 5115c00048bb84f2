package blocks

import (
	"path"
	"strings"

	"github.com/cwlin4916/collaborative-generation/internal/diag"
)

// A Clash is two blocks with one key. The index knows the key as the first one's.
type Clash struct{ First, Second *Block }

// Clashes returns each block whose key an earlier one has.
func (k *KeyTable) Clashes() []Clash { return k.clashes }

// Diagnostic explains a clash. The file function turns a page's path into what to show.
func (c Clash) Diagnostic(file func(page string) string) diag.Diagnostic {
	a, b := c.First, c.Second
	place := func(b *Block) string { return diag.Diagnostic{File: file(b.Page), Line: b.Line}.Place() } // a drawn block has no line
	d := diag.Errorf("the key %s is used twice: at %s and at %s", b.Key, place(a), place(b)).At(file(b.Page), b.Line)
	workspace, name := splitKey(b.Key)
	if a.Page != b.Page && b.HasWorkspaceKey() {
		return d.Fixf("rename one id, or add page_scoped = [%q] to the workspace %s in cg.toml", b.ID, workspace)
	}
	return d.Fixf(`rename one id, or give one block data-cg-key="%s-2"`, name)
}

// Exceptions keep the keys of one page clear of others' keys.
type Exceptions struct {
	Keys          []string // the blocks that would have these are keyed as if they had no id
	KeepExtension bool     // keys that are counted or given up start with workspace/a.html, since a/index.html has workspace/a
}

// With returns a scanner for the one page that the exceptions are for.
func (s *Scanner) With(e Exceptions) *Scanner {
	excepting := *s
	excepting.exceptions = e
	return &excepting
}

// IsSlip reports whether the author gave two blocks one name. Any other clash comes from
// how cg makes keys, and is nothing for the author to mend.
func (k *KeyTable) IsSlip(c Clash) bool {
	return !c.First.YieldsKey && !c.Second.YieldsKey && k.crowded(c) == nil
}

// crowded returns the page that has to give way if a clash comes from a.html beside a/index.html, or nil.
func (k *KeyTable) crowded(c Clash) *Page {
	a := k.byPath[c.First.Page]
	b := k.byPath[c.Second.Page]
	switch {
	case a == b, a.Scope != b.Scope, !strings.HasPrefix(c.First.Key, a.Scope+"/"):
		return nil
	case k.sharesScope(a):
		return a
	}
	return b
}

// Exceptions returns, by the path of a page, what to scan it again with so that no keys
// clash. Slips are left as they are unless twins is set, and then both blocks lose their id.
func (k *KeyTable) Exceptions(twins bool) map[string]Exceptions {
	all := map[string]Exceptions{}
	for _, c := range k.clashes {
		crowded := k.crowded(c)
		for _, b := range [...]*Block{c.First, c.Second} {
			yields := b.YieldsKey || (twins && k.IsSlip(c))
			if crowded != nil {
				yields = b.Page == crowded.Path
			}
			if yields {
				all[b.Page] = Exceptions{Keys: append(all[b.Page].Keys, b.Key), KeepExtension: crowded != nil || k.sharesScope(k.byPath[b.Page])}
			}
		}
	}
	return all
}

// sharesScope reports whether another page has the better claim to p's scope, as a/index.html has to that of a.html.
func (k *KeyTable) sharesScope(p *Page) bool {
	stem := strings.TrimSuffix(p.Path, path.Ext(p.Path))
	for _, rival := range [...]string{stem + "/index.html", stem + "/index.htm", stem + ".html"} {
		if other := k.byPath[rival]; other != nil && other != p && other.Scope == p.Scope {
			return true
		}
	}
	return false
}
