package compose

import (
	"context"
	"errors"
	"regexp"
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/claudetest"
	"github.com/cwlin4916/collaborative-generation/internal/model"
)

func at(key string, posts ...string) ReplyRequest {
	th := thread(3, posts...)
	th.Title, th.Key = "["+key+"]", key
	return ReplyRequest{Thread: th, Turn: len(posts) - 1}
}

const sheet = `<style>.solution { display: none }</style><h2 id="walks">Walks</h2>
<div class="exercise" id="exr-ruin"><b>Exercise 1.</b> Find the chance of ruin. <a href="#sol-ruin">Answer</a>, and see <a href="#eq-odds">(4)</a>.
<div class="solution" id="sol-ruin"><b>Solution.</b> The chance of ruin is FIRST. <p><b>Step 1.</b> By INNER.</p>
<p id="eq-odds" class="math display">\[ q = \text{ODDS} \tag{4} \]</p></div></div>
<div class="exercise" id="exr-time"><b>Exercise 2.</b> Find the time of ruin.</div>
<div class="solution" id="sol-time"><b>Solution.</b> The time of ruin is SECOND.</div>
<div class="example" id="ex-coin"><b>Example 3.</b> A fair coin.</div>
<div class="solution" id="sol-coin"><b>Solution.</b> It is WORKED.</div>`

func TestASolutionIsSentOnlyInAThreadAboutIt(t *testing.T) {
	p := newProject(t)
	p.Write("site/sheet.html", cgtest.Page(sheet))
	question := "ada: A hint for the chance and time of ruin? See " + p.cfg.Site.URL + "sheet.html#sol-time and `w/sol-ruin`."
	for key, want := range map[string]string{
		"w/exr-ruin": "", "w/sheet/walks": "", "w/ex-coin": "", "w/sol-ruin": "FIRST INNER ODDS", "w/sheet/step-1": "FIRST INNER ODDS", "w/sol-time": "SECOND",
	} {
		// The question names both solutions, and the model asks for them too.
		p.model.Queue(wants("w/sol-ruin", "w/sol-time", "sheet.html", "chance of ruin", "Step 1"), claudetest.Reply("So."))
		_, err := p.composer().Reply(t.Context(), at(key, question))
		cgtest.Must(t, err)
		calls := p.model.Calls()
		for _, word := range strings.Fields("FIRST INNER ODDS SECOND") {
			if sent := strings.Contains(calls[len(calls)-1].Prompt, word); sent != strings.Contains(want, word) {
				t.Errorf("in a thread on %s, %s is sent: %v", key, word, sent)
			}
		}
	}
	cgtest.Contains(t, p.prompt(at("w/exr-time", question)), withheldSolution)
	cgtest.Contains(t, p.prompt(at("w/ex-coin", question)), "WORKED")
}

func TestFiguresAreThoseNearTheQuoteAndNoneOfASolution(t *testing.T) {
	p := newProject(t)
	for _, name := range []string{"a", "b", "c", "d e", "task", "answer"} {
		p.Write("site/"+name+".png", string(claudetest.PNG(2, 2)))
	}
	filler := strings.Repeat("<p>And so on.</p>", 20)
	p.Write("site/plots.html", cgtest.Page(`<h2 id="plots">Plots</h2><img src="a.png"><img src="b.png">`+filler+
		`<img src="c.png"><p>The curve bends twice.</p><img src="d%20e.png">
<div class="exercise" id="exr-draw">Complete <img src="task.png"> <div class="solution">So: <img src="answer.png"></div></div>`))
	for _, c := range []struct{ key, quote, want string }{
		{"w/plots/plots", "", "a.png b.png"},
		{"w/plots/plots", "curve bends", "c.png d e.png"},
		{"w/exr-draw", "", "task.png"},
	} {
		req := at(c.key, "ada: Why?")
		req.Thread.Quote = c.quote
		var sent []string
		for _, figure := range regexp.MustCompile(`the figure (.*png)`).FindAllStringSubmatch(p.prompt(req), -1) {
			sent = append(sent, figure[1])
		}
		if got := strings.Join(sent, " "); got != c.want {
			t.Errorf("%s at %q: got %s, want %s", c.key, c.quote, got, c.want)
		}
	}
}

