package site_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/notes"
)

const (
	// draw.js knows paragraphs, bold and links.
	drawScript = `const draw = text => doc.innerHTML = text.split("\n\n").map(p => "<p>" +
		p.replace(/\*\*(.*?)\*\*/g, "<b>$1</b>").replace(/\[(.*?)\]\((.*?)\)/g, '<a href="$2">$1</a>') + "</p>").join("")`
	hullText = "**Definition.** The hull of a set is the smallest convex set around it."
	hullKey  = "w/hull/definition-1"
)

func drawnPage(static, script string) string {
	return cgtest.Page(static + `<div id="doc"></div><script src="draw.js"></script><script>` + script + `</script>`)
}

// newDrawnProject adds three pages that scripts draw: from fetched data, from a string, and beside static prose.
func newDrawnProject(t *testing.T) *project {
	p := newProject(t)
	p.site.Write("draw.js", drawScript)
	p.site.Write("hull.md", hullText)
	p.site.Write("hull.html", drawnPage("", `fetch("hull.md").then(r => r.text()).then(draw)`))
	p.site.Write("string.html", drawnPage("", `draw("**Theorem 1.** Corners suffice.\n\n**Proof.** Take the [hull](hull.html) of the corners.")`))
	p.site.Write("prose.html", drawnPage(strings.Repeat("<p>These notes are about convex sets in the plane.</p>", 60), `draw("**Lemma.** A square has 4 corners.")`))
	return p
}

// installBrowser puts Chromium on the PATH, behind a script that notes each start in the file starts.
func (p *project) installBrowser() {
	p.T.Helper()
	program, err := exec.LookPath("chromium")
	if err != nil {
		cgtest.Missing(p.T, "browser", "chromium on PATH")
	}
	p.top.Write("starts", "")
	p.top.Write("browser/chromium", fmt.Sprintf("#!/bin/sh\necho $$ >> '%s'\nPATH=/usr/bin:/bin exec '%s' \"$@\"\n", p.top.Path("starts"), program))
	for i, entry := range p.Env {
		if strings.HasPrefix(entry, "PATH=") {
			p.Env[i] += ":" + p.top.Path("browser")
		}
	}
}

func (p *project) wantStarts(want int) {
	p.T.Helper()
	if got := len(strings.Fields(p.top.Read("starts"))); got != want {
		p.T.Errorf("the browser has started %d times, want %d", got, want)
	}
}

func (p *project) setInWorkspace(line string) { p.Edit("cg.toml", `dir = "."`, "dir = \".\"\n"+line) }

func (p *project) render() {
	p.installBrowser()
	p.setInWorkspace("render = true")
}

// pinNotes puts a current note on each block.
func (p *project) pinNotes(keys ...string) {
	p.T.Helper()
	p.build()
	var list []notes.Note
	for i, key := range keys {
		list = append(list, note(i+1))
		list[i].Key = key
	}
	p.Write("gh-pages/notes.json", string(notes.Marshal(list)))
	for i := range keys {
		p.CG("note", "confirm", fmt.Sprint(i+1))
	}
	p.build()
}

// wantStates checks the notes' states, by issue.
func (p *project) wantStates(want ...pin.State) {
	p.T.Helper()
	list := p.notes()
	if len(list) != len(want) {
		p.T.Fatalf("there are %d notes, want %d", len(list), len(want))
	}
	for _, n := range list {
		if n.Stale != want[n.Issue-1] {
			p.T.Errorf("note %d on %s is %v, want %v: %s", n.Issue, n.Key, n.Stale, want[n.Issue-1], n.Why())
		}
	}
}

func TestInitTurnsDrawingOn(t *testing.T) {
	p := newDrawnProject(t)
	p.site.Write("stub.html", cgtest.Page(`<script>location.replace("a.html")</script>`))
	p.site.Write("quiet.html", cgtest.Page(`<p id="lem-static">Points are convex.</p><p class="later"></p><script src="quiet.js"></script>`))
	p.site.Write("quiet.js", `document.querySelector(".later").innerHTML = "<b>Remark.</b> So are lines."`)
	cgtest.Contains(t, p.init().Stderr, "3 pages seem to be drawn by script", "install Google Chrome")
	cgtest.Lacks(t, p.Read("cg.toml"), "render")

	p.installBrowser()
	r := p.init()
	cgtest.Contains(t, r.Stdout, "scripts draw 4 pages", "7 statements, 2 proofs and 0 steps")
	cgtest.Lacks(t, r.Stderr, "drawn by script")
	cgtest.Contains(t, p.Read("cg.toml"), "render = true")
	p.top.Write("starts", "")
	p.build()
	p.wantKeys("string.html", "my-site/string/page", "my-site/string/theorem-1", "my-site/string/theorem-1.proof")
	p.wantStarts(0)
}

