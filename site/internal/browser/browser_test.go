package browser

import (
	"context"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

// shared is the browser of all the tests, which starts when the first needs it.
var shared *Browser

func TestMain(m *testing.M) {
	m.Run()
	if shared != nil {
		shared.Close()
	}
}

func start(t *testing.T) *Browser {
	t.Helper()
	program, err := Find("")
	if err != nil {
		cgtest.Missing(t, "browser", "chromium on PATH")
	}
	if shared == nil {
		shared, err = Start(context.Background(), program) // It outlasts the test.
		cgtest.Must(t, err)
	}
	shared.Patience = 2 * time.Minute
	return shared
}

// pageWith returns a page in which show(text) draws, on a site with these files.
func pageWith(body string, files map[string]string) Page {
	return Page{
		SiteURL: "https://site.test/notes/", Path: "a/p.html",
		HTML: []byte(`<!DOCTYPE html><title>T</title><div id="doc"></div><script>const show = t => doc.innerHTML = t</script>` + body),
		Read: func(name string) ([]byte, error) {
			if data, ok := files[name]; ok {
				return []byte(data), nil
			}
			return nil, fs.ErrNotExist
		},
	}
}

func draw(t *testing.T, b *Browser, p Page) (d *Drawing, shown string) {
	t.Helper()
	d, err := b.Draw(p)
	cgtest.Must(t, err)
	_, shown, _ = strings.Cut(d.HTML, `<div id="doc">`)
	shown, _, _ = strings.Cut(shown, "</div><script>")
	return d, shown
}

func TestAPageIsDrawnOnceItHasNothingLeftToDo(t *testing.T) {
	b := start(t)
	files := map[string]string{
		"data.json": `{"next": "more.txt"}`, "a/more.txt": "drawn", "a/late.js": `show("drawn")`, "a/worker.js": "",
		"a/slow.js":      `onmessage = async e => { for (const end = Date.now() + 300; Date.now() < end;); postMessage(await (await fetch(e.data)).text()) }`,
		"a/importing.js": `import text from "./module.js"; postMessage(text)`,
		"a/classic.js":   `importScripts("word.js"); postMessage(word)`, "a/word.js": `var word = "drawn"`,
		"a/shared.js": `onconnect = e => e.ports[0].postMessage("drawn")`,
		"a/module.js": `export default "drawn"; //` + strings.Repeat("x", 200_000),
	}
	for name, script := range map[string]string{
		"at once":                `show("drawn")`,
		"on load":                `onload = () => show("drawn")`,
		"after a timer":          `setTimeout(show, 8000, "drawn")`,
		"frame by frame":         `let n = 0; (function f() { ++n < 200 ? requestAnimationFrame(f) : show("drawn") })()`,
		"from fetched data":      `fetch("../data.json").then(r => r.json()).then(d => fetch(d.next)).then(r => r.text()).then(show)`,
		"before its timeout":     `const t = setTimeout(show, 900, "late"); fetch("more.txt").then(r => r.text()).then(s => { clearTimeout(t); show(s) })`,
		"by XHR in a timer":      `setTimeout(() => { const x = new XMLHttpRequest; x.onload = () => show(x.response); x.open("GET", "/notes/a/more.txt"); x.send() }, 500)`,
		"by a late script":       `onload = () => document.head.append(Object.assign(document.createElement("script"), {src: "late.js"}))`,
		"by a module":            `setTimeout(async () => show((await import("./module.js")).default), 100)`,
		"through messages":       `const c = new MessageChannel; let n = 0; c.port1.onmessage = () => ++n < 100 ? c.port2.postMessage(0) : show("drawn"); onload = () => c.port2.postMessage(0)`,
		"when scrolled to":       `new IntersectionObserver(e => e[0].isIntersecting && show("drawn")).observe(doc)`,
		"with a body unread":     `fetch("more.txt").then(() => show("drawn"))`,
		"beside a worker":        `new Worker("worker.js"); show("drawn")`,
		"beside a poll":          `setInterval(() => fetch("more.txt"), 2000); show("drawn")`,
		"by a worker":            `show("Working."); const w = new Worker("slow.js"); w.onmessage = e => show(e.data); w.postMessage("more.txt")`,
		"by a module worker":     `new Worker("importing.js", {type: "module"}).onmessage = e => show(e.data)`,
		"by a worker's imports":  `new Worker("classic.js").onmessage = e => show(e.data)`,
		"by an inline worker":    `const u = URL.createObjectURL(new Blob(["setTimeout(() => { postMessage('drawn'); close() }, 3000)"])); new Worker(u).onmessage = e => show(e.data); URL.revokeObjectURL(u)`,
		"by a worker in data":    `new Worker("data:text/javascript;base64," + btoa("postMessage('drawn')")).onmessage = e => show(e.data)`,
		"by a shared worker":     `new SharedWorker("shared.js").port.onmessage = e => show(e.data)`,
		"beside a lost worker":   `new Worker("gone.js"); new Worker("worker.js").terminate(); show("drawn")`,
		"from a database":        `const r = indexedDB.open("d"); r.onupgradeneeded = () => r.result.createObjectStore("s").add("drawn", 1); r.onsuccess = () => r.result.transaction("s").objectStore("s").get(1).onsuccess = e => show(e.target.result)`,
		"from the cache":         `caches.open("c").then(async c => { await c.put("k", new Response("drawn")); show(await (await c.match("k")).text()) })`,
		"after a service worker": `navigator.serviceWorker.register("sw.js").then(() => navigator.serviceWorker.ready).then(() => show("drawn"))`,
		"under another domain":   `document.head.append(Object.assign(document.createElement("script"), {src: "https://author.test/notes/a/late.js"}))`,
		"with a new hash":        `location.hash = "x"; history.replaceState(0, "", "q.html"); show("drawn")`,
		"with empty storage":     `show(localStorage.x ?? sessionStorage.x ?? (document.cookie || "drawn")); localStorage.x = sessionStorage.x = document.cookie = "x=1"`,
	} {
		for range 2 {
			if d, shown := draw(t, b, pageWith("<script>"+script+"</script>", files)); shown != "drawn" || len(d.Thrown) > 0 {
				t.Errorf("%s: %+v", name, d)
			}
		}
	}
}

func TestEveryPageIsSeenToLoadItsScriptsAndData(t *testing.T) {
	b := start(t)
	for range 2 {
		p := pageWith(`<link rel="stylesheet" href="a.css"><img src="a.png"><script src="../lib.js"></script><script src="https://pages.test/comments.js"></script>`,
			map[string]string{"lib.js": `fetch("gone.json")`})
		var mu sync.Mutex
		var asked []string
		read := p.Read
		p.Read = func(name string) ([]byte, error) {
			mu.Lock()
			defer mu.Unlock()
			asked = append(asked, name)
			return read(name)
		}
		d, _ := draw(t, b, p)
		if !slices.Equal(asked, []string{"lib.js", "a/gone.json"}) || !slices.Equal(d.Missing, []string{"a/gone.json"}) || d.Refused != nil {
			t.Errorf("asked for %q: %+v", asked, d)
		}
	}
}

func TestASearchThatReadsEveryChapterIsLeftOut(t *testing.T) {
	d, shown := draw(t, start(t), pageWith(`<script src="plugins/search.min.js"></script><script src="search.js"></script>`, map[string]string{
		"a/plugins/search.min.js": `window.$docsify = {expires: Date.now()}; fetch("chapter.md")`, "a/search.js": `show("drawn")`,
	}))
	if shown != "drawn" || d.Dated || d.Missing != nil {
		t.Errorf("%+v", d)
	}
}

func TestFormulasStayTeX(t *testing.T) {
	b := start(t)
	mathJax, err := os.ReadFile(cgtest.NodeModule(t, "browser", "mathjax3", "es5", "tex-svg.js"))
	cgtest.Must(t, err)
	const sealed = ` integrity="sha384-AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA" crossorigin`
	const text, annotated = `\(x^2\)`, `<annotation encoding="application/x-tex">x^2</annotation>`
	for body, want := range map[string]string{
		`<script src="https://cdn.test/katex@0.16/dist/katex.min.js"` + sealed + ` onload="katex.render('x^2', doc)"></script>`:                             annotated,
		`<script type="module">import k from "./katex.mjs"; show(k.renderToString("x^2"))</script>`:                                                         annotated,
		`<script src="auto-render.min.js"></script><script>show("\\(x^2\\)"); renderMathInElement(doc)</script>`:                                            text,
		`<script src="https://cdn.test/2.7/MathJax.js?config=TeX"></script><script>MathJax.Hub.Config({}); MathJax.Hub.Queue([show, "\\(x^2\\)"])</script>`: text,
		`<script src="es5/tex-chtml.js"></script><script>MathJax.startup.promise.then(() => { MathJax.typesetClear(); show("\\(x^2\\)") })</script>`:        text,
		`<script>show("\\(x^2\\)")</script><script src="bundle.js"></script>`:                                                                               text,
	} {
		if d, shown := draw(t, b, pageWith(body, map[string]string{"a/bundle.js": string(mathJax)})); !strings.Contains(shown, want) || len(d.Thrown) > 0 || d.Refused != nil {
			t.Errorf("%s\nshows %q, threw %q, was refused %q", body, shown, d.Thrown, d.Refused)
		}
	}
}

func TestOnlyAllowedHostsAreReached(t *testing.T) {
	b := start(t)
	var reached atomic.Int64
	closed := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Add(1) }))
	defer closed.Close()
	open := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/away" {
			http.Redirect(w, r, closed.URL, http.StatusFound)
		}
		fmt.Fprint(w, "drawn")
	}))
	defer open.Close()
	p := pageWith(fmt.Sprintf(`<iframe src=%[2]q></iframe><script>
		fetch(%[1]q).then(r => r.text()).then(show); fetch(%[1]q + "/away"); fetch(%[2]q); navigator.sendBeacon(%[2]q); open(%[2]q);
		new WebSocket(%[2]q.replace("http", "ws"))</script>`, open.URL, closed.URL), nil)
	p.SiteURL, p.Hosts, p.Outside = "http://site.test/", []string{open.Listener.Addr().String()}, NewOutside(t.Context())
	if d, shown := draw(t, b, p); shown != "drawn" || !slices.Equal(d.Refused, []string{closed.Listener.Addr().String()}) || reached.Load() > 0 {
		t.Errorf("%+v, with %d requests to the other host", d, reached.Load())
	}
}

