package impact_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/githubtest"
	"github.com/cwlin4916/collaborative-generation/internal/impact"
)

const (
	spansPage = "spherical/spans.html"
	// wordOfSpan is in the definition of a span, and nowhere else.
	wordOfSpan = "finite sums"
)

// An author has the example's settings, and its pages in a repository of their own.
type author struct {
	*cgtest.Folder
	site *cgtest.Folder
}

func newAuthor(t *testing.T) author {
	t.Parallel()
	return authorIn(cgtest.NewFolder(t))
}

func authorIn(f *cgtest.Folder) author {
	f.Copy(filepath.Join(cgtest.Root(), "testdata", "site"), "testdata/site")
	f.Write("cg.toml", (&cgtest.Folder{T: f.T, Dir: cgtest.Root()}).Read("cg.toml"))
	a := author{f, f.In("testdata/site")}
	a.site.Git("init", "-q")
	a.commit("Write the pages")
	return a
}

func (a author) commit(message string) {
	a.site.Git("add", "-A")
	a.site.Git("commit", "-q", "--allow-empty", "-m", message)
}

func (a author) removeBlock(id string) {
	block := regexp.MustCompile(`(?s)<div class="\w+" id="` + id + `">.*?</div>`)
	a.site.Edit(spansPage, block.FindString(a.site.Read(spansPage)), "")
}

func impactOf(f *cgtest.Folder, args ...string) (im impact.Impact) {
	f.T.Helper()
	cgtest.Must(f.T, json.Unmarshal([]byte(f.CG(append([]string{"site", "impact", "--json"}, args...)...).Stdout), &im))
	return im
}