func TestEachTextIsSentOnce(t *testing.T) {
	p := newProject(t)
	p.Write("site/trees.html", cgtest.Page(`<p>OPENING on trees.</p><h2 id="leaves">Leaves</h2><p>PROSE on trees and leaves.</p>
<div class="definition" id="def-leaf"><b>Definition 1.</b> A <em>leaf</em> is DEFINED.</div>
<div class="lemma" id="lem-leaf"><b>Lemma 2.</b> Trees have a <a href="#def-leaf">leaf</a>, as STATED.
<div class="proof" id="why"><p><b>Step 1.</b> WALK to a leaf.</p><p><b>Step 2.</b> STOP there.</p></div></div>`))
	for _, key := range []string{"w/trees/leaves", "w/lem-leaf", "w/why", "w/trees/step-2"} {
		prompt := p.prompt(at(key, "ada: Why do trees have a leaf, as Lemma 2 and Definition 1 say?"))
		for _, word := range strings.Fields("OPENING PROSE DEFINED STATED WALK STOP") {
			if n := strings.Count(prompt, word); n != 1 {
				t.Errorf("the prompt for %s has %s %d times:\n%s", key, word, n, prompt)
			}
		}
	}
}

func TestALongSectionIsCutAroundTheQuote(t *testing.T) {
	p := newProject(t)
	filler := strings.Repeat("<p>Every orbit is a set, and so it goes on.</p>", 4_000)
	p.Write("site/long.html", cgtest.Page(`<h2 id="orbits">Orbits</h2><p>FARAWAY</p>`+filler+`<p>BEFORE</p><p>Every <em>nilpotent</em> orbit has even dimension.</p><p>AFTER</p>`+filler))
	req := at("w/long/orbits", "ada: Why?")
	req.Thread.Quote = "Every nilpotent orbit has\neven dimension"
	prompt := p.prompt(req)
	_, block, _ := strings.Cut(prompt, "<block-")
	block, _, _ = strings.Cut(block, "</block-")
	cgtest.Contains(t, block, "BEFORE", "AFTER")
	cgtest.Lacks(t, block, "FARAWAY")
}

// A smallModel first claims more room than it has, as a server does whose tokens are only estimated.
type smallModel struct {
	model.Model
	claimed, real int
}

func (m *smallModel) Room(context.Context) (int, error) { return m.claimed, nil }

func (m *smallModel) Ask(ctx context.Context, req model.Request, answer any) error {
	if req.Size() > m.real {
		m.claimed = m.real
		return model.ErrTooLong
	}
	return m.Model.Ask(ctx, req, answer)
}

func TestAPromptIsFittedToASmallContext(t *testing.T) {
	p := newBook(t)
	p.Edit("site/9.html", "</body>", strings.Repeat("<p>More of the page, at length.</p>", 3_000)+"</body>")
	req := asks("ada: "+strings.Repeat("Well. ", 5_000), "ada: QUESTION about Lemma 2.4?")
	for _, room := range []int{14_000, 20_000, 60_000} {
		composer := p.composer()
		composer.model = &smallModel{composer.model, 4 * room, room}
		p.model.Queue(wants("9.html"), claudetest.Reply("So."))
		got, err := composer.Reply(t.Context(), req)
		if got != (Result{Text: "So.", Calls: 2}) {
			t.Fatalf("in %d bytes: %+v, %v", room, got, err)
		}
		calls := p.model.Calls()
		cgtest.Contains(t, calls[len(calls)-2].Prompt, "QUESTION", "For a lazy chain", "SPLIT", "MEAN")
	}

	composer := p.composer()
	composer.model = &smallModel{composer.model, 5_000, 5_000}
	_, err := composer.Reply(t.Context(), req)
	if _, paused := errors.AsType[*model.Pause](err); !paused {
		t.Errorf("with no room for the question: %v", err)
	}
}
