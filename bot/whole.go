package bot

import (
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/bot/internal/plan"
	"github.com/cwlin4916/collaborative-generation/bot/threads"
	"github.com/cwlin4916/collaborative-generation/internal/config"
)

// needBlock are the actions that would go wrong for good if a thread's block only seemed to be gone.
var needBlock = []plan.Kind{plan.Draft, plan.Reply, plan.Publish, plan.Hold, plan.Redraft, plan.Refuse}

// awaitPages returns why an action has to wait for a whole reading of the published site, or nil.
func (p *poll) awaitPages(a plan.Action) error {
	if !slices.Contains(needBlock, a.Kind) {
		return nil
	}
	if len(p.site.Pages()) == 0 {
		return &waits{reason: "no published page is at hand"}
	}
	t := p.mirror.Thread(a.Thread)
	var page string
	switch b := p.site.Block(t.Block.Key); {
	case b != nil:
		page = p.site.WaitsFor(b)
	case !p.hasLostBlock(t):
	case len(p.site.Unread()) > 0:
		page = p.site.Unread()[0]
	case p.site.PageNamed(t.Footer.Page) == nil: // Only the page on which the reader saw it can show that it was withdrawn.
		return &waits{reason: "its block is on none of the published pages, so answer it yourself unless the page comes back"}
	}
	if page == "" {
		return nil
	}
	return &waits{reason: p.site.Waiting(page).Error()}
}

// hasLostBlock reports whether a thread is about a block that the published pages lack.
func (s *session) hasLostBlock(t *threads.Thread) bool {
	if t.Block.Key != "" {
		return false
	}
	return t.Footer.Key != "" || slices.ContainsFunc(s.cfg.Workspaces, func(w config.Workspace) bool {
		return strings.HasPrefix(t.Title, "["+w.Name+"/")
	})
}
