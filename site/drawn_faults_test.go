package site_test

import (
	"bytes"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
)

func await(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for deadline := time.Now().Add(2 * time.Minute); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("waited in vain for %s", what)
		}
	}
}

// temporary returns the folder of the browser's profile, which each of its processes names.
func (p *project) temporary() string {
	i := slices.IndexFunc(p.Env, func(entry string) bool { return strings.HasPrefix(entry, "TMPDIR=") })
	return strings.TrimPrefix(p.Env[i], "TMPDIR=")
}

func (p *project) browserRuns() bool {
	p.T.Helper()
	all, err := exec.Command("ps", "-A", "-ww", "-o", "args").Output()
	cgtest.Must(p.T, err)
	return bytes.Contains(all, []byte("--user-data-dir="+p.temporary()))
}

func TestABadPageKeepsItsBlocksAndItsNotes(t *testing.T) {
	p := newDrawnProject(t)
	// The loop runs until cg gives up. It asks a slow host on each turn, so as to leave the CPU to other tests.
	slow := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		time.Sleep(time.Second)
		w.Header().Set("Cache-Control", "immutable") // or the next build would ask again
	}))
	defer slow.Close()
	p.setInWorkspace(fmt.Sprintf("render_hosts = [%q]", slow.Listener.Addr()))
	loop := fmt.Sprintf(`for (let n = 0; ; n++) { const ask = new XMLHttpRequest; ask.open("GET", "%s/" + n, false); ask.send() }`, slow.URL)
	faults := []struct{ page, script, cause string }{
		{"loops", loop, "its script was still running after"},
		{"redirects", `location = "a.html"`, "it redirects to a.html"},
		{"throws", `missing()`, "its script failed: Uncaught ReferenceError: missing is not defined"},
		{"lacks", `fetch("gone.md")`, "it loads gone.md, which is missing"},
		{"outside", `fetch("https://elsewhere.test/text.md").then(r => r.text()).then(draw)`, "it may not load from elsewhere.test"},
		{"apologises", `fetch("hull.md").then(r => r.json()).catch(() => draw("Sorry."))`, "its script failed: hull.md is no JSON"},
		{"empty", ``, "it came out empty"},
	}
	var keys []string
	var current []pin.State
	for _, f := range faults {
		p.site.Write(f.page+".html", drawnPage("", fmt.Sprintf(`draw("**Lemma.** This page %s.")`, f.page)))
		keys, current = append(keys, "w/"+f.page+"/lemma-1"), append(current, pin.Current)
	}
	p.render()
	p.pinNotes(append(keys, hullKey)...)
	for _, f := range faults {
		p.site.Write(f.page+".html", drawnPage("", f.script))
	}
	p.site.Edit("hull.md", "smallest", "largest")

	cgtest.Contains(t, p.CG("site", "build").Stderr, "keeps its last good blocks")
	p.wantStates(append(current, pin.Changed)...)
	found := p.Exits(1, "site", "check").Stderr
	for _, f := range faults {
		cgtest.Contains(t, found, f.page+".html: error: the page could not be drawn, and keeps its last good blocks: "+f.cause)
	}
	p.wantStarts(2)
	await(t, "the browser's end", func() bool { return !p.browserRuns() })

	p.site.Remove("loops.html")
	p.Remove("local") // and with it every last good drawing
	p.build()
	p.wantStates(append(append([]pin.State{pin.Orphaned}, current[1:]...), pin.Changed)...)
}

func TestAPageWithDialogsOrChanceIsDrawnAndNamed(t *testing.T) {
	p := newDrawnProject(t)
	p.site.Write("dialog.html", drawnPage("", `alert("Hello"); prompt("Name?"); draw("**Lemma.** Asked.")`))
	p.site.Write("random.html", drawnPage("", `draw("**Exercise.** Factor x + " + Math.random())`))
	p.site.Write("clock.html", drawnPage("", `draw("**Exercise.** Factor x + " + Date.now())`))
	p.site.Write("footer.html", drawnPage("", `draw("**Lemma.** Dated."); document.body.append(new Date())`))
	p.render()
	p.pinNotes("w/dialog/lemma-1", "w/random/exercise-1", "w/clock/exercise-1")
	p.Remove("local")
	found := p.CG("site", "check", "--generated").Stderr
	cgtest.Contains(t, found, "dialog.html: warning: the page opens a dialog",
		"random.html: warning: the page draws differently each time")
	cgtest.Lacks(t, found, "footer.html", "clock.html")
	p.build()
	p.wantStates(pin.Current, pin.Current, pin.Current)
}