// wantFindings compares the sorted keys of each of the six lists. One that want lacks must be empty.
func wantFindings(f *cgtest.Folder, want map[string][]string, args ...string) {
	f.T.Helper()
	var lists map[string]json.RawMessage
	cgtest.Must(f.T, json.Unmarshal([]byte(f.CG(append([]string{"site", "impact", "--json"}, args...)...).Stdout), &lists))
	for _, name := range []string{"changed", "added", "moved", "removed", "affected", "dangling"} {
		var list []struct{ Key string }
		if err := json.Unmarshal(lists[name], &list); err != nil || list == nil {
			f.T.Fatalf("%s is no array: %s", name, lists[name])
		}
		var keys []string
		for _, item := range list {
			keys = append(keys, item.Key)
		}
		slices.Sort(keys)
		if diff := cmp.Diff(slices.Sorted(slices.Values(want[name])), keys); diff != "" {
			f.T.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}

var usersOfSpan = []string{
	"spherical/thm-main", "spherical/thm-main.proof", "spherical/spans/step-1", "spherical/spans/step-2",
	"spherical/cor-count.proof", "spherical/reflections/step-1",
	"spherical/reflections/step-2", // which has the word, and no link
}

func TestImpactOfEditingADefinition(t *testing.T) {
	a := newAuthor(t)
	cgtest.Contains(t, a.CG("site", "impact").Stdout, "No block differs from HEAD")
	a.CG("site", "build") // the script line is no edit
	wantFindings(a.Folder, nil)

	a.site.Edit(spansPage, wordOfSpan, "convergent sums")
	before := a.site.Files()
	want := map[string][]string{"changed": {"spherical/def-span"}, "affected": usersOfSpan}
	wantFindings(a.Folder, want, "--strict")
	brief := a.CG("site", "impact").Stdout
	cgtest.Contains(t, brief, "Nothing here needs a decision", "Definition 1 (Span)", "[-finite-]{+convergent+} sums", "testdata/site/spherical/spans.html:", "1 changed, 7 affected")
	cgtest.Lacks(t, brief, "rests on")
	cgtest.Contains(t, a.CG("site", "impact", "--all").Stdout, "rests on Theorem 5 (Thick sets span) → Definition 1 (Span): changed")
	if !maps.Equal(before, a.site.Files()) {
		t.Error("a page or the repository changed")
	}

	a.commit("Edit")
	wantFindings(a.Folder, nil)
	wantFindings(a.Folder, want, "HEAD~1")
	wantFindings(a.Folder, want, "--against", filepath.Join(cgtest.Root(), "testdata", "site"))
}

func TestImpactOfRemovingADefinition(t *testing.T) {
	a := newAuthor(t)
	a.site.Edit(spansPage, "Every proper", `<a href="#never-was">Every</a> proper`)
	a.commit("A link that is dead already")
	a.removeBlock("def-span")
	dangling := []string{
		"spherical/thm-main", // by its link, and the rest by the term
		"spherical/thm-main", "spherical/thm-main.proof", "spherical/cor-count.proof", "spherical/reflections/step-1", "spherical/reflections/step-2",
	}
	wantFindings(a.Folder, map[string][]string{"removed": {"spherical/def-span"}, "affected": usersOfSpan, "dangling": dangling})
	cgtest.Contains(t, a.Exits(1, "site", "impact", "--strict").Stdout, "links to spherical/spans.html#def-span, which led to Definition 1 (Span)")
}

func TestImpactOfEditingAProof(t *testing.T) {
	a := newAuthor(t)
	a.site.Edit(spansPage, "by linearity", "by bilinearity")
	wantFindings(a.Folder, map[string][]string{"changed": {"spherical/thm-main.proof", "spherical/spans/step-2"}})
	if out := a.CG("site", "impact").Stdout; strings.Count(out, "bilinearity") != 1 {
		t.Errorf("the edit is not shown once:\n%s", out)
	}
}

func TestImpactOfEditingASection(t *testing.T) {
	a := newAuthor(t)
	a.site.Edit(spansPage, "a real inner", "a complex inner")
	a.site.Edit(spansPage, "equal or opposite", "<em>equal</em> or contrary")
	a.site.Edit(spansPage, "Every proper", "Every <em>proper</em>")
	a.site.Edit(spansPage, "Theorem 5", "Theorem 6")
	got := map[string]string{}
	for _, b := range impactOf(a.Folder).Changed {
		got[b.Key] = regexp.MustCompile(`\[-.*\+}`).FindString(b.Diff)
	}
	want := map[string]string{"spherical/spans/definitions": "[-real-]{+complex+}", "spherical/ex-plane": "[-opposite-]{+contrary+}", "spherical/lem-normal": ""}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestImpactOfRenaming(t *testing.T) {
	a := newAuthor(t)
	a.site.Edit(spansPage, `id="def-span"`, `id="def-hull"`)
	cgtest.Contains(t, a.Exits(1, "site", "impact", "--strict", "--all").Stdout, "was spherical/def-span", "which is now spherical/spans.html#def-hull")
	a.site.Edit(spansPage, `"#def-span"`, `"#def-hull"`)
	wantFindings(a.Folder, map[string][]string{"moved": {"spherical/def-hull"}}, "--strict")
}

func TestImpactOfPagesThatComeAndGo(t *testing.T) {
	a := newAuthor(t)
	a.site.Remove("iwahori/generation.html")
	a.site.Write("iwahori/néw page.html", cgtest.Page(`<div class="lemma" id="lem-new">Untracked, and counted.</div>`))
	im := impactOf(a.Folder)
	if len(im.Added) != 1 || im.Added[0].Key != "iwahori/lem-new" || len(im.Removed) != 10 || len(im.Affected) > 0 {
		t.Errorf("%+v", im)
	}
}

func TestImpactWithTheSiteInAFolderOfTheRepository(t *testing.T) {
	a := newAuthor(t)
	a.site.Remove(".git")
	a.Git("init", "-q")
	a.commit("Write the pages")
	a.site.Edit(spansPage, wordOfSpan, "sums")
	wantFindings(a.Folder, map[string][]string{"changed": {"spherical/def-span"}, "affected": usersOfSpan})
}

func (a author) writeNotes(keys ...string) {
	list := map[string][]map[string]any{}
	for i, key := range keys {
		list[key] = []map[string]any{{"issue": i + 1, "by": "example", "page": spansPage, "rev": "2026-10-16", "date": "2026-10-20", "text": "A private-looking note."}}
	}
	data, err := json.Marshal(list)
	cgtest.Must(a.T, err)
	a.Write("gh-pages/notes.json", string(data))
	for i := range keys {
		a.CG("note", "confirm", fmt.Sprint(i+1))
	}
}

// openThreads mirrors a thread for each title.
func (a author) openThreads(titles ...string) *githubtest.Server {
	hub := githubtest.New(a.T)
	a.Edit("cg.toml", `repo = "example/collaborative-generation"`, fmt.Sprintf("repo = %q\napi_url = %q", githubtest.Repo, hub.URL))
	a.Env = append(a.Env, "GH_TOKEN="+githubtest.Token)
	for _, title := range titles {
		hub.Open("ada", title, "A private question.")
	}
	a.CG("bot", "pull")
	return hub
}

func TestImpactOnNotesAndThreads(t *testing.T) {
	a := newAuthor(t)
	a.writeNotes("spherical/def-span", "spherical/thm-main", "spherical/ex-plane", "spherical/lem-normal")
	hub := a.openThreads("[spherical/def-span] Why\x1b[2J?", "[spherical/thm-main] How?", "[spherical/ex-plane] Gone?", "[spherical/lem-normal] No", "[spherical/def-span] Closed")
	hub.Close(5)
	a.CG("bot", "pull")
	hub.Requests() // empties the log
	a.site.Edit(spansPage, wordOfSpan, "sums")
	a.removeBlock("ex-plane")

	touched := func() (list []string) {
		im := impactOf(a.Folder)
		for _, n := range im.Notes {
			list = append(list, fmt.Sprintf("note %d %s %s", n.Issue, n.Effect, string(n.Stale)))
		}
		for _, thread := range im.Threads {
			list = append(list, fmt.Sprintf("thread %d %s", thread.Issue, thread.Effect))
		}
		slices.Sort(list)
		return list
	}
	want := []string{
		"note 1 changed changed", "note 2 affected upstream", "note 3 removed orphaned",
		"thread 1 changed", "thread 2 affected", "thread 3 removed",
	}
	if diff := cmp.Diff(want, touched()); diff != "" {
		t.Error(diff)
	}
	cgtest.Lacks(t, a.CG("site", "impact", "--all").Stdout, "\x1b")
	brief := a.CG("site", "impact").Stdout
	cgtest.Contains(t, brief, "touches 2 notes, 2 open threads (#1, #2)", "#3 on Example 3")
	if !strings.HasPrefix(brief, "Edits to judge (2)\n  Definition 1 (Span)  spherical/def-span") {
		t.Errorf("it does not start with what needs the author:\n%s", brief)
	}
	if len(hub.Requests()) > 0 {
		t.Error("impact used the network")
	}
	a.CG("note", "confirm", "1")
	a.CG("note", "confirm", "2")
	if diff := cmp.Diff(want[2:], touched()); diff != "" {
		t.Errorf("after confirming:\n%s", diff)
	}

	a.Write("gh-pages/notes.json", "{")
	r := a.CG("site", "impact")
	cgtest.Contains(t, r.Stderr, "notes are left out")
	cgtest.Contains(t, r.Stdout, "spherical/def-span", "touches 2 open threads (#1, #2)")
}

func TestAnEditOfAStepIsListedOnceWithAllThatItTouches(t *testing.T) {
	a := newAuthor(t)
	a.writeNotes("spherical/thm-main.proof", "spherical/spans/step-2")
	a.openThreads("[spherical/spans/step-2] Why?")
	a.site.Edit(spansPage, "by linearity", "by bilinearity")
	for _, out := range []string{a.CG("site", "impact").Stdout, a.CG("status").Stdout} {
		cgtest.Contains(t, out, "Proof of Theorem 5", "2 notes, 1 open thread (#1)")
		if strings.Count(out, "bilinearity") != 1 {
			t.Errorf("the edit is not shown once:\n%s", out)
		}
	}
}

func TestASmallEditDoesNotHideAnEarlierOneThatIsStillToJudge(t *testing.T) {
	a := newAuthor(t)
	a.CG("note", "add", "spherical/thm-main.proof", "--text", "A hint.")
	a.site.Edit(spansPage, "by linearity", "by convexity")
	cgtest.Lacks(t, a.CG("site", "impact").Stdout, "since it was last confirmed")
	a.commit("Change the argument")
	a.site.Edit(spansPage, "by convexity", "by plain convexity")
	cgtest.Contains(t, a.CG("site", "impact").Stdout, "{+plain+}", "since it was last confirmed", "[-linearity")
	cgtest.Contains(t, impactOf(a.Folder).Edits[0].EarlierDiff, "linearity")
}

func TestImpactOnANoteWithOnlyARev(t *testing.T) {
	a := newAuthor(t)
	a.CG("site", "build")
	a.commit("Add the script line")
	rev := regexp.MustCompile(`"rev": ?"([^"]+)"`).FindStringSubmatch(a.Read("gh-pages/blocks/" + spansPage + ".json"))[1]
	a.Write("gh-pages/notes.json", fmt.Sprintf(`{"spherical/lem-normal": [{"issue": 7, "by": "example", "page": %q, "rev": %q, "date": "2020-01-01", "text": "Old."}]}`, spansPage, rev))
	cgtest.Contains(t, a.CG("site", "impact").Stdout, "No block differs")

	a.site.Edit(spansPage, wordOfSpan, "sums")
	a.site.Edit(spansPage, `content="`+rev, `content="2099-01-01`)
	cgtest.Contains(t, a.CG("site", "impact").Stdout, "Notes to judge one by one (1)", "#7 on Lemma 4", "stale: changed")
	cgtest.Contains(t, a.CG("site", "build").Stdout, "is changed")
}

func TestImpactWithNothingToCompare(t *testing.T) {
	a := newAuthor(t)
	a.writeNotes("spherical/def-span")
	a.removeBlock("def-span")
	fails := func(cause string, args ...string) {
		t.Helper()
		r := a.Exits(1, append([]string{"site", "impact"}, args...)...)
		cgtest.Contains(t, r.Stderr, cause, "fix:")
		cgtest.Contains(t, r.Stdout, "links to spherical/spans.html#def-span", "stale: orphaned")
	}
	fails(`no revision "nope"`, "nope")
	fails(`no revision "--output=x"`, "--", "--output=x")
	fails("no folder nowhere", "--against", "nowhere")
	a.Exits(2, "site", "impact", "HEAD", "--against", ".")
	a.Exits(2, "site", "impact", "--against", "")
	a.Exits(2, "site", "impact", "--min-confidence", "70")
	cgtest.Contains(t, a.CG("site", "impact", "--against", a.In("empty").Dir).Stderr, "every block counts as added")

	a.commit("Remove")
	a.Git("clone", "-q", "--depth=1", "file://"+a.site.Dir, "shallow")
	a.Edit("cg.toml", "testdata/site", "shallow")
	wantFindings(a.Folder, nil)
	fails("shallow clone", "HEAD~1")

	a.Remove("shallow/.git")
	a.Env = append(a.Env, "GIT_CEILING_DIRECTORIES="+a.Dir)
	fails("not in a git repository")
	a.In("shallow").Git("init", "-q")
	fails("no commit")
}

func TestImpactBesideAFaultyPage(t *testing.T) {
	a := newAuthor(t)
	a.site.Write("iwahori/group.html", cgtest.Page(strings.Repeat("<div>", 5000)))
	a.site.Edit(spansPage, wordOfSpan, "sums")
	wantFindings(a.Folder, map[string][]string{"changed": {"spherical/def-span"}, "affected": usersOfSpan}, "--strict")
	cgtest.Contains(t, a.CG("site", "impact").Stderr, "group.html", "warning")
}

func TestImpactOfALongChain(t *testing.T) {
	a := newAuthor(t)
	const length = 1_000
	var page strings.Builder
	page.WriteString(`<div class="lemma" id="lem-0">The first.</div>`)
	for i := range length {
		fmt.Fprintf(&page, `<div class="lemma" id="lem-%d">By <a href="#lem-%d">that</a>, case %[1]d holds.</div>`+"\n", i+1, i)
	}
	a.site.Write("spherical/chain.html", cgtest.Page(page.String()))
	a.commit("A chain")
	a.site.Edit("spherical/chain.html", "The first.", "The very first.")

	affected := impactOf(a.Folder).Affected
	if len(affected) != length {
		t.Fatalf("%d blocks are affected", len(affected))
	}
	if last := affected[length-1]; last.Depth != length || len(last.Chain) != 12 || last.Chain[0] != last.Key || last.Chain[11] != "spherical/lem-0" {
		t.Errorf("%+v", last)
	}
	cgtest.Contains(t, a.CG("site", "impact", "--all").Stdout, "(996 more) → ")
	out := a.CG("site", "impact").Stdout
	cgtest.Contains(t, out, "affects 1000 blocks")
	if len(out) > 1000 {
		t.Errorf("the output has %d bytes", len(out))
	}
}

// The expected findings were read off the two pairs' diffs. C6s itself is not affected, since its list of uses cites from its proof.
func TestImpactOnPublishedRevisions(t *testing.T) {
	t.Parallel()
	for generator, want := range map[string]map[string][]string{
		"sphinx": nil,
		"leanblueprint": {
			"changed": {"w/C3"}, "added": {"w/C6x", "w/C6x.proof"},
			"affected": {"w/C6", "w/C6a", "w/C6b", "w/C6c", "w/C6.proof", "w/C6a.proof", "w/C6b.proof", "w/C6c.proof", "w/C6s.proof"},
		},
	} {
		t.Run(generator, func(t *testing.T) {
			f := cgtest.NewFolder(t)
			f.Copy(cgtest.Corpus(t, "history", generator, "after"), "site")
			f.CG("init", "site", "--repo", "example/comments", "--site-url", "https://example.org/", "--workspace", "w=.")
			wantFindings(f, want, "--strict", "--against", cgtest.Corpus(t, "history", generator, "before"))
		})
	}
}

func TestImpactOfRemovingAPageThatIsLinkedAsAFolder(t *testing.T) {
	a := newAuthor(t)
	a.site.Write("iwahori/extra/index.html", cgtest.Page(`<div class="lemma" id="lem-extra">Soon gone.</div>`))
	a.site.Edit("iwahori/group.html", "<h1>", `<p><a href="extra/#lem-extra">Outside any block</a></p><h1>`)
	a.commit("Add a page")
	a.site.Remove("iwahori/extra")
	wantFindings(a.Folder, map[string][]string{"removed": {"iwahori/lem-extra"}, "affected": {"iwahori/group/page"}, "dangling": {"iwahori/group/page"}})
}
