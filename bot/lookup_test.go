package bot_test

import (
	"bytes"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/claudetest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/githubtest"
	"github.com/cwlin4916/collaborative-generation/internal/model"
)

const unread = "could not be read"

func wantImages(t *testing.T, call claudetest.Call, want ...[]byte) {
	t.Helper()
	if !slices.EqualFunc(call.Images, want, bytes.Equal) {
		t.Errorf("the model got %d images, and not the %d that it should:\n%s", len(call.Images), len(want), call.Prompt)
	}
}

func TestTheModelSeesWhatReadersPaste(t *testing.T) {
	p := newProject(t, config.Live)
	first, second, third := claudetest.PNG(10, 1), claudetest.PNG(20, 1), claudetest.PNG(30, 1)
	n := p.ask("ann", fmt.Sprintf("Why? ![a](%s)\n\n<img width=\"9\" src=\"%s\">", p.hub.Attach(first), p.hub.Attach(second)))
	p.poll(time.Hour)
	p.hub.Comment(n, "ann", fmt.Sprintf("And ![b](%s)?", p.hub.Attach(third)))
	p.poll(time.Hour)
	calls := p.wantCalls(2)
	wantImages(t, calls[0], first, second)
	wantImages(t, calls[1], third, first, second)
	cgtest.Lacks(t, fmt.Sprint(p.said(n, 2)), unread)
	cgtest.Lacks(t, fmt.Sprint(p.In("local").Files(), calls[0].Prompt), githubtest.Signature)
}

func TestAnImageThatFailsIsNamedAndTheQuestionAnswered(t *testing.T) {
	p := newProject(t, config.Live)
	good := claudetest.PNG(1, 1)
	var many []string
	for range 30 {
		many = append(many, p.hub.Attach(good))
	}
	for _, c := range []struct {
		addresses []string
		seen      int
		cause     string
	}{
		{[]string{p.hub.Attach(append(good, make([]byte, model.MaxImageBytes)...))}, 0, "larger than"},
		{[]string{p.hub.Attach([]byte("<html>")), p.hub.Attach(good)}, 1, "no PNG"},
		{[]string{"https://example.invalid/a.png"}, 0, "not attached"},
		{many, 4, "more images"},
	} {
		n := p.ask("ann", "Why? ![]("+strings.Join(c.addresses, ") ![](")+")")
		p.poll(time.Hour)
		call := p.model.Calls()[n-1]
		wantImages(t, call, slices.Repeat([][]byte{good}, c.seen)...)
		cgtest.Contains(t, call.Prompt, c.cause)
		cgtest.Contains(t, p.said(n, 1)[0], claudetest.UsualReply, unread)
	}

	p.model.Queue(claudetest.Failure(`"api_error_status":400,"result":"API Error: 400 Could not process image"`))
	n := p.ask("bob", "Why? ![]("+many[0]+")")
	p.poll(time.Hour)
	wantImages(t, p.wantCalls(n + 1)[n])
	cgtest.Contains(t, p.said(n, 1)[0], claudetest.UsualReply, unread)
}

func TestWithSiteGitOnlyWhatIsPublishedIsSearchedAndShown(t *testing.T) {
	p := newProject(t, config.Live)
	figure := claudetest.PNG(7, 7)
	p.Write("site/spherical/plot.png", string(figure))
	p.Write("site/spherical/more.html", cgtest.Page(`<div class="lemma" id="lem-plot">See <img src="plot.png"></div><p>A quiver is PUBLISHED.</p>`))
	site := p.In("site")
	site.Git("init", "--quiet")
	site.Git("add", ".")
	site.Git("commit", "--quiet", "--message", "Publish")
	site.Git("config", "uploadpack.allowFilter", "true")
	p.Edit("cg.toml", `root = "site"`, fmt.Sprintf("root = \"site\"\ngit = %q", "file://"+site.Dir))
	p.Write("site/spherical/plot.png", string(claudetest.PNG(8, 8)))
	p.Write("site/spherical/draft.html", cgtest.Page(`<p>A quiver is UNPUBLISHED.</p>`))

	p.poll(0)
	if _, err := os.Stat(p.Path("local/search")); err == nil {
		t.Error("a poll with no question made the index")
	}
	p.model.Queue(claudetest.Structured(map[string]any{"reply": nil, "need": []string{"spherical/draft.html", "quivers"}}))
	n := p.hub.Open("ann", "[spherical/lem-plot]", "What is a quiver?")
	p.poll(time.Hour)
	p.said(n, 1)
	for _, call := range p.wantCalls(2) {
		wantImages(t, call, figure)
		cgtest.Contains(t, call.Prompt, "is PUBLISHED")
		cgtest.Lacks(t, call.Prompt, "UNPUBLISHED")
	}
	shown := p.CG("bot", "try", "spherical/lem-plot", "What is a quiver?", "--show-prompt").Stdout
	cgtest.Contains(t, shown, "block spherical/lem-plot: the thread is about it", "image Image 1: the figure spherical/plot.png")
	cgtest.Lacks(t, shown, "UNPUBLISHED")
}

func TestAskingForMoreCountsAgainstTheCaps(t *testing.T) {
	p := newProject(t, config.Live)
	p.set("calls_per_poll = 2")
	p.model.Queue(claudetest.Structured(map[string]any{"reply": nil, "need": []string{"span"}}))
	first, second := p.ask("ann", "Why?"), p.ask("bob", "How?")
	p.poll(time.Hour)
	p.wantCalls(2)
	p.said(first, 1)
	p.said(second, 0)
}

func TestFormulasReachGitHubInItsOwnForm(t *testing.T) {
	p := newProject(t, config.Shadow)
	p.Edit(spans, "</head>", `<script>MathJax = {tex: {macros: {length: ["\\|#1\\|", 1], loop: "\\loop x"}}}</script></head>`)
	p.deployed()
	p.model.Queue(claudetest.Reply(`The $n$th has $\length{v}$, for $5 or $6, and $\loop$.`))
	n := p.ask("ann", "Why?")
	p.poll(time.Hour)
	p.Write("local/drafts/1.md", p.Read("local/drafts/1.md")+`So $\length{w}$.`)
	p.CG("bot", "send", "1")
	cgtest.Contains(t, p.said(n, 1)[0], "The $`n`$ th has $`\\|v\\|`$, for $5 or $6, and $`\\loop`$.", "So $`\\|w\\|`$.")
}
