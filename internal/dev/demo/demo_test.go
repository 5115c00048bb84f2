package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/cwlin4916/collaborative-generation/assets"
	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/dev/browsertest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/claudetest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/githubtest"
)

func TestMain(m *testing.M) { browsertest.Main(m) }

// A newcomer has one tab on a running demo.
type newcomer struct {
	*browsertest.Tab
	demo *demo
}

// arrive runs the demo until the test ends. model is the program that answers, if any.
func arrive(t *testing.T, model string) newcomer {
	*binary, *example, *claude = cgtest.Binary(t), filepath.Join(cgtest.Root(), "testdata", "site"), model
	tab := browsertest.Start(t).Tab(t)
	tab.Mount(assets.KaTeX("").Address(), cgtest.NodeModule(t, "demo", "katex", "dist"))
	for _, variable := range cgtest.Environment(t) {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	ctx, stop := context.WithCancel(context.Background())
	ready, ended := make(chan *demo, 1), make(chan error, 1)
	go func() {
		ended <- run(ctx, func(d *demo) { ready <- d })
		close(ready)
	}()
	d := <-ready
	t.Cleanup(func() {
		tab.Close()
		stop()
		cgtest.Must(t, <-ended)
		if left, _ := filepath.Glob(filepath.Join(os.TempDir(), "cg-demo-*")); left != nil {
			t.Errorf("the demo left %q behind", left)
		}
	})
	if d == nil {
		t.FailNow()
	}
	return newcomer{tab, d}
}

func (n newcomer) sees(selector, text string) {
	n.Wait(`[...document.querySelectorAll($0)].some(e => e.textContent.includes($1))`, selector, text)
}

// follow goes where a link leads, in the same tab.
func (n newcomer) follow(link string) {
	n.sees(link, "")
	n.Open(browsertest.Eval[string](n.Tab, `document.querySelector($0).href`, link))
}

// step returns to the tour, which must have come as far as a step, and takes it.
func (n newcomer) step(id string) {
	n.Open(n.demo.url)
	n.follow("#" + id + ":not(.done):is(:first-child, .done + *) a.go")
}

func (n newcomer) write(field, text string) {
	n.sees(field, "")
	n.Run(`const field = document.querySelector($0); field.focus(); field.setSelectionRange(0, 0)`, field)
	n.Do(chromedp.KeyEvent(text))
}

func (n newcomer) ask(question string) {
	n.step("ask")
	n.follow(`.cg-chip[data-key="spherical/def-thick"] [href*="/issues/new"]`)
	n.sees(".stand-in", "This is not GitHub")
	n.write("textarea", question)
	n.Click("form .go")
	n.sees("article", question)
}

func TestANewcomerGoesRoundTheWholeLoop(t *testing.T) {
	n := arrive(t, "")
	n.ask("Must S be finite?")

	n.step("answer")
	n.sees(".remark.waits", "Must S be finite?")
	n.sees(".block", "Definition 2")
	n.sees(".row", "Sample: ")
	n.write("#reply textarea", "No, the whole sphere $S^2$ is thick.")
	n.sees(".echo .katex", "")
	n.Click("#reply .primary")
	n.sees(".by-author", "the whole sphere")

	n.step("publish")
	n.Click(".asked")
	n.sees(".public .question", "Must S be finite?")
	n.sees(".public .katex", "")
	n.Click(".compose .primary")
	n.sees(".published", "the whole sphere")

	const note = `[id^="cg-note-answer-7-"]`
	n.step("note")
	n.sees(note, "Must S be finite?")
	n.Wait(`document.querySelector($0)?.textContent == "S^2"`, note+" .katex annotation")
	cgtest.Lacks(t, n.Texts(note)[0], "earlier version")

	n.follow("#tour")
	n.Click("#edit .go")
	n.sees("#edit.done", "")
	n.step("mark")
	n.sees(note, "earlier version")
	n.follow("#tour")
	n.sees("#end", "the whole loop")
	n.follow(`#mark p a`)
	n.sees(".diff ins", "was added")

	n.step("erratum")
	n.sees("body", "As it stands this is false")
	n.follow("#tour")
	n.Click("#mend .go")
	n.sees("#mend.done", "")
	n.step("fixed")
	n.sees(".diff ins", "thick")
	n.Click("#fixed .primary")
	n.sees("#toast", "has been told")
	n.Open(n.demo.url)
	n.sees("#fixed.done", "")

	for _, issue := range n.demo.hub.Issues() {
		for _, c := range issue.Comments {
			cgtest.Lacks(t, c.Body, "AI · unverified")
		}
	}
}

func TestAModelIsAskedOnlyWhatTheVisitorAsks(t *testing.T) {
	model := claudetest.New(t)
	model.Queue(claudetest.Reply("It need not be."))
	n := arrive(t, model.Path)
	n.ask("Must S be finite?")
	n.Open(n.demo.url)
	n.follow("#answer .go")
	n.sees(".by-bot, .news", "")
	n.Run(`document.querySelector(".news")?.click()`)
	n.sees(".by-bot", "It need not be.")
	if calls := model.Calls(); len(calls) != 1 {
		t.Errorf("the model was called %d times", len(calls))
	}
}

func TestTheToursEditChangesWhicheverBlockIsAskedAbout(t *testing.T) {
	f := cgtest.NewFolder(t)
	f.Copy(filepath.Join(cgtest.Root(), "testdata", "site"), "site")
	f.Write("cg.toml", fmt.Sprintf(settings, "http://127.0.0.1:1/", githubtest.Repo))
	var before, after []blocks.Block
	cgtest.Must(t, json.Unmarshal([]byte(f.CG("site", "blocks", "--json").Stdout), &before))
	for _, b := range before {
		page := f.Read("site/" + b.Page)
		f.Write("site/"+b.Page, withSentence(page, b.Line, ""))
		cgtest.Must(t, json.Unmarshal([]byte(f.CG("site", "blocks", "--json").Stdout), &after))
		if !slices.ContainsFunc(after, func(edited blocks.Block) bool { return edited.Key == b.Key && edited.Hash != b.Hash }) {
			t.Errorf("%s is as it was, or is gone", b.Key)
		}
		f.Write("site/"+b.Page, page)
	}
	if len(before) < 30 {
		t.Errorf("only %d blocks were tried", len(before))
	}
}

func TestTheToursEditChangesTheParagraphThatWasSelected(t *testing.T) {
	const page = "<p>Every tree</p>\n<h2>Trees</h2>\n<p>A tree is connected.</p><p>Every <em>tree</em> has a leaf.</p>"
	if got := withSentence(page, 2, "Every *tree* has a leaf."); !strings.HasSuffix(got, "a leaf."+addition+"</p>") {
		t.Errorf("the page is now %s", got)
	}
}