func TestABadPageSpoilsNoOther(t *testing.T) {
	b := start(t)
	if d, shown := draw(t, b, pageWith(`<script>alert(1); show(confirm("?")); missing()</script>`, nil)); !d.Dialog || shown != "false" || !strings.Contains(fmt.Sprint(d.Thrown), "missing is not defined") {
		t.Errorf("dialogs: %+v", d)
	}
	for _, script := range []string{`location.replace("q.html")`, `setTimeout(() => location = "q.html", 3000)`} {
		if d, _ := draw(t, b, pageWith("<script>"+script+"</script>", nil)); d.Failure != "it redirects to a/q.html" || d.Passing {
			t.Errorf("%s: %+v", script, d)
		}
	}
	b.Patience = time.Second
	if d, _ := draw(t, b, pageWith(`<script>for (;;);</script>`, nil)); !d.Hung {
		t.Errorf("a loop: %+v", d)
	}
	b.Patience = 2 * time.Minute
	if d, shown := draw(t, b, pageWith(`<script>show("drawn")</script>`, nil)); shown != "drawn" {
		t.Errorf("the next page: %+v", d)
	}
}

func TestTheSecondDrawingShowsWhatIsLeftToChance(t *testing.T) {
	b := start(t)
	for _, script := range []string{`show(Math.random() < 0.5)`, `show(crypto.randomUUID())`, `setInterval(() => doc.append("x"), 500)`} {
		p := pageWith("<script>"+script+"</script>", nil)
		d, first := draw(t, b, p)
		_, again := draw(t, b, p)
		p.Second = true
		if _, second := draw(t, b, p); d.Chance == "" || first != again || first == second {
			t.Errorf("%s: chance %q, then %q, %q and %q", script, d.Chance, first, second, again)
		}
	}
}

func TestAPageIsToldTheDate(t *testing.T) {
	p := pageWith(`<script>show(new Date().toISOString().slice(0, 10))</script>`, nil)
	p.Now = time.Date(2031, 5, 6, 7, 0, 0, 0, time.UTC)
	if d, shown := draw(t, start(t), p); shown != "2031-05-06" || !d.Dated || d.Chance != "" {
		t.Errorf("%+v", d)
	}
}

func TestFind(t *testing.T) {
	if !slices.Contains(candidates("darwin"), "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome") {
		t.Errorf("on a Mac: %q", candidates("darwin"))
	}
	_, err := Find("/no/such/browser")
	cgtest.Contains(t, fmt.Sprint(err), "site.browser names /no/such/browser")
}
