package migrate_test

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/depend"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/migrate"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/notes"
)

var bodies = map[string]string{
	"a.html": `<div hidden>\(\def\K{\mathbb{N}}\)</div>
		<div class="definition" id="def"><b>Definition 1.</b> A <em>hedge</em> is a forest in which no tree has six vertices.</div>
		<div class="lemma" id="lem"><b>Lemma 2.</b> The orders of the trees of a hedge lie in \(\K\), and skip one number.</div>`,
	"b.html": `<h2 id="uses">Uses</h2><p>We start with the easy case of paths.</p><p>Stars take a little more work than that.</p>
		<div class="theorem" id="thm"><b>Theorem 3.</b> By <a href="a.html#lem">Lemma 2</a>, the orders have a gap.</div>`,
}

// siteAfter returns the site after some replacements.
func siteAfter(t testing.TB, edits ...string) *pin.Site {
	t.Helper()
	return siteOf(t, bodies, edits...)
}

func siteOf(t testing.TB, bodies map[string]string, edits ...string) *pin.Site {
	t.Helper()
	scanner, err := blocks.NewScanner(blocks.Rules{SiteURL: "https://example.org/", Name: "w", Dir: "."})
	cgtest.Must(t, err)
	var pages []*blocks.Page
	for path, body := range bodies {
		source := cgtest.Page(strings.NewReplacer(edits...).Replace(body))
		page, err := scanner.Scan(path, []byte(source))
		cgtest.Must(t, err)
		page.Sum = blocks.Digest(source)[len(blocks.Reading)+1:]
		pages = append(pages, page)
	}
	return pin.NewSite(depend.New(blocks.NewIndex(pages, nil), nil))
}

// files are those of gh-pages/, by name.
type files map[string][]byte

func filesOf(t testing.TB, site *pin.Site, list []notes.Note) files {
	t.Helper()
	f := files{"notes.json": notes.Marshal(list), pin.FileName: pin.Marshal(notes.Pins(list))}
	for _, page := range site.Pages() {
		index, err := site.MarshalIndex(page, blocks.ScriptSettings{})
		cgtest.Must(t, err)
		f["blocks/"+page.Path+".json"] = index
	}
	return f
}

var hash = regexp.MustCompile(blocks.Reading + `:[0-9a-f]{12}`)

// readOtherwise makes the files look as if another reading had made them: each hash is another, and so is the spelling of bold.
func (f files) readOtherwise() files {
	other := files{}
	for name, data := range f {
		data = hash.ReplaceAllFunc(data, func(old []byte) []byte { return fmt.Appendf(nil, "h0:%.6x", sha256.Sum256(old)) })
		other[name] = []byte(strings.ReplaceAll(string(data), "**", "__"))
	}
	return other
}

// placed returns the notes as a build would leave them.
func (f files) placed(site *pin.Site) ([]notes.Note, error) {
	read := func(name string) []byte { return f[name] }
	list, err := notes.Parse("notes.json", f["notes.json"])
	stored := migrate.Open(migrate.Files{Read: read, Names: func() []string { return slices.Sorted(maps.Keys(f)) }})
	list = stored.Notes(notes.Attach(list, pin.NewFile(f[pin.FileName]).Records(), read))
	for i, p := range migrate.Pins(site, notes.Pins(list), stored) {
		list[i].Pin = p
	}
	return notes.Place(site, list), err
}

func noted(t testing.TB, site *pin.Site) (list []notes.Note) {
	t.Helper()
	for b := range site.All() {
		list = append(list, notes.Note{ID: b.ID, Text: "x", Pin: site.Pin(b)})
	}
	quoted, err := site.PinPassage(site.Block("w/b/uses"), "Stars take")
	cgtest.Must(t, err)
	return append(list, notes.Note{ID: "stars", Text: "x", Pin: quoted})
}

// marks returns the state of each note that has one, and where the note on a paragraph stands.
func marks(list []notes.Note) (all []string) {
	for _, n := range list {
		if n.Stale != pin.Current {
			all = append(all, fmt.Sprint(n.ID, " ", n.Stale))
		}
		if n.ID == "stars" && !strings.HasPrefix(n.Passage, "Stars take") {
			all = append(all, "stars left its paragraph")
		}
	}
	slices.Sort(all)
	return all
}

func TestAChangeOfTheReadingChangesNoMark(t *testing.T) {
	t.Parallel()
	for name, edit := range map[string][]string{
		"nothing":           nil,
		"a definition":      {"six", "seven"},
		"a cited lemma":     {"skip one", "skip no"},
		"a macro":           {"{N}", "{Z}"},
		"the paragraph":     {"little more", "lot more"},
		"another paragraph": {"easy case", "hard case"},
		"the numbers":       {"Lemma 2", "Lemma 5"},
		"a block that goes": {`class="lemma" id="lem"><b>Lemma 2.</b> The orders of the trees of a hedge lie in \(\K\), and skip one number.`, `>`},
	} {
		before, edited := siteAfter(t), siteAfter(t, edit...)
		list := noted(t, before)
		want := marks(notes.Place(edited, list))
		for when, stored := range map[string]files{
			"before the last build": filesOf(t, edited, notes.Place(edited, list)),
			"after the last build":  filesOf(t, before, list),
		} {
			moved, err := stored.readOtherwise().placed(edited)
			cgtest.Must(t, err)
			again, err := filesOf(t, edited, moved).placed(edited)
			cgtest.Must(t, err)
			undone, err := filesOf(t, edited, again).placed(before)
			cgtest.Must(t, err)
			if diff := cmp.Diff([][]string{want, want, nil}, [][]string{marks(moved), marks(again), marks(undone)}); diff != "" {
				t.Errorf("with an edit of %s %s; at first, at the next build, and with the edit undone:\n%s", name, when, diff)
			}
		}
	}
}

