package drawn

import (
	"cmp"

	"github.com/cwlin4916/collaborative-generation/internal/diag"
)

// LeadsNowhere reports whether a route has never shown anything, and would not at another try.
func (p *Page) LeadsNowhere() bool {
	return p.Failure != "" && !p.Passing && p.Scanned == nil && p.Refused == nil
}

// Forwards reports whether a route only sends its readers on to another page, as a permalink does.
func (p *Page) Forwards() bool { return p.Redirects && p.Scanned == nil }

// Findings returns what the author should know of a page's drawing, other than the hosts that it
// was refused and the lack of a browser, which many pages share. Their File is the page's path.
func (p *Page) Findings() (list diag.List) {
	const lookAtIt = "open it in a browser and mend it, or leave it out of the workspace's render in cg.toml"
	switch {
	case p.Failure == "" || p.NoBrowser:
	case p.Scanned != nil:
		list = append(list, diag.Errorf("the page could not be drawn, and keeps its last good blocks: %s", p.Failure).Fixf("%s", cmp.Or(p.Fix, lookAtIt)))
	case p.Redirects:
		list = append(list, diag.Warnf("the page was not drawn: %s", p.Failure).Fixf("%s", p.Fix))
	default:
		list = append(list, diag.Errorf("the page could not be drawn: %s", p.Failure).Fixf("%s", cmp.Or(p.Fix, lookAtIt)))
	}
	if p.Dialog {
		list = append(list, diag.Warnf("the page opens a dialog, which was dismissed, so what it draws after another answer has no blocks").
			Fixf("take its call of alert, confirm, prompt or print away, if the text waits for it"))
	}
	if p.Unfinished {
		list = append(list, diag.Warnf("a worker of the page, or its storage, was still busy when it was read, so it may lack what that draws").
			Fixf("if the text waits for a long computation, write its result into the page"))
	}
	if p.Unsteady != "" {
		list = append(list, diag.Warnf("the page draws differently each time, by chance or without end: readers may see %s otherwise than cg", p.Unsteady).
			Fixf("name the part that changes with the workspace's ignore in cg.toml"))
	}
	for i := range list {
		list[i].File = p.Path()
	}
	return list
}
