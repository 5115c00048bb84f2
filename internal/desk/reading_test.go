package desk_test

import (
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/cwlin4916/collaborative-generation/assets"
	"github.com/cwlin4916/collaborative-generation/internal/dev/bench/targets"
	"github.com/cwlin4916/collaborative-generation/internal/dev/browsertest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/claudetest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/githubtest"
)

// morning has one thread of each kind that waits, and one that does not.
func morning(t *testing.T) *project {
	t.Parallel()
	p := newProject(t, "publish")
	p.holdNote(p.ask("ann", "Held", "Is this a slip?"), "A held note.")
	p.Edit("cg.toml", `"publish"`, `"shadow"`)
	p.ask("cat", "Drafted", "Why?")
	p.model.Queue(claudetest.Reply("A draft."))
	p.poll()
	p.Edit("cg.toml", `"shadow"`, `"mirror"`)
	old := p.hub.Open("dan", "[spherical/lem-normal.proof] An old subject", "An old question.")
	p.hub.Comment(old, author, "An old answer.")
	p.hub.Comment(old, "bob", "And if $x^2 = 0$?")
	p.hub.Label(p.ask("eve", hostile, hostile+"\n\n"+strings.Repeat("W", 500)+` $\rule{900em}{900em}\kern-900em x$`), "needs-maintainer")
	p.hub.Close(p.ask("fay", "Settled", "Never mind."))
	p.Write("local/readers/bob.md", "Knows rings. "+hostile)
	p.poll()
	return p
}

func TestWhatWaitsComesFirst(t *testing.T) {
	p := morning(t)
	s := p.openDesk()
	s.visit("")
	want := []string{"Flagged for you", "eve", "Held notes", "ann", "Unanswered", "bob", "Drafts to send", "cat"}
	if diff := cmp.Diff(want, s.Texts("#rows :is(h3, .who)")); diff != "" {
		t.Error(diff)
	}
	cgtest.Contains(t, s.Texts(".remark")[0], "<script>alert(2)</script>")
	s.wantHarmless()

	s.await(".row .katex")
	s.Run(`window.formula = document.querySelector(".row .katex")`)
	s.press("j")
	s.press("j")
	s.awaitText("#pane h1", "An old subject")
	s.Wait(`formula.isConnected`) // or the list would flicker at each step
	cgtest.Lacks(t, s.Texts("#rows")[0], "An old subject", "/publish")
	cgtest.Contains(t, s.Texts("#rows")[0], "A held note.")
	s.await(".row[aria-current] .words .katex")
	s.await(".remark.waits .katex")
	s.await(".block .katex")
	cgtest.Contains(t, strings.Join(s.Texts(".remark.waits"), ""), "bob", "And if")
	cgtest.Contains(t, s.Texts("#pane aside")[0], "Take an orthonormal basis", "Every proper subspace", "Knows rings.")
	s.wantHarmless()

	s.press("r")
	s.await("#reply textarea:focus")
	s.press("c") // which is typed, and closes nothing
	p.hub.Comment(3, "bob", "News from bob.")
	p.poll()
	s.await(".news")
	s.Click(".news")
	s.awaitText(".fresh", "News from bob.")
	if got := s.value("#reply textarea"); got != "c" || p.hub.Issue(3).Closed {
		t.Errorf("the reply holds %q", got)
	}

	s.fill("[name=q]", "NEVER mind")
	s.press("\r")
	s.awaitText("#pane h1", "Settled")
}

func TestALostScriptLineIsSaidOnTheFirstScreen(t *testing.T) {
	t.Parallel()
	p := newProject(t, "mirror")
	p.poll()
	p.Edit(spans, "comments.js", "other.js")
	s := p.openDesk()
	s.visit("")
	cgtest.Contains(t, strings.Join(s.Texts(".alert"), ""), "lost the script line", "spherical/spans.html", "cg site build")
}

func TestAFailedBuildAndAPauseAreSaidOnTheFirstScreen(t *testing.T) {
	t.Parallel()
	const repo = "example/notes"
	p := newProject(t, "live")
	p.Git("config", "--global", "url."+p.Path("public.git")+".insteadOf", "https://github.com/"+repo+".git")
	p.Edit("cg.toml", `"public.git"`, `"https://github.com/`+repo+`.git"`)
	p.CG("site", "deploy")
	head := p.Git("-C", "public.git", "rev-parse", "gh-pages")
	p.hub.Configure(githubtest.Setup{PublicRepo: repo, PagesBranch: "gh-pages", FailsBuilds: 100, Head: func() string { return head }})
	p.ask("ann", "Why?", "?")
	p.model.Handle(func(claudetest.Call) claudetest.Answer { return claudetest.NotLoggedIn })
	for range 2 {
		p.hub.Advance(time.Hour)
		p.Try("bot", "poll")
	}
	s := p.openDesk()
	s.visit("")
	for _, shown := range []string{strings.Join(s.Texts(".alert"), "\n"), p.CG("status").Stdout} {
		cgtest.Contains(t, shown, "Page build failed", "The bot is paused", "logged in")
		if strings.Count(shown, "Readers do not see") != 1 || strings.Count(shown, "claude auth login") != 1 {
			t.Errorf("they are not told once each:\n%s", shown)
		}
	}
}