func TestAnEditThatWasWavedThroughStaysSo(t *testing.T) {
	t.Parallel()
	edited := siteAfter(t, "skip one", "omit one", "have a gap", "have no gap")
	list := noted(t, siteAfter(t))
	for i := range list {
		list[i].Pin = edited.Accept(list[i].Pin, "w/thm")
	}
	moved, err := filesOf(t, edited, notes.Place(edited, list)).readOtherwise().placed(edited)
	cgtest.Must(t, err)
	if diff := cmp.Diff([]string{"lem changed", "thm upstream"}, marks(moved)); diff != "" {
		t.Error(diff)
	}
}

func TestWithNoTextToCompareOnlyUnchangedPagesKeepTheirNotesCurrent(t *testing.T) {
	t.Parallel()
	before := siteAfter(t)
	stored := filesOf(t, before, slices.DeleteFunc(noted(t, before), func(n notes.Note) bool { return n.Quoted })).readOtherwise()
	delete(stored, pin.FileName)
	for edit, want := range map[string][]string{"": nil, "skip one": {"def changed", "lem changed", "thm upstream"}} {
		site := before
		if edit != "" {
			site = siteAfter(t, edit, "skip no")
		}
		moved, err := stored.placed(site)
		cgtest.Must(t, err)
		if diff := cmp.Diff(want, marks(moved)); diff != "" {
			t.Errorf("after an edit of %q: %s", edit, diff)
		}
	}
}

// No content of the files of the second release loses a note.
func FuzzFormat2(f *testing.F) {
	const (
		memory  = `{"key":"w/thm","page":"b.html","hash":"h1:1","text":"The orders have a gap.","role":"statement","rivals":[{"hash":"h1:2"}]}`
		grounds = `{"grounds":[{"kind":"block","key":"w/lem","digest":"h1:3","from":-1},{"kind":"macro","name":"\\K","digest":"4","text":"N","from":0}]}`
		index   = `{"hash":"h1:0","blocks":[{"key":"w/thm","hash":"h1:1","cites":["w/lem"]},{"key":"w/lem","hash":"h1:3","cites":["w/thm"]}]}`
	)
	f.Add([]byte(memory), []byte(grounds), []byte(index), "")
	f.Add([]byte("{"), []byte(`{"grounds":[{"from":7}]}`), []byte(index), "upstream")
	site := siteAfter(f)
	f.Fuzz(func(t *testing.T, memory, grounds, index []byte, state string) {
		name := func(data []byte) string { return fmt.Sprintf("%.8x", sha256.Sum256(data)) }
		if strings.Trim(state, "abcdefghijklmnopqrstuvwxyz") != "" {
			t.Skip()
		}
		entry := fmt.Sprintf(`{"w/thm":[{"text":"x","page":"b.html","hash":"h1:1","stale":%q,"kept":%q,"grounds":%q}]}`, state, name(memory), name(grounds))
		list, err := files{
			"notes.json": []byte(entry), "kept/" + name(memory) + ".json": memory, "kept/" + name(grounds) + ".json": grounds, "blocks/b.html.json": index,
		}.placed(site)
		if err != nil || len(list) != 1 || list[0].Text != "x" {
			t.Fatalf("got %v, %v", list, err)
		}
		pin.Marshal(notes.Pins(list))
	})
}

func TestTheBytesOfADrawnPageShowOnlyWhatTheyHold(t *testing.T) {
	t.Parallel()
	before := siteAfter(t)
	before.Page("a.html").Drawing = "drawn"
	stored := filesOf(t, before, noted(t, before)).readOtherwise()
	stored[pin.FileName] = []byte(strings.ReplaceAll(string(stored[pin.FileName]), ", and skip one number", " skip one number, and"))
	for file, want := range map[string][]string{
		`<script type="text/markdown">` + bodies["a.html"] + `</script>`: nil,
		`<script src="lemmas.js"></script>`:                              {"lem changed", "thm upstream"},
	} {
		site := siteAfter(t)
		site.PageBytes = func(string) ([]byte, error) { return []byte(file), nil }
		moved, err := stored.placed(site)
		cgtest.Must(t, err)
		if diff := cmp.Diff(want, marks(moved)); diff != "" {
			t.Errorf("with %.30s: %s", file, diff)
		}
	}
}

func TestABlockThatTheReadingKeysAnewStaysCurrent(t *testing.T) {
	t.Parallel()
	site := siteAfter(t)
	stored := filesOf(t, site, []notes.Note{{ID: "n", Text: "x", Pin: site.Pin(site.Block("w/thm"))}}).readOtherwise()
	for name, data := range stored { // That reading also lost a word.
		stored[name] = []byte(strings.NewReplacer(`"w/thm"`, `"w/b/theorem-9"`, "have a gap", "have a").Replace(string(data)))
	}
	moved, err := stored.placed(site)
	cgtest.Must(t, err)
	if moved[0].Key != "w/thm" || moved[0].Stale != pin.Current {
		t.Errorf("the note is %q on %s", moved[0].Stale, moved[0].Key)
	}
}
