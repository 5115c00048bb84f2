package assets_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cwlin4916/collaborative-generation/internal/dev/bench/targets"
	"github.com/cwlin4916/collaborative-generation/internal/dev/browsertest"
)

// watchShifts sums the page's layout shifts in window.shift.
const watchShifts = `window.shift = 0;
	new PerformanceObserver(list => list.getEntries().forEach(e => shift += e.value)).observe({type: "layout-shift", buffered: true})`

const twoFrames = `new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)))`

func TestChipsMoveAndRestyleNothing(t *testing.T) {
	t.Parallel()
	s := built(t, `<style>
		.theorem > :first-child { margin-top: 0 }
		.theorem > :last-child { margin-bottom: 40px }
		.theorem + .proof, h3 + p, li + li { margin-top: 33px }
		.proof > :last-child::after { content: "∎" }
		p > b:first-child { font-size: 2em }
		.theorem a, .theorem span { display: block; padding: 20px }
		.theorem a::after { content: "↗" }
		.tick { position: absolute; top: 0; left: 0 }
		#thm-flex { display: flex; gap: 30px; justify-content: center }
	</style>`, nested+`<div class="theorem" id="thm-b"><p><b>Theorem 2.</b> Text.<i class="tick">✓</i></p></div>
		<div class="theorem" id="thm-flex">Centred.</div><h2 id="more">More</h2><p>Prose.</p>`)
	const layout = `JSON.stringify([document.documentElement.scrollWidth, document.documentElement.scrollHeight,
		[...document.body.querySelectorAll("*:not(.cg-chips, .cg-chips *)")].map(e =>
			[e.localName, e.getAttributeNames(), e.getBoundingClientRect(), getComputedStyle(e, "::after").content])])`

	r := s.reader(t, browsertest.Start(t))
	r.Prepare(watchShifts)
	r.Handle(publicURL, http.HandlerFunc(func(http.ResponseWriter, *http.Request) {}))
	r.Open(siteURL + "a.html")
	without := browsertest.Eval[string](r.Tab, layout)

	r.Mount(publicURL, s.Path("gh-pages"))
	r.visit("a.html")
	is(r, without, layout)
	for _, selector := range []string{"#claim", "#step-2", "#thm-flex"} {
		r.Hover(selector)
		r.Run(twoFrames)
		is(r, without, layout)
	}
	is(r, 0.0, `shift`)
}

// contrast is the lowest ratio of any text in the elements that match $0, by WCAG's formula.
const contrast = `
	const context = document.createElement("canvas").getContext("2d", {willReadFrequently: true});
	const luminance = layers => {
		for (const colour of layers) { context.fillStyle = colour; context.fillRect(0, 0, 1, 1); }
		const [r, g, b] = [...context.getImageData(0, 0, 1, 1).data].map(c => (c /= 255) <= 0.04045 ? c / 12.92 : ((c + 0.055) / 1.055) ** 2.4);
		return 0.2126 * r + 0.7152 * g + 0.0722 * b + 0.05;
	};
	const dark = getComputedStyle(document.documentElement).colorScheme == "dark";
	Math.min(...[...document.querySelectorAll($0)].map(element => {
		const layers = [];
		for (let e = element; e; e = e.parentElement) layers.unshift(getComputedStyle(e).backgroundColor);
		layers.unshift(dark ? "#121212" : "#fff");
		const [ink, paper] = [luminance([...layers, getComputedStyle(element).color]), luminance(layers)];
		return Math.max(ink / paper, paper / ink);
	}))`

func TestContrastInEveryTheme(t *testing.T) {
	t.Parallel()
	s := built(t, `<style>
		h3 { color: #eee; background: #246 }
		a { color: #88f }
		.light body { color: #222; background: #fff }
		.dark body { color: #ddd; background: #111 }
		.scheme { color-scheme: dark }
		.wide body { color: oklch(0.95 0.02 90); background: oklch(0.2 0.02 250) }
		.faint .theorem { color: #aaa }
		.veiled .theorem { color: rgba(0, 0, 0, 0.3) }
		.gradient .theorem { color: #fff; background: linear-gradient(#000, #123) }
	</style>`, nested)
	s.addNotes(map[string][]note{"w/thm-a": {answer("See [this](https://example.org/) and `that`.").with("rev", "2020-01-01")}})
	r := s.read().withNotes()
	r.Hover("#claim")
	for _, system := range []string{"light", "dark"} {
		r.Media("screen", system)
		for _, theme := range []string{"light", "dark", "scheme", "wide", "faint", "veiled", "gradient"} {
			r.Run(`document.documentElement.className = $0`, theme)
			// The chip follows a live toggle: it is dark exactly when the page is.
			r.Wait(`/^(rgb\(1[78], |oklch)/.test(getComputedStyle(shown()[0]).backgroundColor) == $0`, theme == "dark" || theme == "scheme" || theme == "wide")
			if ratio := browsertest.Eval[float64](r.Tab, contrast, ".cg-shown *, .cg-note *"); ratio < 4.5 {
				t.Errorf("a %s page on a %s system: contrast %.1f", theme, system, ratio)
			}
		}
	}
}

func TestPagesFontOnScreenAndNothingInPrint(t *testing.T) {
	t.Parallel()
	s := built(t, `<style>body { font-family: cursive }</style>`, nested)
	s.addNotes(map[string][]note{"w/thm-a": {answer("Yes.")}, "w/thm-gone": {answer("No.")}})
	r := s.read().withNotes()
	r.Hover("#claim")
	is(r, []string{"cursive", "cursive"}, `[".cg-shown a", ".cg-note p"].map(s => getComputedStyle($(s)).fontFamily)`)
	r.Media("print", "light")
	is(r, 0, `[...document.querySelectorAll("[class^=cg-]")].filter(e => e.checkVisibility()).length`)
}

// BenchmarkChips loads a page of many blocks, each time in a new tab. It reports the script's
// median CPU time, and the worst layout shift.
func BenchmarkChips(b *testing.B) {
	const count = 500
	s, browser := built(b, "", theorems(count)), browsertest.Start(b)
	s.Write("site/empty.html", page("", ""))
	var times, shifts []float64
	for b.Loop() {
		r := s.reader(b, browser)
		r.Prepare(watchShifts)
		r.Open(siteURL + "empty") // for the process to exist before it is traced
		time.Sleep(time.Second)   // Chromium starts a spare process now, which would slow this one
		spent := r.ScriptTime(func() {
			r.visit("a.html")
			r.Wait(`$(".cg-sign[style]")`)
			r.Run(twoFrames)
		})
		is(r, count, `document.querySelectorAll(".cg-chip").length`)
		times = append(times, spent.Seconds()*1000)
		shifts = append(shifts, browsertest.Eval[float64](r.Tab, `shift`))
		r.Close() // or each load would share the machine with all earlier ones
	}
	slices.Sort(times)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(times[len(times)/2], "script-ms")
	b.ReportMetric(slices.Max(shifts), "layout-shift")
	targets.Log(b, "ms of script", times[len(times)/2], 50)
	targets.Log(b, "of layout shift", slices.Max(shifts), 0)
}

func theorems(count int) string {
	var body strings.Builder
	for i := range count {
		fmt.Fprintf(&body, `<div class="theorem" id="thm-%d"><p><b>Theorem %[1]d.</b> The number %[1]d has a successor.</p></div>`, i)
	}
	return "<main>" + body.String() + "</main>"
}
