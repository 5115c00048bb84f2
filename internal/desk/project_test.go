package desk_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/storage"

	"github.com/cwlin4916/collaborative-generation/assets"
	"github.com/cwlin4916/collaborative-generation/internal/dev/browsertest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/claudetest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/githubtest"
)

const (
	author = githubtest.Owner
	thick  = "spherical/def-thick"
	spans  = "site/spherical/spans.html"

	// hostile tries to leave each place where a text is put.
	hostile = `</textarea></bdi>"'><img src=x onerror=alert(1)><script>alert(2)</script> {{.}} [a](javascript:alert(3)) ![b](https://evil.test/b.png) $\href{javascript:alert(4)}{c}$`
)

func TestMain(m *testing.M) { browsertest.Main(m) }

// A project is the example site with a real git remote, a GitHub and a model.
type project struct {
	*cgtest.Folder
	hub   *githubtest.Server
	model *claudetest.StandIn
}

// example is a project that has been deployed, without its settings.
var example cgtest.Template

func newProject(t testing.TB, mode string) *project {
	t.Helper()
	p := configured(t, mode)
	example.CopyTo(p.Folder, func() *cgtest.Folder {
		first := configured(t, mode)
		first.Copy(filepath.Join(cgtest.Root(), "testdata", "site"), "site")
		first.Git("init", "--quiet", "--bare", "--template=", "public.git")
		first.CG("site", "deploy")
		first.Remove("cg.toml")
		return first.Folder
	})
	return p
}

// configured returns a project that has only its settings.
func configured(t testing.TB, mode string) *project {
	p := &project{Folder: cgtest.NewFolder(t), hub: githubtest.New(t), model: claudetest.New(t)}
	p.Env = append(p.Env, "GH_TOKEN="+githubtest.Token)
	p.Write("cg.toml", fmt.Sprintf(`
site = {root = "site", url = "https://example.github.io/proofs/"}
workspace = [{name = "spherical", dir = "spherical"}]
comments = {repo = %q, api_url = %q}
public = {url = "https://example.github.io/collaborative-generation/", git = "public.git"}
bot = {mode = %q, since = 2026-01-01T00:00:00Z, claude = %q}
`, githubtest.Repo, p.hub.URL, mode, p.model.Path))
	return p
}

func (p *project) ask(login, subject, text string) int {
	return p.hub.Open(login, "["+thick+"] "+subject, text)
}

// poll lets enough time pass for a reply to be due, and polls.
func (p *project) poll() {
	p.T.Helper()
	p.hub.Advance(time.Hour)
	p.CG("bot", "poll")
}

// holdNote has ann ask for a note in a thread that the bot has flagged.
func (p *project) holdNote(number int, text string) {
	p.T.Helper()
	p.model.Queue(claudetest.Reply("The author will look.", "needs-maintainer"), claudetest.Note(text))
	p.poll()
	p.hub.Comment(number, "ann", "/publish")
	p.poll()
}

// duringAPoll runs f while a poll holds the lock, and returns when that poll has ended.
func (p *project) duringAPoll(f func()) {
	p.T.Helper()
	started, proceed := make(chan struct{}), make(chan struct{})
	hold := sync.OnceFunc(func() { close(started); <-proceed })
	p.hub.Intercept(func(githubtest.Request) *githubtest.Fault { hold(); return nil })
	poll := p.Command("bot", "poll")
	cgtest.Must(p.T, poll.Start())
	defer func() {
		close(proceed)
		cgtest.Must(p.T, poll.Wait())
	}()
	<-started
	f()
}

// failPush makes the next push fail, before or after the branch has moved.
func (p *project) failPush(after bool) {
	if after {
		p.Write("public.git/hooks/reference-transaction", "#!/bin/sh\n[ \"$1\" = committed ] || exit 0\nrm \"$0\"\nkill -9 $PPID\n")
	} else {
		p.Write("public.git/hooks/pre-receive", "#!/bin/sh\nrm \"$0\"\nexit 1\n")
	}
}

// comments counts those of the first thread's comments that have a text in them.
func (p *project) comments(text string) (count int) {
	for _, c := range p.hub.Issue(1).Comments {
		if strings.Contains(c.Body, text) {
			count++
		}
	}
	return count
}

type note struct{ Kind, By, Question, Text, Stale string }

// published returns the notes on the public branch, by key.
func (p *project) published() (all map[string][]note) {
	p.T.Helper()
	cgtest.Must(p.T, json.Unmarshal([]byte(p.Git("-C", "public.git", "show", "gh-pages:notes.json")), &all))
	return all
}

// serve runs cg desk until the test ends or stop is called, and returns its address.
func (p *project) serve(flags ...string) (address string, stop func()) {
	p.T.Helper()
	if flags == nil {
		flags = []string{"--no-open", "--addr", "127.0.0.1:0"}
	}
	cmd := p.Command(append([]string{"desk"}, flags...)...)
	out, err := cmd.StdoutPipe()
	cgtest.Must(p.T, err)
	cgtest.Must(p.T, cmd.Start())
	stop = sync.OnceFunc(func() {
		_ = cmd.Process.Signal(os.Interrupt)
		if err := cmd.Wait(); err != nil {
			p.T.Errorf("cg desk: %v", err)
		}
	})
	p.T.Cleanup(stop)
	line, err := bufio.NewReader(out).ReadString('\n')
	cgtest.Must(p.T, err)
	return strings.TrimSpace(line), stop
}