func TestInitLeavesAStaticSiteStatic(t *testing.T) {
	p := newProject(t)
	p.installBrowser()
	const theme = `<footer><div id="licence"></div></footer><script src="https://counter.example/n.js"></script>` +
		`<script>document.getElementById("licence").innerHTML = "All rights reserved"</script>`
	for _, name := range []string{"one", "two", "three"} {
		p.site.Write(name+".html", cgtest.Page(`<main><p><b>Lemma.</b> There are `+name+`.</p></main>`+theme))
	}
	p.site.Write("empty.html", cgtest.Page(`<main></main>`+theme))
	cgtest.Lacks(t, p.init().Stdout, "scripts draw")
	cgtest.Lacks(t, p.Read("cg.toml"), "render = true", "render = [")
	cgtest.Lacks(t, p.CG("site", "build").Stderr, "drawn by script")
}

func TestAThemesBrokenScriptIsNoReasonToDraw(t *testing.T) {
	p := newProject(t)
	p.installBrowser()
	const theme = `<div id="tray"></div><script>undefinedWidget()</script>`
	for _, name := range []string{"one", "two", "three"} {
		p.site.Write(name+".html", cgtest.Page(`<p><b>Lemma.</b> There are `+name+`.</p><script>var hasFormulas</script>`+theme))
	}
	p.site.Write("licence.html", cgtest.Page(`<h1 id="licence">Licence</h1><p>Copy freely.</p>`+theme))
	cgtest.Lacks(t, p.init().Stdout, "scripts draw")
	p.CG("site", "build")
	cgtest.Contains(t, p.CG("site", "check").Stdout, "0 errors, 0 warnings")
}

func TestOnlyAChangeStartsTheBrowser(t *testing.T) {
	p := newDrawnProject(t)
	p.render()
	p.pinNotes(hullKey, "w/string/theorem-1.proof", "w/prose/lemma-1")
	p.site.Edit("a.html", "every", "each")
	p.site.Write("theme.css", "p {}")
	p.build()
	p.CG("site", "check", "--strict", "--generated")
	p.wantStarts(1)

	p.site.Edit("hull.md", "smallest", "largest")
	p.site.Edit("prose.html", "4 corners", "6 corners")
	p.build()
	p.wantStates(pin.Changed, pin.Upstream, pin.Changed)
	p.wantStarts(2)

	p.Remove("local") // as in CI, where the pages have the script line from the start
	p.CG("site", "check", "--strict", "--generated")
}

func TestImpactSeesTheDrawnPage(t *testing.T) {
	p := newDrawnProject(t)
	p.render()
	p.site.Write("many.html", cgtest.Page(strings.Repeat(`<p><b>Remark.</b> See the <a href="hull.html">hull</a>.</p>`, 60)))
	repo := p.publishSite()
	cgtest.Contains(t, p.CG("site", "impact").Stdout, "No block differs")
	p.wantStarts(1)

	p.site.Edit("hull.md", "smallest", "largest")
	p.site.Edit("prose.html", "4 corners", "6 corners")
	r := p.CG("site", "impact", "--all")
	cgtest.Contains(t, r.Stdout, hullKey, "smallest", "largest", "w/string/theorem-1.proof", "w/prose/lemma-1")
	cgtest.Lacks(t, r.Stdout+r.Stderr, "by script", ".html:0")

	p.Remove("local/cache")
	p.site.Edit("draw.js", "const", "throw new Error('broken'); const")
	r = p.Try("site", "impact", "--all")
	cgtest.Contains(t, r.Stdout+r.Stderr, "could not be drawn", "broken")
	cgtest.Lacks(t, r.Stdout, "Removed")

	push(repo)
	p.site.Write("draw.js", drawScript)
	r = p.Try("site", "impact", "--all")
	cgtest.Contains(t, r.Stderr, "in HEAD: the page could not be drawn")
	cgtest.Lacks(t, r.Stdout, "Added")
}

