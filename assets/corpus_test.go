package assets_test

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/dev/browsertest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

// checkChips wants exactly one chip for each block of the site, drawn at the block's own element.
func checkChips(r reader, all []block) {
	r.t.Helper()
	pages := map[string][]block{}
	for _, b := range all {
		pages[b.Page] = append(pages[b.Page], b)
	}
	for _, name := range slices.Sorted(maps.Keys(pages)) {
		r.visit(name)
		var want []string
		for _, b := range pages[name] {
			want = append(want, b.Key)
		}
		got := browsertest.Eval[[]string](r.Tab, `$$(".cg-chip").map(chip => chip.dataset.key)`)
		equal(r.t, name, slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want)))

		// A chip's block is within the element that has its id, or within one close around that.
		// One whose id is missing or inside it shows its title, or has its kind for a class. A proof is after its statement.
		is(r, []string{}, `$0.filter(({Key, ID, Kind, Title}) => {
			const chip = blockOf(Key), named = document.getElementById(ID), statement = blockOf(Key.replace(/\.proof(-\d+)?$/, ""));
			if (Kind == "page") return chip != document.body;
			const plain = text => text.replace(/\s/g, "").toLowerCase();
			const titled = Title && plain(chip.textContent).includes(plain(Title.split(/[(（:.\\$]/)[0]));
			const calledSo = titled || chip.closest("[class*=" + Kind + "], " + Kind);
			if (statement != chip) return !calledSo || statement && !(statement.compareDocumentPosition(chip) & Node.DOCUMENT_POSITION_FOLLOWING);
			if (!ID || Kind != "section" && chip != named && chip.contains(named)) return !calledSo && !chip.closest("[class*=thm]");
			return !(named.textContent && Kind != "section" && named.localName != "span" ? named : named.parentElement.closest("div, section, article, body")).contains(chip);
		}).map(b => b.Key)`, pages[name])
	}
}

func TestEveryBlockOfTheCorpusHasItsChip(t *testing.T) {
	t.Parallel()
	dirs, err := filepath.Glob(cgtest.Corpus(t, "pages", "*", "*"))
	cgtest.Must(t, err)
	browser := browsertest.Start(t)
	for _, dir := range dirs {
		t.Run(filepath.Base(filepath.Dir(dir)), func(t *testing.T) {
			t.Parallel()
			s := site{cgtest.NewFolder(t)}
			s.Copy(dir, "site")
			s.Try("init", "site", "--repo", "example/collaborative-generation", "--site-url", siteURL)
			s.CG("site", "build")
			r := s.reader(t, browser)
			// The pages come without their own scripts and styles. Only ours has no excuse.
			r.Tolerate(`^blocked|\(https://[^e]|\(http:|/proofs/|\(https://example.github.io/[^c]|/css/|\(\)$`)
			checkChips(r, s.blocks())
		})
	}
}

// readExample builds a copy of the example, and publishes it to a new tab.
func readExample(t *testing.T) (site, reader) {
	t.Helper()
	s := site{cgtest.NewFolder(t)}
	s.Copy(filepath.Join(cgtest.Root(), "testdata"), "testdata")
	s.Copy(filepath.Join(cgtest.Root(), "gh-pages"), "gh-pages")
	s.Write("cg.toml", (&cgtest.Folder{T: t, Dir: cgtest.Root()}).Read("cg.toml"))
	s.CG("site", "build")
	r := s.reader(t, browsertest.Start(t))
	r.Mount(siteURL, s.Path("testdata/site"))
	return s, r
}

func TestExample(t *testing.T) {
	t.Parallel()
	s, r := readExample(t)
	checkChips(r, s.blocks())

	seen := map[string]bool{}
	for _, name := range []string{"spherical/spans", "spherical/reflections", "iwahori/group", "iwahori/generation"} {
		r.visit(name)
		if strings.Contains(s.Read("gh-pages/notes.json"), name) {
			r.withNotes()
		}
		for _, word := range browsertest.Eval[[]string](r.Tab, `[...document.querySelectorAll(".cg-note")].flatMap(n => [n.dataset.kind, n.dataset.stale ?? "current"])`) {
			seen[word] = true
		}
	}
	equal(t, "kinds and states", slices.Sorted(maps.Keys(seen)), []string{"answer", "changed", "current", "orphaned", "reader", "upstream"})

	r.Phone()
	for _, name := range []string{"spherical/spans", "spherical/reflections", "iwahori/group", "iwahori/generation"} {
		r.visit(name)
		r.withNotes().catchClicks() // a finger is drawn to a link near it
		for _, key := range r.keys() {
			equal(t, "on a phone, the chip of "+key, r.turnTo(key, true), "bar")
		}
	}
}

func TestTheExamplesGraphShowsEachNodeWithItsChipAndNotes(t *testing.T) {
	t.Parallel()
	s, r := readExample(t)
	r.visit("spherical/graph.html")
	nodes := browsertest.Eval[[]string](r.Tab, `$$(".graph svg a").map(node => node.getAttribute("href"))`)
	equal(t, "nodes", len(nodes), 8)
	var notes map[string][]note
	cgtest.Must(t, json.Unmarshal([]byte(s.Read("gh-pages/notes.json")), &notes))
	for _, href := range nodes {
		_, id, _ := strings.Cut(href, "#")
		key := "spherical/" + id
		r.Click(`.graph [href="` + href + `"]`)
		r.Wait(`$("#panel").contains(blockOf($0)) && $$(".cg-note").length == $1`, key, len(notes[key]))
		r.Hover("#panel p")
		r.Wait(`shown()[0] == chipOf($0)`, key)
	}
}
