package site_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/dev/browsertest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
)

func (p *project) listBlocks() map[string]blocks.Block {
	p.T.Helper()
	byKey := map[string]blocks.Block{}
	for _, b := range cgtest.Decoded[[]blocks.Block](p.T, p.CG("site", "blocks", "--json").Stdout) {
		byKey[b.Key] = b
	}
	return byKey
}

func TestRoutesAreDrawnAsPages(t *testing.T) {
	const cycle, leaf, node = "w/book/part/cycles/lemma-1", "w/book/trees/definition-1", "w/graph/id-b/lemma-1"
	p := newProject(t)
	p.site.Write("draw.js", drawScript)
	p.site.Write("book.html", drawnPage(`<nav><a href="#/start">Start</a> <a href="#/trees">Trees</a> <a href="#/trees.md?id=top">Top</a> <a href="#/typo">More</a> <a href="?find=a">Find</a></nav>`,
		`if (location.search == "?find=a") location.replace("a.html"); (onhashchange = () => fetch((location.hash.slice(2) || "start") + ".md").then(r => r.text()).then(draw))()`))
	p.site.Write("start.md", "Pick a chapter.")
	p.site.Write("trees.md", "**Definition 1.** A leaf is a vertex of degree one.\n\nGo on to [cycles](#/part/cycles).")
	p.site.Write("part/cycles.md", "**Lemma 1.** No cycle has [such a vertex](#/trees).")
	p.site.Write("graph.html", drawnPage("", `draw({b: "**Lemma 1.** A path has two ends."}[new URLSearchParams(location.search).get("id")] ?? "Choose a node of the graph, and its statement will be shown in this place, with the proof and all that it uses.")`))
	p.site.Edit("a.html", "</body>", `<nav><a href="graph.html?id=b&utm_source=a">B</a> <a href="graph?theme=dark">Dark</a></nav></body>`)
	p.render()
	warnings := p.CG("site", "build").Stderr
	cgtest.Contains(t, warnings, "book.html#/typo: warning: the site links to this route, which shows nothing")
	cgtest.Lacks(t, warnings, "find=a")
	found := p.listBlocks()
	for key, page := range map[string]string{cycle: "book.html#/part/cycles", leaf: "book.html#/trees", node: "graph.html?id=b"} {
		if found[key].Page != page {
			t.Errorf("%s is on %q, want %s", key, found[key].Page, page)
		}
	}
	if !slices.Equal(found[cycle].Cites, []string{leaf}) {
		t.Errorf("a link to a route cites %q", found[cycle].Cites)
	}
	var index struct{ Routes map[string]string }
	cgtest.Must(t, json.Unmarshal([]byte(p.Read("gh-pages/blocks/book.html.json")), &index))
	if fmt.Sprint(index.Routes) != "map[#/part/cycles:book.html~23~2Fpart~2Fcycles #/trees:book.html~23~2Ftrees #/trees.md:book.html~23~2Ftrees]" {
		t.Errorf("the routes are %v", index.Routes)
	}

	const root = "https://example.github.io/site/"
	for address, key := range map[string]string{
		root + "book.html#/part/cycles": cycle,
		"graph.html?id=b":               node,
		root + "book.html?cg=" + found[leaf].Hash[3:11] + "0a1b.Aleaf.5.0#/trees": leaf,
	} {
		cgtest.Contains(t, p.CG("note", "add", address, "--text", "Found.").Stdout, key)
	}
	p.Write("gh-pages/notes.json", "{}")

	p.pinNotes(leaf, node)
	p.deploy()
	cgtest.Contains(t, p.onBranch("index.html"), "book.html", "#/trees", "graph.html?id=b")
	p.wantStarts(1)
	url := p.serve()
	tab := browsertest.Start(t).Tab(t)
	tab.Open(url + "/book.html")
	tab.Wait(`doc.textContent.includes("Pick") && (location.hash = "#/trees")`)
	tab.Wait(`doc.textContent.includes("A leaf") && document.querySelector(".cg-chip") && document.querySelector(".cg-note")`)

	// Without a browser the routes are unknown, and nothing of them is lost.
	p.Write("broken", "#!/bin/sh\nexit 1\n")
	p.Edit("cg.toml", "[site]", "[site]\nbrowser = \"./broken\"")
	p.Remove("local")
	p.build()
	p.wantStates(pin.Current, pin.Current)
	cgtest.Lacks(t, p.deploy().Stdout, "blocks/book", "blocks/graph", "notes.json", "statements.json")
	cgtest.Lacks(t, p.onBranch("pages.json"), "typo", "theme")
}

