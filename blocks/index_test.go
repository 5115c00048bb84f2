package blocks_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/depend"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
)

// site indexes pages, given as path and body in turn.
func site(t testing.TB, aliases map[string]string, pages ...string) *blocks.Index {
	t.Helper()
	var list []*blocks.Page
	for i := 0; i < len(pages); i += 2 {
		list = append(list, scan(t, pages[i], pages[i+1]))
	}
	return blocks.NewIndex(list, aliases)
}

func TestCitations(t *testing.T) {
	x := site(t, nil,
		"a/index.html", `<h2 id="s">S</h2><p id="def-a">x <span id="eq 1">1</span></p><p id="def-b">y</p><p id="def-c">z</p>`,
		"b.html", `<div id="thm-t"><a href="a/#eq%201">(1)</a> <a href="a/#s">section</a> <a href="#thm-t">itself</a> <a href="#step-1">below</a>
			<div class="modal-container"><header>Uses</header><ul class="uses"><li><a href="/site/a/index.html#def-b">b</a></ul></div>
			<div class="modal-container"><header>Used by</header><ul class="uses"><li><a href="#cor-c">c</a></ul></div>
			<div class="proof"><p id="step-1"><a href="https://example.org/site/a#def-c">c</a></p><p id="step-2"><a href="#step-1">1</a></p></div></div>
			<p id="cor-c"><a href="b#thm-t">t</a> <a href="#gone">?</a> <a href="https://other.example/site/b.html#thm-t">theirs</a></p>`,
		"c.html", `<base href="a/"><p id="lem-l"><a href="#def-a">a</a></p>`)
	got := map[string]string{}
	for b := range x.All() {
		for _, on := range depend.New(x, nil).Cited(b) {
			got[b.Key] += " " + on.Key
		}
	}
	want := map[string]string{
		"w/thm-t": " w/def-a w/def-b", "w/thm-t.proof": " w/thm-t w/def-c", "w/b/step-1": " w/thm-t w/def-c",
		"w/b/step-2": " w/thm-t w/b/step-1", "w/cor-c": " w/thm-t", "w/lem-l": " w/def-a",
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	if dangling := x.Dangling(); len(dangling) != 1 || dangling[0].ToID != "gone" || dangling[0].From.Key != "w/cor-c" {
		t.Errorf("dangling: %+v", dangling)
	}
}

func TestFind(t *testing.T) {
	const long, other = "Every finite group has a Sylow subgroup.", "Every ring has a maximal ideal."
	lemma := func(id, text string) string { return `<p class="lemma" id="` + id + `">` + text + `</p>` }
	hash := func(text string) string { return scan(t, "p.html", lemma("x", text)).Blocks[0].Hash }
	for _, c := range []struct{ name, body, key, hash, want string }{
		{"the key, when the hash matches", lemma("a", long) + lemma("b", long), "w/b", hash(long), "w/b"},
		{"the text, when the counters shift", lemma("a", other) + lemma("b", long), "w/a", hash(long), "w/b"},
		{"not one of two with the text", lemma("b", long) + lemma("c", long), "w/a", hash(long), ""},
		{"not a stock text", lemma("b", "Omitted."), "w/a", hash("Omitted."), ""},
		{"not another workspace's text", lemma("b", long), "v/a", hash(long), ""},
		{"the key, when the text was edited", lemma("a", other), "w/a", hash(long), "w/a"},
		{"an alias", lemma("new", other), "w/old", hash(long), "w/new"},
		{"an alias's proof", lemma("new", other) + `<p class="proof">y</p>`, "w/old.proof", "", "w/new.proof"},
		{"a key from before cg", `<p id="step-1">x</p><p id="step-10">y</p>`, "w/step-1", "", "w/p/step-1"},
		{"not another page's step", `<p id="step-1">x</p>`, "w/q/step-1", "", ""},
	} {
		got := ""
		if b := pin.NewSite(depend.New(site(t, map[string]string{"w/old": "w/new"}, "p.html", c.body), nil)).Named(c.key, c.hash); b != nil {
			got = b.Key
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestAKeyOrLabelInAnyCase(t *testing.T) {
	x := site(t, map[string]string{"w/old": "w/def-a"}, "p.html", `<p id="def-a">x</p><p class="lemma" id="H3">y</p><p class="lemma" id="h3">z</p>`)
	for text, want := range map[string]string{"\tW/Def-A\n": "w/def-a", "W/OLD": "w/def-a", blocks.Label("w/H3"): "w/H3", "w/h3": "w/h3", "W/H3": "", "../def-a": ""} {
		if b := x.Labelled(text); b == nil && want != "" || b != nil && b.Key != want {
			t.Errorf("%q gives %v, want %q", text, b, want)
		}
	}
}

func TestDigestsReachThroughStatementsAndCycles(t *testing.T) {
	const body = `<p id="def-a">A <a href="#def-b">b</a></p><p id="def-b">B <a href="#def-a">a</a></p>
		<p id="thm-t">T <a href="#def-a">a</a></p><p class="proof">P <a href="#lem-l">l</a></p><p id="lem-l">L</p>`
	digest := func(old, replacement string) string {
		x := depend.New(site(t, nil, "p.html", strings.ReplaceAll(body, old, replacement)), nil)
		return x.Digest(x.Of(x.Block("w/thm-t")))
	}
	before := digest("", "")
	for edit, reaches := range map[string]bool{">A": true, ">B": true, ">P": false, ">L": false, "def-b": false} {
		if changed := digest(edit, edit+"2") != before; changed != reaches {
			t.Errorf("editing %s changes the theorem's digest: %v", edit, changed)
		}
	}
}

func TestAPageSurvivesItsPublicIndex(t *testing.T) {
	x := site(t, nil, "p.html", `<p id="def-A">x</p><p id="thm-t"><a href="#def-A">a</a></p><p class="proof">Omitted.</p>`)
	data, err := x.MarshalIndex(x.Page("p.html"), blocks.ScriptSettings{})
	cgtest.Must(t, err)
	page, err := blocks.UnmarshalIndex(data)
	cgtest.Must(t, err)
	y := blocks.PublishedIndex([]*blocks.Page{page}, nil)
	for b := range x.All() {
		if got := y.Block(b.Key); got.Label != b.Label || got.Href() != b.Href() || got.Hash != b.Hash || got.Statement != b.Statement || !slices.Equal(got.Cites, b.Cites) {
			t.Errorf("%s came back as %+v", b.Key, got)
		}
	}
}

// shapes are the pages on which a careless algorithm would be quadratic, by their size.
var shapes = map[string]struct {
	size int
	item func(i int) string
}{
	"blocks": {20_000, func(i int) string {
		return fmt.Sprintf([...]string{`<h2 id="s%d">S</h2>`, `<p class="lemma" id="l%d">x</p>`, `<p class="proof">%d</p>`}[i%3], i)
	}},
	"proofs": {20_000, func(i int) string { return [...]string{`<p id="thm-a">x</p>`, `<p class="proof">y</p>`}[min(i, 1)] }},
	"chain":  {10_000, func(i int) string { return fmt.Sprintf(`<p id="lem-%d">%[1]d <a href="#lem-%d">x</a></p>`, i, i+1) }},
	"nested": {200, func(i int) string {
		return fmt.Sprintf(`<div class="step" id="step-%d">%[1]d <a href="#step-0">x</a>`, i)
	}},
}

func indexShape(t testing.TB, name string, size int) *blocks.Index {
	var body strings.Builder
	for i := range size {
		body.WriteString(shapes[name].item(i))
	}
	x := site(t, nil, "p.html", body.String())
	g := depend.New(x, nil)
	for b := range x.All() {
		g.Digest(g.Of(b))
	}
	return x
}

func TestLargeShapes(t *testing.T) {
	for name, shape := range shapes {
		if got := indexShape(t, name, shape.size).Len(); got < shape.size {
			t.Errorf("%s: %d blocks, want %d", name, got, shape.size)
		}
	}
}

// BenchmarkShapes shows that twice the size costs twice the time.
func BenchmarkShapes(b *testing.B) {
	for name, shape := range shapes {
		for _, size := range []int{shape.size / 2, shape.size} {
			b.Run(fmt.Sprintf("%s/%d", name, size), func(b *testing.B) {
				for b.Loop() {
					indexShape(b, name, size)
				}
			})
		}
	}
}
