package site_test

import (
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/site"
)

func TestARevisionIsUnmovedByEditsWhileItIsRead(t *testing.T) {
	p := newProject(t)
	p.site.Git("init")
	p.site.Git("add", ".")
	p.site.Git("commit", "-m", "Pages")
	cfg, err := config.Load(p.Path("cg.toml"))
	cgtest.Must(t, err)
	committed, err := site.Working(t.Context(), cfg)
	cgtest.Must(t, err)

	p.site.Edit("a.html", "every line", "some line")
	working, err := site.Working(t.Context(), cfg)
	cgtest.Must(t, err)
	p.site.Git("checkout", "a.html")
	head, err := working.AtRevision(t.Context(), "HEAD")
	cgtest.Must(t, err)
	if head.Block("w/def-a").Hash != committed.Block("w/def-a").Hash {
		t.Error("the revision has an edit that was undone after the scan")
	}

	p.site.Edit("b/index.html", "is empty", "is finite")
	cgtest.Contains(t, head.TextOf(head.Block("w/thm-b")), "is empty")
}