func TestEachRouteHasItsOwnIDsAndOneThatShowsTheSameIsNoPage(t *testing.T) {
	p := newProject(t)
	p.site.Write("book/index.html", cgtest.Page(`<div id="app"></div><script>
		app.innerHTML = '<nav><a href="#/one">One</a><a href="#/two">Two</a></nav><p id="thm-1">' +
			(location.hash == "#/two" ? "Every cycle has as many edges as vertices." : "Every tree has a leaf.") + "</p>"</script>`))
	p.render()
	cgtest.Lacks(t, p.CG("site", "build").Stderr, "warning")
	var theorems []string
	for _, b := range p.blocks() {
		if b.ID == "thm-1" {
			theorems = append(theorems, b.Key+" on "+b.Page)
		}
	}
	if !slices.Equal(theorems, []string{"w/thm-1 on book/index.html", "w/book/two/thm-1 on book/index.html#/two"}) {
		t.Errorf("the theorems are %q", theorems)
	}
}

func TestADrawingHasWhatABrowserShows(t *testing.T) {
	p := newProject(t)
	p.site.Write("draw.js", drawScript)
	p.site.Write("picture.html", drawnPage("", `draw("Lecture notes."); const i = new Image; i.onload = () => draw("**Lemma 1.** It has come."); i.src = "a.png"`))
	p.site.Write("numbers.html", drawnPage(`<nav><a href="#/2">Two</a></nav>`, `draw("**Lemma 1.** This is chapter " + (location.hash.slice(2) || 1) + ".")`))
	p.site.Write("words.js", `export const words = "**Lemma 1.** A module says so.";`)
	p.site.Write("worker.js", `import { words } from "./words.js"; onmessage = () => postMessage(words);`)
	p.site.Write("worker.html", drawnPage("", `const w = new Worker("worker.js", {type: "module"}); w.onmessage = e => draw(e.data); setTimeout(() => w.postMessage(1), 1000)`))
	p.site.Write("date.html", drawnPage("", `const style = {dateStyle: "full", timeStyle: "medium"}, format = new Intl.DateTimeFormat("de", style);
		draw("**Lemma 1.** As of " + format.format() + " and " + new Date().toLocaleString("fr", style) + ", since " + format.format(new Date("2020-03-04")) + ".")`))
	p.render()
	cgtest.Lacks(t, p.CG("site", "build").Stderr, "busy")
	found := p.listBlocks()
	for _, key := range []string{"w/picture/lemma-1", "w/numbers/2/lemma-1", "w/worker/lemma-1", "w/date/lemma-1"} {
		if found[key].Key == "" {
			t.Errorf("%s was not found", key)
		}
	}
	prompt := p.CG("bot", "try", "w/date/lemma-1", "Why?", "--show-prompt").Stdout
	cgtest.Contains(t, prompt, "As of … at … and … at …, since Mittwoch, 4. März 2020")
}