func TestAPageThatDrawsLateHasItsBlocks(t *testing.T) {
	p := newDrawnProject(t)
	const early, late = `draw("**Lemma.** Early.");`, `draw("**Lemma.** Early.\n\n**Theorem.** Late.")`
	var keys []string
	for name, c := range map[string]struct{ script, key string }{
		"timer":     {early + `setTimeout(() => ` + late + `, 90_000)`, "theorem-1"},
		"countdown": {early + `let left = 30; setInterval(() => --left || ` + late + `, 1000)`, "theorem-1"},
		"animated":  {early + `(function frame() { requestAnimationFrame(frame) })(); setTimeout(() => ` + late + `, 15_000)`, "theorem-1"},
		"reloads":   {early + `setTimeout(() => location.reload(), 60_000)`, "lemma-1"},
		"expires":   {early + `setTimeout(() => draw("You have been away for a long time, so please come back later."), 60_000)`, "lemma-1"},
		"held":      {early + `setTimeout(() => draw("**Lemma.** Early, with the quokka that is held back."), 3_600_000)`, "lemma-1"},
	} {
		p.site.Write(name+".html", drawnPage("", c.script))
		keys = append(keys, "w/"+name+"/"+c.key)
	}
	p.render()
	if r := p.build(); len(r.Warnings) > 0 {
		t.Errorf("the build warns: %v", r.Warnings)
	}
	cgtest.Contains(t, p.CG("site", "blocks").Stdout, keys...)
	cgtest.Lacks(t, p.CG("bot", "try", "w/held/lemma-1", "Why?", "--show-prompt").Stdout, "quokka")
}

func TestLateTimersReplaceNoText(t *testing.T) {
	p := newProject(t)
	const text = `<h2 id="s">Leaves</h2><p>Every finite tree with two vertices has two leaves, since the ends of a longest path have no other neighbours.</p>
		<p id="turn">Start at the root.</p>`
	scripts := map[string]string{
		"expires": `setTimeout(() => main.innerHTML = "<h2>Paused</h2><p>" + "The quokka was away. ".repeat(12), 300_000)`,
		"turns":   `setInterval(() => turn.textContent = ["Start at the root.", "Go on to its left child, where a quokka sits."][++i % 2], 15_000)`,
		"ticks":   `setInterval(() => turn.append(" quokka"), 60_000)`,
		"fills":   `setTimeout(() => turn.textContent = "Go on to its left child, where a numbat sits.", 15_000)`,
		"appends": `setInterval(() => ++i == 20 && turn.insertAdjacentHTML("afterend", "<p>There a numbat sits and waits."), 1000)`,
	}
	for name, script := range scripts {
		p.site.Write(name+".html", cgtest.Page(`<main id="main">`+text+`</main><script>let i = 0; `+script+`</script>`))
	}
	p.render()
	if r := p.build(); len(r.Warnings) > 0 {
		t.Errorf("the build warns: %v", r.Warnings)
	}
	for name, script := range scripts {
		prompt := p.CG("bot", "try", "w/"+name+"/s", "Why?", "--show-prompt").Stdout
		cgtest.Lacks(t, prompt, "quokka")
		if strings.Contains(script, "numbat") {
			cgtest.Contains(t, prompt, "numbat")
		}
	}
}

func TestNoBrowserOutlivesTheCommand(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGINT, syscall.SIGKILL} {
		t.Run(signal.String(), func(t *testing.T) {
			p := newProject(t)
			looping := make(chan struct{})
			tell := sync.OnceFunc(func() { close(looping) })
			server := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { tell() }))
			defer server.Close()
			p.site.Write("loops.html", drawnPage("", fmt.Sprintf(`fetch(%q); for (;;);`, server.URL)))
			p.render()
			p.setInWorkspace(fmt.Sprintf("render_hosts = [%q]", server.Listener.Addr()))

			cmd := p.Command("site", "build")
			var said strings.Builder
			cmd.Stderr = &said
			cgtest.Must(t, cmd.Start())
			select {
			case <-looping:
			case <-time.After(2 * time.Minute):
			}
			if !p.browserRuns() {
				t.Error("no browser is seen to run")
			}
			cgtest.Must(t, cmd.Process.Signal(signal))
			_ = cmd.Wait()
			await(t, "the browser's end", func() bool { return !p.browserRuns() })
			if signal == syscall.SIGINT {
				cgtest.Contains(t, said.String(), "interrupted")
				if left, _ := os.ReadDir(p.temporary()); len(left) > 0 {
					t.Errorf("left behind: %v", left)
				}
			}
		})
	}
}

func TestABrowserThatDoesNotStart(t *testing.T) {
	p := newDrawnProject(t)
	p.setInWorkspace("render = true")
	p.Write("broken", "#!/bin/sh\necho 'no such library' >&2; exit 1\n")
	p.Edit("cg.toml", "[site]", "[site]\nbrowser = \"./broken\"")
	cgtest.Contains(t, p.In("deeper").CG("site", "build").Stderr, "3 pages could not be drawn", "broken does not start", "no such library", "name another")
}