func TestThePublishedPagesAreDrawnFromWhatIsPublished(t *testing.T) {
	p := newDrawnProject(t)
	p.render()
	repo := p.publishSite()
	p.site.Edit("hull.md", "**Definition.**", "**Definition (secret).**")
	p.build()
	cgtest.Contains(t, p.deploy().Stderr, "your edits of these pages are not pushed yet, so this deploy leaves them out: hull.html")
	cgtest.Contains(t, p.onBranch("blocks/hull.html.json"), hullKey)
	cgtest.Contains(t, p.CG("site", "check", "--published", "--strict").Stdout, "10 blocks on 5 pages")
	prompt := p.CG("bot", "try", "w/string/theorem-1.proof", "Which hull?", "--show-prompt").Stdout
	cgtest.Contains(t, prompt, "Take the hull of the corners", "the smallest convex set")
	cgtest.Lacks(t, p.onBranch("blocks/hull.html.json"), "secret")

	p.site.Remove("hull.md")
	push(repo)
	cgtest.Contains(t, p.deploy().Stderr, "keeps its last good blocks")
	cgtest.Contains(t, p.onBranch("blocks/hull.html.json"), hullKey)
	cgtest.Lacks(t, p.onBranch("blocks/hull.html.json"), "secret")
}

func TestThePreviewFollowsAPagesData(t *testing.T) {
	p := newDrawnProject(t)
	p.render()
	index := p.serve() + "/_cg/blocks/hull.html.json"
	cgtest.Contains(t, get(t, index).body, hullKey)
	p.site.Edit("hull.md", "Definition.", "Definition 7.")
	await(t, "the new key", func() bool { return strings.Contains(get(t, index).body, "w/hull/definition-7") })
}

func TestANoteStaysCurrentWhenDrawingIsTurnedOn(t *testing.T) {
	p := newDrawnProject(t)
	p.site.Write("before.html", strings.Replace(drawnPage("", `draw("**Lemma.** Drawn first.")`), "</div>", "</div><p><b>Lemma.</b> Balls are round.</p>", 1))
	p.pinNotes("w/def-a", "w/before/lemma-1")

	p.render()
	for range 2 {
		p.build()
		p.wantStates(pin.Current, pin.Current)
	}
	cgtest.Contains(t, p.Read("gh-pages/notes.json"), `"w/before/lemma-2": [`)
	p.site.Edit("before.html", "are round", "are flat")
	p.build()
	p.wantStates(pin.Current, pin.Changed)
}

func TestAnEmptyMountIsNoBlock(t *testing.T) {
	p := newDrawnProject(t)
	p.setInWorkspace(`blocks = "#doc"` + "\n" + `page_scoped = ["doc"]`)
	cgtest.Contains(t, p.CG("site", "build").Stderr, "seem to be drawn by script", "install Google Chrome")
	p.wantKeys("prose.html", "w/prose/page")
	p.pinNotes("w/prose/doc")
	p.site.Edit("prose.html", "4 corners", "6 corners")
	p.wantNote("w/prose/page", pin.Changed)
}

func TestWithoutItsBrowserASiteKeepsItsNotes(t *testing.T) {
	p := newDrawnProject(t)
	p.site.Write("c.html", cgtest.Page(`<p id="lem-c">A <a href="hull.html">hull</a> is closed.</p><p id="lem-d">So is <a href="#lem-c">this</a>.</p>`))
	p.render()
	p.pinNotes(hullKey, "w/lem-c", "w/lem-d", "w/def-a")
	p.top.Remove("browser")
	p.Remove("local")
	p.site.Edit("a.html", "every", "no")
	cgtest.Contains(t, p.CG("site", "build").Stderr, "3 pages could not be drawn", "no browser was found", "install Google Chrome")
	p.wantStates(pin.Current, pin.Current, pin.Current, pin.Changed)

	p.installBrowser()
	p.site.Edit("hull.md", "smallest", "largest")
	p.build()
	p.wantStates(pin.Changed, pin.Upstream, pin.Upstream, pin.Changed)
}

func TestAnotherHostIsAskedOnlyIfTheSettingsNameIt(t *testing.T) {
	p := newDrawnProject(t)
	var asked atomic.Int64
	var text atomic.Value
	text.Store(hullText)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		asked.Add(1)
		fmt.Fprint(w, text.Load())
	}))
	defer server.Close()
	p.site.Edit("hull.html", "hull.md", server.URL+"/hull.md")
	p.render()
	line := fmt.Sprintf(`render_hosts = [%q]`, server.Listener.Addr())
	cgtest.Contains(t, p.CG("site", "build").Stderr, "hull.html: warning: the page could not be drawn: it may not load from 127.0.0.1", line)
	p.wantKeys("prose.html", "w/prose/page", "w/prose/lemma-1")
	if asked.Load() > 0 {
		t.Error("the host was asked")
	}

	p.setInWorkspace(line)
	p.pinNotes(hullKey)
	p.wantStarts(2)
	text.Store(strings.Replace(hullText, "smallest", "largest", 1))
	p.wantNote(hullKey, pin.Changed)
	server.Close()
	p.wantNote(hullKey, pin.Changed)
	p.wantStarts(3)
}