func TestAPictureKeepsItsHashWhateverChanceAndTheDayDoToItsLines(t *testing.T) {
	const sketch, plan = "w/sketch/lemma-1", "w/plan/lemma-1"
	p := newProject(t)
	picture := func(says, shapes string) string {
		return cgtest.Page(`<div class="lemma"><b>Lemma 1.</b> ` + says + ` <span id="place"></span></div><script>
			for (let i = 0; i < 1; i++) Math.random();
			place.innerHTML = '<svg><text>A</text><circle r="5"/>` + shapes + `</svg>'</script>`)
	}
	p.site.Write("sketch.html", picture("Every tree has a leaf, as the sketch shows.", `<path d="M0 0 L9 ' + Math.random() + '"/>`))
	p.site.Write("plan.html", picture("The lectures take twelve weeks in all.", `<line x1="' + Date.now() + '"/>`))
	p.render()
	cgtest.Lacks(t, p.CG("site", "build").Stderr, "differently")
	p.pinNotes(sketch, plan)

	for _, page := range []string{"sketch.html", "plan.html"} {
		p.site.Edit(page, "i < 1", "i < 2") // The picture now gets other random numbers, and is drawn at another time.
	}
	p.build()
	p.wantStates(pin.Current, pin.Current)
	for _, page := range []string{"sketch.html", "plan.html"} {
		p.site.Edit(page, `r="5"`, `r="6"`)
	}
	p.build()
	p.wantStates(pin.Changed, pin.Changed)
}

func TestADrawingShowsToday(t *testing.T) {
	p := newProject(t)
	p.site.Write("draw.js", drawScript)
	held := func(days int, text string) string {
		return fmt.Sprintf(`(Date.now() > %d ? %q : "")`, time.Now().AddDate(0, 0, days).UnixMilli(), "\n\n"+text)
	}
	p.site.Write("sheet.html", drawnPage("", `draw("**Exercise 1.** Square 12, as of " + new Date().toLocaleString() + "." + `+
		held(-2, "**Lemma 2.** Released.")+"+"+held(2, "**Lemma 3 (Quokka).** Held back.")+")"))
	p.render()
	p.pinNotes("w/sheet/exercise-1", "w/sheet/lemma-2")
	p.Remove("local")
	p.deploy()
	p.wantStates(pin.Current, pin.Current)
	cgtest.Lacks(t, p.history(), "Quokka", "Held back")
	p.site.Edit("sheet.html", "Square 12", "Square 13")
	p.build()
	if n := p.notes()[0]; n.Stale != pin.Changed {
		t.Errorf("after an edit beside the date, %s is %s", n, n.Stale)
	}
}

func TestAPictureKeepsItsHashWhicheverPagesAreDrawnWithIt(t *testing.T) {
	p := newProject(t)
	p.site.Write("sketch.js", `const jitter = Math.random();
		place.innerHTML = '<svg><text>A</text><path d="M0 0 L9 ' + jitter * place.dataset.rough + '"/></svg>'`)
	picture := func(says, rough string) string {
		return cgtest.Page(`<div class="lemma"><b>Lemma 1.</b> ` + says + ` <span id="place" data-rough="` + rough + `"></span></div><script src="sketch.js"></script>`)
	}
	for i := range 12 {
		p.site.Write(fmt.Sprint("exact", i, ".html"), picture(fmt.Sprint("The number ", i, " is small."), "0"))
	}
	p.site.Write("rough.html", picture("Every tree has a leaf, as the sketch shows.", "1"))
	p.render()
	p.build()
	p.pinNotes("w/rough/lemma-1")
	p.site.Edit("rough.html", "</body>", "<!-- It is drawn again, alone. --></body>")
	p.build()
	p.wantStates(pin.Current)
}

func TestAPictureKeepsItsLinesThoughAnotherDayPutsOneBeforeIt(t *testing.T) {
	p := newProject(t)
	p.site.Write("weeks.html", cgtest.Page(`<div id="next"></div><div class="lemma"><b>Lemma 1.</b> The disc is convex. <svg><circle r="5"/></svg></div>
		<script>if (Date.now() > `+fmt.Sprint(time.Now().AddDate(0, 1, 0).UnixMilli())+`) next.innerHTML = '<svg><circle r="9"/></svg>'</script>`))
	p.render()
	p.build()
	p.pinNotes("w/weeks/lemma-1")
	p.site.Edit("weeks.html", `r="5"`, `r="6"`)
	p.build()
	p.wantStates(pin.Changed)
}
