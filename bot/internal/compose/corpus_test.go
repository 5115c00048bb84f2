package compose

import (
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/site"
)

func TestPromptsOnRealPagesHoldTheBlockAndWhatItCites(t *testing.T) {
	p := newProject(t)
	p.cfg.Site.Root, p.cfg.Workspaces[0].PageScoped = cgtest.Corpus(t, "pages"), []string{"*"}
	pages, err := site.Working(t.Context(), p.cfg)
	cgtest.Must(t, err)
	composer, tried, largest := New(p.cfg, pages), 0, 0
	for _, page := range pages.Pages() {
		for i := 0; i < len(page.Blocks); i += 1 + len(page.Blocks)/4 {
			b, th := page.Blocks[i], thread(3, "ada: Why?")
			th.Key = b.Key
			request, err := composer.ReplyPrompt(t.Context(), ReplyRequest{Thread: th})
			cgtest.Must(t, err)
			tried, largest = tried+1, max(largest, len(request.Prompt))
			for _, key := range append([]string{b.Key}, b.Cites...) {
				if own := pages.TextOf(pages.Find(key)); len(own) <= citedBytes/10 && !strings.Contains(request.Prompt, own) {
					t.Errorf("the prompt for %s lacks %s", b.Key, key)
				}
			}
		}
	}
	if t.Logf("%d prompts, the largest of %d bytes", tried, largest); tried == 0 || largest > totalBytes {
		t.Fail()
	}
}