func TestEveryViewIsAccessible(t *testing.T) {
	p := morning(t)
	staleNote(p)
	axe, err := os.ReadFile(cgtest.NodeModule(t, "desk", "axe-core", "axe.min.js"))
	cgtest.Must(t, err)
	s := p.openDesk()
	s.Prepare(string(axe))
	for _, theme := range []string{"light", "dark"} {
		s.Media("screen", theme)
		for _, page := range []string{"waiting?thread=1", "threads?thread=2&write=note", "stale", notesOfTheEdit + "&write=block", "notes?note=new", "deploy", "stuck"} {
			s.visit(page)
			for _, fault := range browsertest.Eval[[]string](s.Tab, `axe.run({preload: false, runOnly: ["wcag2a", "wcag2aa"]}).then(r => r.violations.flatMap(v => v.nodes.map(n => v.id + " " + n.target)))`) {
				t.Errorf("%s, %s: %s", page, theme, fault)
			}
		}
	}
}

func TestOfflineEverythingShows(t *testing.T) {
	p := morning(t)
	p.Remove("local/polls.json") // so that the desk asks GitHub as it opens
	p.Remove("public.git")
	p.hub.Intercept(func(githubtest.Request) *githubtest.Fault { return &githubtest.Fault{} })
	s := p.openDesk()
	s.Handle(assets.KaTeX("").Address(), http.NotFoundHandler())
	s.Tolerate("katex")
	s.visit("waiting?thread=3")
	s.awaitText("#toast", "as they were last fetched")
	cgtest.Contains(t, s.Texts("#pane")[0], "x^2 = 0", "Take an orthonormal basis", "Knows rings.")
	s.visit("waiting?thread=2")
	s.do(`[formaction="do/discard-draft"]`)

	p.Remove("site")
	for page, want := range map[string]string{
		"waiting?thread=3": "cannot be read", "threads?thread=9": "not here", "stale": "does not exist", "notes?note=x": "not here", "deploy": "does not exist", "stuck": thick,
	} {
		s.visit(page)
		cgtest.Contains(t, s.Texts("#desk")[0], want)
		cgtest.Lacks(t, s.Texts("#desk")[0], "is gone")
	}
}

func TestEachPictureLeadsToItsThreadsAndItsBlock(t *testing.T) {
	p := morning(t)
	s := p.openDesk()
	for link, want := range map[string]int{
		"#blocks .tally": 4, "#pages rect.heat2": 4, "#pages .number": 5, "#weeks a[href]": 5, "#answers a": 1, "#graph .centre": 4,
	} {
		s.visit("stuck")
		s.Click(link)
		s.await("#pane .block h2 a")
		if got := len(s.Texts(".row")); got != want {
			t.Errorf("%s leads to %d threads, want %d", link, got, want)
		}
	}
	s.visit("threads?block=spherical/def-span")
	cgtest.Contains(t, s.Texts("#pane")[0], "No thread on this block", "all finite sums")
}

func TestOnAPhoneOneColumnShowsAndFits(t *testing.T) {
	s := morning(t).openDesk()
	s.Phone()
	columns := func() []string {
		return browsertest.Eval[[]string](s.Tab, `[...document.querySelectorAll("#list, #pane")].filter(e => e.offsetWidth).map(e => e.id + " " + e.scrollWidth)`)
	}
	for page, want := range map[string]string{"": "list", "waiting?thread=4": "pane", "waiting?thread=1&write=note": "pane", "stale": "list", "stuck": "pane", "deploy": "pane"} {
		s.visit(page)
		if !slices.Equal(columns(), []string{want + " 390"}) {
			t.Errorf("%q shows %q", page, columns())
		}
	}
	s.visit("")
	s.Tap(".row")
	s.await(".chosen .back")
	s.Tap(".back")
	s.await("#desk:not(.chosen)")
}

func TestALongListComesInStretches(t *testing.T) {
	t.Parallel()
	p := newProject(t, "mirror")
	s := p.openDesk()
	for i := range 51 {
		p.hub.Open("ann", fmt.Sprint("Question ", i+1), "?")
		p.hub.Advance(time.Minute)
	}
	s.visit("") // it asks GitHub by itself, since no poll has run
	s.awaitText(".stretch", "1–50 of 51")
	s.visit("waiting?thread=50")
	s.press("j")
	s.awaitText("#pane h1", "Question 51")
}

// BenchmarkFirstScreen times from starting cg desk to the first thread on the screen, typeset, with
// 5,000 threads of which 1,000 wait, and 25,000 comments of 600 bytes. The browser is running.
func BenchmarkFirstScreen(b *testing.B) {
	p := newProject(b, "mirror")
	text := strings.Repeat("Why is $x^2/2$ so? ", 32)
	for i := range 5000 {
		number, logins := p.ask(fmt.Sprint("reader", i%50), "A question", text), []string{"ann", "bob", "ann", author}
		if i%5 == 0 {
			slices.Reverse(logins)
		}
		p.hub.Label(number, thick)
		for _, login := range logins {
			p.hub.Comment(number, login, text)
		}
		p.hub.Advance(time.Minute)
	}
	p.poll()
	var times []time.Duration
	for b.Loop() {
		s := p.openDesk()
		s.stop()
		start := time.Now()
		s.address, s.stop = p.serve()
		s.visit("")
		s.await(".remark.waits .katex")
		times = append(times, time.Since(start))
		s.Close()
		s.stop()
	}
	slices.Sort(times)
	b.ReportMetric(0, "ns/op") // which would count opening the tab
	b.ReportMetric(float64(times[len(times)/2].Milliseconds()), "ms-to-first-screen")
	targets.Log(b, "ms to the first screen", float64(times[len(times)/2].Milliseconds()), 1000)
}
