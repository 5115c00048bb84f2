package desk_test

import (
	"bytes"
	"fmt"
	"image"
	"image/png"
	"net/url"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/dev/browsertest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/claudetest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/githubtest"
)

// TestTheDeskForgives goes through the slips of a hurried author, at one desk. The steps build on each other.
func TestTheDeskForgives(t *testing.T) {
	t.Parallel()
	p := newProject(t, "shadow")
	p.Write("site/spherical/more.html", cgtest.Page(`<div class="theorem" id="late"><b>Theorem 25.1.</b> Every tree has a leaf.</div>
		<div class="theorem" id="early"><b>Theorem 5.1.</b> No cycle has a leaf.</div>`))
	for i := range 5 {
		p.CG("note", "add", thick, "--text", fmt.Sprintf("**Note** $a_%d$", i+1))
	}
	p.CG("site", "deploy")
	p.Edit(spans, "of unit vectors is <em>", "of nonzero vectors is <em>")
	p.CG("site", "deploy")

	var screenshot bytes.Buffer
	cgtest.Must(t, png.Encode(&screenshot, image.NewGray(image.Rect(0, 0, 40, 30))))
	p.ask("ann", "Is it étale?", "See "+`<img width="40" alt="Image" src="`+p.hub.Attach(screenshot.Bytes())+`" />`)
	p.model.Queue(claudetest.Reply("A draft."))
	p.poll()
	p.Edit("cg.toml", `"shadow"`, `"mirror"`)
	p.ask("ann", "", "## By **Zorn’s** lemma\n\n- is [this](https://example.org) $x^2$?")
	p.ask("ann", "As in #1", "Why?")
	for _, login := range []string{"bob", "cat"} {
		p.hub.Open(login, "[spherical/def-span] Empty sums", "Are they allowed?")
	}
	p.poll()
	s := p.openDesk()

	for _, step := range []struct {
		name string
		run  func(*project, *deskTab)
	}{
		{"a second press settles nothing", secondPress},
		{"undo", undoing},
		{"a note is moved by name", moveByName},
		{"a note is kept while GitHub hangs", keepWhileGitHubHangs},
		{"deploy names what it changes", deployNames},
		{"search", search},
		{"rows and pictures", rowsAndPictures},
		{"typed words are not dropped unasked", typedWords},
		{"reopen, reply and then publish", replyThenPublish},
		{"one reply for several", oneForSeveral},
	} {
		t.Log(step.name)
		step.run(p, s)
		if t.Failed() {
			return
		}
	}
}

func (s *deskTab) wantRows(want int) {
	s.t.Helper()
	s.reload()
	if got := s.Texts(".row"); len(got) != want {
		s.t.Errorf("the list has %d rows, want %d: %q", len(got), want, got)
	}
}

// twice does what a script does, and does it again as soon as the next thing is on the screen, which is the worst moment.
func (s *deskTab) twice(script string) {
	s.t.Helper()
	s.ready()
	s.Run(`const toast = document.querySelector("#toast"), act = () => {` + script + `};
		toast.replaceChildren();
		new MutationObserver((_, observer) => {
			observer.disconnect();
			queueMicrotask(act);
		}).observe(toast, {childList: true});
		act();
		act()`)
	s.outcome()
}

const pressY = `document.body.dispatchEvent(new KeyboardEvent("keydown", {key: "y", bubbles: true}))`

func click(selector string) string {
	return fmt.Sprintf("document.querySelector(%q)?.click()", selector)
}

func secondPress(p *project, s *deskTab) {
	s.visit(notesOfTheEdit)
	s.twice(pressY)
	s.twice(click(`[formaction="do/keep"]`))
	s.twice(click(`[formaction="do/remove"]`))
	s.wantRows(2)

	s.visit("waiting?thread=4")
	s.twice(click("#close button"))
	if !p.hub.Issue(4).Closed || p.hub.Issue(5).Closed {
		s.t.Errorf("the threads are %+v", p.hub.Issues())
	}
}

func undoing(p *project, s *deskTab) {
	s.visit("notes")
	s.key("z")
	s.awaitText("#toast", "Undone: The note on Definition 2 (Thick set) is removed")
	for range 2 {
		s.key("z")
		s.awaitText("#toast", "is kept")
	}
	s.await(".diff ins")
	s.wantRows(5)
	if len(s.Texts("#undo")) > 0 || strings.Contains(p.CG("status").Stdout, "deploy is due") {
		s.t.Errorf("something is left of what was undone:\n%s", p.CG("status").Stdout)
	}
}

func moveByName(_ *project, s *deskTab) {
	s.press("m")
	s.fill("[name=find]", "Theorem 5.1")
	s.press("\r") // before the choices have followed
	s.await("[value='spherical/early']:focus")
	s.key("\r")
	s.awaitText("#toast", "moved to Theorem 5.1")
}

func keepWhileGitHubHangs(p *project, s *deskTab) {
	asked, over := make(chan struct{}), make(chan struct{})
	hang := sync.OnceFunc(func() { close(asked) })
	p.hub.Intercept(func(githubtest.Request) *githubtest.Fault { hang(); <-over; return nil })
	defer close(over)
	s.press("g")
	<-asked
	s.key("y")
	s.awaitText("#toast", "is kept")
}