// A deskTab is a browser's tab on a running desk. The test fails on any request that leaves the machine but
// KaTeX's, and on any message to the console but that of a refused action.
type deskTab struct {
	*browsertest.Tab
	t       testing.TB
	address string
	stop    func()
}

func (p *project) openDesk() *deskTab {
	p.T.Helper()
	s := &deskTab{t: p.T}
	s.address, s.stop = p.serve()
	s.Tab = browsertest.Start(p.T).Tab(p.T)
	// An earlier test's desk may have had this port, and left what was typed at it.
	browsertest.Call(s.Tab, storage.ClearDataForOrigin, storage.ClearDataForOriginParams{Origin: "http://" + s.host(), StorageTypes: "local_storage"})
	s.Mount(assets.KaTeX("").Address(), cgtest.NodeModule(p.T, "desk", "katex", "dist"))
	s.Tolerate(`status of (409|422|503) .*/do/`)
	s.Resize(1400, 900)
	p.T.Cleanup(func() {
		if p.T.Failed() {
			p.T.Log("The desk shows:", browsertest.Eval[string](s.Tab, `location.search + "\n" + document.querySelector("#pane")?.innerText`))
		}
	})
	return s
}

func (s *deskTab) visit(page string) { s.t.Helper(); s.Open(s.address + page) }

func (s *deskTab) host() string {
	u, err := url.Parse(s.address)
	cgtest.Must(s.t, err)
	return u.Host
}

func (s *deskTab) reload() { s.t.Helper(); s.Open(browsertest.Eval[string](s.Tab, "location.href")) }

// ready waits until the page that was asked for has come, and ends the pause that follows a decision.
func (s *deskTab) ready() {
	s.t.Helper()
	s.await("#pane:not([aria-busy])")
	s.Run(`document.documentElement.classList.remove("resting")`)
}

// press presses keys, once the desk is ready for them.
func (s *deskTab) press(keys string) {
	s.t.Helper()
	s.ready()
	for _, key := range keys { // one event with its text, so that a page can keep a key from being typed
		down := input.DispatchKeyEventParams{Type: "keyDown", Key: string(key), Text: string(key)}
		if key == '\r' {
			down.Key, down.WindowsVirtualKeyCode = "Enter", 13
		}
		browsertest.Call(s.Tab, input.DispatchKeyEvent, down)
	}
}

func (s *deskTab) await(selector string) {
	s.t.Helper()
	s.Wait(`document.querySelector($0)`, selector)
}

// awaitText waits for an element that has a text in it.
func (s *deskTab) awaitText(selector, text string) {
	s.t.Helper()
	s.Wait(`[...document.querySelectorAll($0)].some(e => e.textContent.includes($1))`, selector, text)
}

// fill types over what a field holds, and waits for the previews to follow.
func (s *deskTab) fill(selector, text string) {
	s.t.Helper()
	s.await(selector)
	s.Run(`const field = document.querySelector($0); if (field.hidden) field.form.querySelector(".edit").click(); field.focus(); field.select()`, selector)
	browsertest.Call(s.Tab, input.InsertText, input.InsertTextParams{Text: text})
}

func (s *deskTab) value(selector string) string {
	s.t.Helper()
	return browsertest.Eval[string](s.Tab, `document.querySelector($0).value`, selector)
}

// start presses a button from the keyboard, which no preview can push out from under it.
func (s *deskTab) start(button string) {
	s.t.Helper()
	s.Run(`for (const box of document.querySelectorAll("#toast > *")) box.className = "hint"; document.querySelector($0).focus()`, button)
	s.press("\r")
}

// follow presses a link from the keyboard, since formulas that are being typeset move it.
func (s *deskTab) follow(link string) {
	s.t.Helper()
	s.await(link)
	s.start(link)
}

// outcome waits for an action's end, and returns what the page says of a failure, or "".
func (s *deskTab) outcome() string {
	s.t.Helper()
	s.Wait(`document.querySelector(".failure, #toast div:not(.hint)") && !document.querySelector("[aria-busy=true]:not(.pull)")`)
	return strings.Join(s.Texts(".failure, #toast .bad"), "")
}

func (s *deskTab) try(button string) string { s.t.Helper(); s.start(button); return s.outcome() }

func (s *deskTab) do(button string) {
	s.t.Helper()
	if failure := s.try(button); failure != "" {
		s.t.Fatalf("%s: %s", button, failure)
	}
}

// wantHarmless checks that no text has become markup.
func (s *deskTab) wantHarmless() {
	s.t.Helper()
	if found := s.Texts(`body :is(img, script, iframe, [onerror], [href^="javascript"])`); len(found) > 0 {
		s.t.Errorf("%d elements come from somebody's text", len(found))
	}
}
