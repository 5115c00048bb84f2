package assets_test

import (
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/assets"
	"github.com/cwlin4916/collaborative-generation/internal/dev/browsertest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

// selectAtRandom selects three words of a paragraph, or a display, by the random numbers $0 and $1. It returns the
// selected text, a word that a right quote has, and some of the text around. It uses nothing of our script.
const selectAtRandom = `
	const formula = ".katex, mjx-container, .MathJax, .MathJax_CHTML, .MathJax_SVG, math";
	const main = $("main, article, [role=main], .page-inner, .main-text") ?? document.body;
	const textsOf = e => [...e.childNodes].filter(n => n.data?.trim().match(/\p{L}.{12,}\p{L}/u) && !/[\\$]/.test(n.data));
	const all = [...main.querySelectorAll("p, li, div.para, .katex-display, mjx-container[display], .MJXc-display, .MathJax_Display")]
		.filter(e => e.checkVisibility({visibilityProperty: true}) && box(e).height && !e.closest("nav, footer, [role=navigation], .cg-note"))
		.filter(e => !e.matches("p, li, div.para") || textsOf(e).length)
		.filter(function isUnclipped(e) { return e == document.body || (e.clientHeight || getComputedStyle(e).overflowY == "visible") && isUnclipped(e.parentElement) });
	const passage = all[Math.floor($0 * all.length)];
	if (passage) {
		const range = new Range(), isDisplay = !passage.matches("p, li, div.para");
		const text = textsOf(passage)[Math.floor($1 * textsOf(passage).length)];
		const word = isDisplay ? null : (words => words[Math.floor($1 * words.length)])([...text.data.matchAll(/\p{L}+(\s+\p{L}+){0,2}/gu)]);
		if (word) range.setStart(text, word.index), range.setEnd(text, word.index + word[0].length);
		else range.selectNodeContents(passage);
		passage.scrollIntoView({block: "center", behavior: "instant"});
		getSelection().removeAllRanges();
		getSelection().addRange(range);
		({words: word ? word[0].replace(/\s+/g, " ") : "", around: (word ? text.data : "").replace(/\s+/g, "")})
	} else null`

// soon waits a few seconds for an expression, and gives its value. A page may fail here without ending the test.
func soon(expression string) string {
	return `(async () => { for (let i = 0; i < 150 && !(` + expression + `); i++) await new Promise(done => setTimeout(done, 100)); return !!(` + expression + `) })()`
}

// TestSelectionsOnRealSites selects words in 50 random paragraphs and displays of each project in the folder that
// CG_PROJECTS names. Each has a site in site/, and has been through cg init and cg site build.
func TestSelectionsOnRealSites(t *testing.T) {
	if os.Getenv("CG_PROJECTS") == "" {
		t.Skip("CG_PROJECTS names no folder of built projects")
	}
	dirs, err := filepath.Glob(filepath.Join(os.Getenv("CG_PROJECTS"), "*"))
	cgtest.Must(t, err)
	browser := browsertest.Start(t)
	for _, dir := range dirs {
		t.Run(filepath.Base(dir), func(t *testing.T) {
			s := site{&cgtest.Folder{T: t, Dir: dir, Env: cgtest.Environment(t)}}
			r := s.realReader(t, browser)
			r.Resize(1280, 800)
			r.askAtRandom(s.blocks())
		})
	}
}

// realReader serves a built project at its own address, with today's script, and the renderers in place of their usual hosts.
func (s site) realReader(t *testing.T, browser *browsertest.Browser) reader {
	t.Helper()
	root := regexp.MustCompile(`(?m)^url\s*=\s*"(.*?)"`).FindStringSubmatch(s.Read("cg.toml"))[1]
	r := styledCopy{site: s, original: s.Path("site"), root: root}.reader(t, browser)
	script := bundle(t, assets.Settings{SiteURL: root, RepoURL: repoURL})
	r.Handle(publicURL+"comments.js", http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(script) }))
	return r
}

func (r reader) askAtRandom(all []block) {
	const wanted, perPage = 50, 5
	const link = `$(".cg-shown [href*='/issues/new']")`
	type question struct{ Words, Around, key, quote, address string }
	var pages []string
	for _, b := range all {
		pages = append(pages, b.Page)
	}
	pages = slices.Compact(pages)
	seed, err := strconv.ParseUint(os.Getenv("CG_SEED"), 10, 64)
	if err != nil {
		seed = rand.Uint64N(1e6)
	}
	random := rand.New(rand.NewPCG(seed, 1))
	asked, right := 0, 0
	for tries := 0; asked < wanted && tries < wanted; tries++ {
		page := pages[random.IntN(len(pages))]
		r.load(r.root + page)
		var questions []question
		for range min(perPage, wanted-asked) {
			q := browsertest.Eval[*question](r.Tab, selectAtRandom, random.Float64(), random.Float64())
			if q == nil {
				break
			}
			asked++
			r.Run(twoFrames)
			if !browsertest.Eval[bool](r.Tab, soon(link+`?.href.includes("body=%3E")`)) {
				r.t.Logf("%s: no chip for %q in %.60q", page, q.Words, q.Around)
				continue
			}
			form := browsertest.Eval[map[string]string](r.Tab, `Object.fromEntries(new URL(`+link+`.href).searchParams)`)
			q.key = strings.Trim(form["title"], "[] ")
			q.quote, _, _ = strings.Cut(form["body"], "\n\n---\n")
			q.address = footerLink.FindStringSubmatch(form["body"])[1]
			questions = append(questions, *q)
		}
		for i, q := range questions {
			// A load is slow, so it is made for one address of each page. The others are followed as from within it.
			if i == 0 {
				r.load(q.address)
			} else {
				r.Run(`getSelection().removeAllRanges(); scrollTo(0, 0); history.pushState(history.state, "", $0);
					document.getElementById(location.hash.slice(1))?.scrollIntoView({behavior: "instant"}); dispatchEvent(new Event("hashchange"))`, q.address)
			}
			const isBack = `getSelection().type == "Range" && (b => b.bottom > 0 && b.top < innerHeight)(getSelection().getRangeAt(0).getBoundingClientRect())`
			switch {
			case !slices.ContainsFunc(all, func(b block) bool { return b.Key == q.key }):
				r.t.Logf("%s: no block has the key %s", page, q.key)
			case q.Words != "" && q.quote != "> "+q.Words, q.Words == "" && !strings.Contains(q.quote, "```math"):
				r.t.Logf("%s: %q is quoted as %q", page, q.Words, q.quote)
			case !browsertest.Eval[bool](r.Tab, soon(isBack+` && ($0 ? getSelection().anchorNode.textContent.replace(/\s+/g, "").includes($0) :
				new URL(`+link+`?.href ?? location).searchParams.get("body")?.startsWith($1))`), q.Around, q.quote):
				r.t.Logf("%s does not lead back to %q", q.address, q.quote)
			default:
				right++
			}
		}
	}
	r.t.Logf("%d of %d selections are right, with CG_SEED=%d", right, asked, seed)
	if 100*right < 99*asked || asked == 0 {
		r.t.Fail()
	}
}

// load opens an address anew, and waits for its chips and its formulas, if it has any.
func (r reader) load(address string) {
	r.t.Helper()
	r.Open("about:blank")
	r.Open(address)
	r.Run(soon(`$(".cg-chip")`))
	r.Run(`Promise.race([new Promise(done => setTimeout(done, 20000)),
		window.MathJax?.startup?.promise ?? (window.MathJax?.Hub && new Promise(done => MathJax.Hub.Queue(done)))]).then(() => 0)`)
}
