package drawn

import (
	"fmt"
	"io/fs"
	"strings"
	"testing"
	"time"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/site/internal/browser"
)

func TestALoopThatAllPagesShareIsNotWaitedOutOnEach(t *testing.T) {
	if _, err := browser.Find(""); err != nil {
		cgtest.Missing(t, "browser", "chromium on PATH")
	}
	cfg := &config.Config{Dir: t.TempDir(), Site: config.Site{URL: "https://site.test/"}}
	site := New(cfg, Working, func(name string) ([]byte, error) {
		if !strings.HasSuffix(name, ".html") {
			return nil, fs.ErrNotExist
		}
		return []byte(cgtest.Page(`<script>for (;;);</script>`)), nil
	})
	const pages, waitedOut = 20, 6
	var reported []int
	d := newDrawer(WithProgress(t.Context(), func(done, _ int) { reported = append(reported, done) }), site)
	d.total = pages
	defer d.close()
	b, err := d.start()
	cgtest.Must(t, err)
	b.Patience = time.Second / 2
	scanner, err := blocks.NewScanner(blocks.Rules{SiteURL: cfg.Site.URL, Name: "w", Dir: "."})
	cgtest.Must(t, err)

	for i := range pages {
		p, want := &Page{Static: &blocks.Page{Path: fmt.Sprint(i, ".html")}, Scanner: scanner}, "still running"
		cgtest.Must(t, d.update(p))
		if i >= waitedOut {
			want = "it was not tried"
		}
		cgtest.Contains(t, p.Failure, want)
	}
	if len(reported) != pages || reported[pages-1] != pages {
		t.Errorf("the progress was reported as %v", reported)
	}
}