func deployNames(p *project, s *deskTab) {
	s.visit("deploy")
	cgtest.Contains(s.t, strings.Join(s.Texts(".outgoing"), "\n"), "Moved", "Theorem 5.1", "No longer marked", "Definition 2")
	p.CG("note", "add", "spherical/late", "--text", "From the *terminal*.")
	s.Run(`document.dispatchEvent(new Event("visibilitychange"))`)
	s.awaitText(".outgoing li", "Theorem 25.1 From the terminal.")
	s.do("#deploy .primary")
	if left := s.Texts(".outgoing, #undo"); len(left) > 0 {
		s.t.Errorf("after the deploy there is still %q", left)
	}
}

func search(_ *project, s *deskTab) {
	for words, want := range map[string]string{"etale": "thread-1", "zorn's": "thread-2", "#1": "thread-1 thread-3"} {
		s.visit("threads?q=" + url.QueryEscape(words))
		if got := browsertest.Eval[string](s.Tab, `[...document.querySelectorAll(".row")].map(row => row.dataset.of).join(" ")`); got != want {
			s.t.Errorf("%q finds %q, want %q", words, got, want)
		}
	}
}

func rowsAndPictures(p *project, s *deskTab) {
	s.visit("waiting?thread=1")
	s.Wait(`document.querySelector(".screenshot img")?.naturalWidth == 40`)
	cgtest.Contains(s.t, s.Texts("#rows")[0], "By Zorn’s lemma is this", "See [image]")
	cgtest.Lacks(s.t, s.Texts("#rows")[0], "<img", "**", "](")

	s.visit("stuck")
	cgtest.Contains(s.t, s.Texts("#blocks li")[0], "Definition 1", "2 readers")
	p.CG("report")
	for _, text := range []string{p.Read("local/report.html"), p.CG("status", "--all").Stdout} {
		cgtest.Contains(s.t, text, "By Zorn’s lemma is this x²?")
		cgtest.Lacks(s.t, text, "**", "$a_")
	}
}

func typedWords(p *project, s *deskTab) {
	s.visit("waiting?thread=1")
	s.fill("form.draft textarea", "My own wording.")
	cgtest.Contains(s.t, s.try(`[formaction="do/discard-draft"]`), "would be lost")
	s.do("[name=agreed]")
	if left := s.Texts("form.draft, .unsent"); len(left) > 0 {
		s.t.Errorf("the draft has left %q", left)
	}
	s.do("#toast .undo")
	s.awaitText("form.draft .prose", "My own wording.")
	cgtest.Contains(s.t, s.try(`[formaction="do/discard-draft"]`), "would be lost")

	s.fill("#reply textarea", "Half a reply.")
	cgtest.Contains(s.t, s.try("#close button"), "would be lost")
	if p.hub.Issue(1).Closed {
		s.t.Fatal("the thread was closed unasked")
	}
	s.do("[name=agreed]")
	s.visit("threads?thread=1")
	if !p.hub.Issue(1).Closed || s.value("#reply textarea") != "" {
		s.t.Errorf("the thread is %+v, and the reply %q", p.hub.Issue(1), s.value("#reply textarea"))
	}
}

func replyThenPublish(p *project, s *deskTab) {
	s.key("oo")
	if p.hub.Issue(1).Closed {
		s.t.Fatal("the thread is still closed")
	}
	s.press("n")
	s.fill(".compose form:not(#reply) textarea", "It is étale.")
	s.Click(".compose nav a")
	s.fill("#reply textarea", "I will add a note.")
	s.do("#reply .primary")
	s.press("n")
	s.await(".compose .public")
	s.do(".compose .primary")
	if !slices.ContainsFunc(p.published()[thick], func(n note) bool { return n.Text == "It is étale." }) {
		s.t.Errorf("the branch has %+v", p.published())
	}
}

func oneForSeveral(p *project, s *deskTab) {
	late := p.hub.Open("dan", "["+thick+"] Me too", "Why indeed?")
	p.poll()
	s.visit("waiting?thread=2")
	if got := s.Texts(".shared, .row .who"); !slices.Equal(got, []string{"3 on Definition 2 (Thick set)", "ann", "ann", "dan", "cat"}) {
		s.t.Errorf("the list is %q", got)
	}
	s.fill("#reply textarea", "One answer.")
	s.Click(fmt.Sprintf("[name=also][value='%d']", late))
	p.hub.Comment(late, "dan", "And one more thing.")
	cgtest.Contains(s.t, s.try(`[formaction="do/reply-and-close"]`), "moved on")
	s.awaitText(".others", "one more thing")
	s.do(`[formaction="do/reply-and-close"]`)
	for number, want := range map[int]int{2: 1, 3: 0, late: 1} {
		issue := p.hub.Issue(number)
		replies := slices.DeleteFunc(issue.Comments, func(c githubtest.Comment) bool { return c.Body != "One answer." })
		if len(replies) != want || issue.Closed != (want == 1) {
			s.t.Errorf("#%d has %d replies: %+v", number, len(replies), issue)
		}
	}
}
