package source

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/site/internal/scriptline"
)

// Summary returns the pages' warnings in a few lines.
func (p *Pages) Summary() diag.List {
	var others diag.List
	for _, page := range p.Pages() {
		others = append(others, p.InFiles(page.Warnings)...)
	}
	return slices.Concat(p.IdlePatterns(), p.Faults.Only(diag.Warning), p.unseen(), firstFew(others))
}

// firstFew cuts a long list short.
func firstFew(list diag.List) diag.List {
	const few = 3
	if len(list) <= few+1 {
		return list
	}
	return append(list[:few:few], diag.Warnf("there are %d more warnings", len(list)-few).Fixf("`cg site check` lists them"))
}

// Warnings returns the pages' warnings one by one, and the errors that a build goes past.
func (p *Pages) Warnings(ours scriptline.Addresses) (list diag.List) {
	for _, page := range p.Pages() {
		list = append(list, page.Warnings...)
	}
	for _, page := range p.Bare(ours) {
		list = append(list, diag.Warnf("the page lacks the script line, so it has no chips and no notes").At(page, 0).
			Fixf("run `cg site build` and publish the page, or put the line in your generator's template"))
	}
	for _, l := range p.Dangling() {
		list = append(list, diag.Warnf("the link to %s#%s leads to no block: %s", l.ToPath, l.ToID, p.whyDangling(l)).At(l.Page, l.Line).
			Fixf("correct the link, or restore its target"))
	}
	return slices.Concat(p.IdlePatterns(), p.notices, p.InFiles(list))
}

// Dangling returns the links to an id that is gone, or to an id on a page that is gone.
func (p *Pages) Dangling() []blocks.Link {
	l, err := newLayout(p.cfg, p.root)
	// Of a file that is not cg's to read, nothing is known.
	isUnread := func(name string) bool {
		return err != nil || !IsPageName(name) || l.owner(name) == nil || p.files[name] != nil || p.isLink(name)
	}
	return slices.DeleteFunc(p.Index.Dangling(), func(link blocks.Link) bool {
		page, _ := p.Target(link.ToPath, "")
		return page == nil && isUnread(link.ToPath)
	})
}

func (p *Pages) isLink(name string) bool {
	info, err := os.Lstat(filepath.Join(p.root, name))
	return err == nil && !info.Mode().IsRegular()
}

func (p *Pages) whyDangling(l blocks.Link) string {
	if page, _ := p.Target(l.ToPath, ""); page == nil {
		return "there is no such page"
	}
	return "the page has no such id"
}
