package compat

import (
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

var (
	releases = flag.String("releases", "", "the released `binaries`, parted by spaces; without them today's stands in")
	folders  = flag.String("pages", filepath.Join(cgtest.Root(), "testdata", "site"), "the `folders` of pages, parted by spaces")
	most     = flag.Int("notes", 60, "put this `many` notes on a site")
)

func TestReleasedProjectsOpenWhole(t *testing.T) {
	binaries := strings.Fields(*releases)
	if len(binaries) == 0 {
		binaries = []string{cgtest.Binary(t)}
	}
	for pages := range strings.FieldsSeq(*folders) {
		for _, release := range binaries {
			t.Run(filepath.Base(pages)+", "+filepath.Base(release), func(t *testing.T) { upgrade(t, release, pages) })
		}
	}
}

// upgrade has a release make a project, and today's cg open it: as it is, with gh-pages/ lost, and after an edit.
func upgrade(t *testing.T, release, pages string) {
	p, today := newProject(t, pages), cgtest.Binary(t)
	p.initialise(release)
	if _, err := p.try(release, "site", "build"); err != nil {
		t.Skipf("the release cannot build these pages: %v", err)
	}
	noted := p.live(release)
	stored, blocks, replies := p.entries(false), p.blocks(release), p.comments()
	t.Logf("the release has %d blocks, and %v", len(blocks), states(stored))
	saved := &project{Folder: cgtest.NewFolder(t)}
	saved.copyFolder(p.Dir, "project")
	restore := func() {
		for _, name := range []string{"site", "gh-pages", "local", "public.git"} {
			p.copyFolder(saved.Path("project/"+name), name)
		}
	}

	p.publish(today)
	homes := p.checkKeys(blocks, p.blocks(today))
	p.compare("after the upgrade", stored, p.entries(false), homes)
	p.compare("on the branch", stored, p.entries(true), homes)
	p.poll(today)
	if got := p.comments(); got != replies {
		t.Errorf("the threads had %d comments, and have %d", replies, got)
	}
	p.compareThreads(p.entries(false))
	if !strings.Contains(p.run(today, "site", "deploy"), "Nothing to deploy") {
		t.Errorf("a second deploy changes the branch:\n%.6000s", p.In("public.git").Git("show", "--unified=1", "gh-pages", "--", "notes.json", "checks.json"))
	}

	restore()
	p.Remove("gh-pages")
	p.publish(today)
	p.compare("with gh-pages/ lost", stored, p.entries(false), homes)

	edit := func(binary string) map[string]entry {
		restore()
		current := those(noted, func(b block) bool { return stored[b.Key].ID != "" && stored[b.Key].Stale == "" && b.Kind != "section" })
		for _, b := range spread(current, max(4, len(current)/15)) {
			p.reword(b, "lately")
		}
		p.run(binary, "site", "build")
		return p.entries(false)
	}
	p.compareMarks(stored, edit(release), edit(today))
}

// live gives the project a past, and returns the blocks that got notes.
func (p *project) live(release string) []block {
	all := p.blocks(release)
	resting := those(all, func(b block) bool { return len(b.Cites) > 0 || b.Kind == "proof" })
	noted := slices.Concat(spread(those(all, func(b block) bool { return b.Kind != "section" }), *most/2), spread(resting, *most/3), spread(all, *most/6))
	notes := map[string][]map[string]any{}
	for _, b := range noted {
		notes[b.Key] = []map[string]any{{"id": b.Key, "page": b.Page, "text": "A note."}}
	}
	data, err := json.Marshal(notes)
	cgtest.Must(p.T, err)
	p.Write("gh-pages/notes.json", string(data))
	p.askForChecks(release, noted)
	keys := slices.Sorted(maps.Keys(notes))
	if _, err := p.try(release, append([]string{"note", "confirm"}, keys...)...); err != nil { // The first release takes one at a time.
		for _, key := range keys {
			p.run(release, "note", "confirm", key)
		}
	}
	p.publish(release)
	for _, b := range spread(noted, max(3, len(noted)/10)) {
		p.hub.Open("ann", "["+b.Key+"] Why?", fmt.Sprintf("Why?\n\n---\n[%s](https://example.org/%s) · rev 2026-10-16 · %s", b.Key, b.Page, b.Hash))
	}
	p.poll(release)

	cited := those(all, func(b block) bool {
		return slices.ContainsFunc(noted, func(n block) bool { return slices.Contains(n.Cites, b.Key) })
	})
	for _, b := range slices.Concat(spread(noted[len(noted)/4:], 3), cited[max(len(cited)-1, 0):]) {
		p.reword(b, "formerly")
	}
	citedOnPage := func(b block) int { return len(those(cited, func(c block) bool { return c.Page == b.Page })) }
	if others := those(noted, func(b block) bool { return b.Page != noted[0].Page }); len(others) > 0 {
		p.Remove("site/" + slices.MinFunc(others, func(a, b block) int { return citedOnPage(a) - citedOnPage(b) }).Page)
	}
	p.publish(release)
	p.poll(release)
	return noted
}

// askForChecks has a few blocks ask for a check, and runs it, if the release has checks.
func (p *project) askForChecks(release string, noted []block) {
	if !strings.Contains(p.run(release, "site", "--help"), "verify") {
		return
	}
	p.Write("cg.toml", p.Read("cg.toml")+"[checks.fine]\nby = \"a shell\"\nrun = [\"sh\", \"-c\", \":\"]\n")
	for _, b := range spread(noted, 4) {
		id := ` id="` + b.ID + `"`
		p.Write("site/"+b.Page, strings.Replace(p.Read("site/"+b.Page), id, id+` data-cg-verify="fine"`, 1))
	}
	_, _ = p.try(release, "site", "verify") // A page may ask for a check of its own, which these settings lack.
}

func (p *project) comments() (count int) {
	for _, issue := range p.hub.Issues() {
		count += len(issue.Comments)
	}
	return count
}

func states(entries map[string]entry) map[string]int {
	counts := map[string]int{}
	for _, e := range entries {
		switch {
		case e.State != "":
			counts["checks "+e.State]++
		case e.Stale != "":
			counts[e.Stale]++
		default:
			counts["current"]++
		}
	}
	return counts
}

// checkKeys lists the released keys that are gone, which is right only for blocks that were false. It returns the home of each of today's.
// A heading that was taken for a statement, and is a section today, was false too.
func (p *project) checkKeys(released, today []block) (homes map[string]string) {
	wasStatement := map[string]bool{}
	for _, b := range released {
		wasStatement[b.Key] = b.Kind != "section" && b.Kind != "page"
	}
	homes = map[string]string{}
	for _, b := range today {
		if b.Kind != "section" || !wasStatement[b.Key] {
			homes[b.Key] = cmp.Or(b.SameAs, b.Key)
		}
	}
	if gone := those(released, func(b block) bool { return homes[b.Key] == "" }); len(gone) > 0 {
		p.T.Logf("%d keys are gone, such as %v", len(gone), spread(gone, 5))
	}
	return homes
}

// compare holds each note and check to its place and state. One on a copy belongs under its home.
func (p *project) compare(when string, stored, now map[string]entry, homes map[string]string) {
	for _, id := range slices.Sorted(maps.Keys(stored)) {
		was, is := stored[id], now[id]
		switch home := homes[was.key]; {
		case is.ID == "":
			p.T.Errorf("%s, %s is lost", when, id)
		case is.Stale != was.Stale || is.State != was.State:
			p.T.Errorf("%s, %s was %+v and is %+v", when, id, was, is)
		case home == "" && was.Stale != "orphaned":
			p.T.Logf("%s, %s, whose key is gone, is under %s", when, id, is.key)
		case is.key != home && was.Stale != "orphaned":
			p.T.Errorf("%s, %s is under %s", when, id, is.key)
		}
	}
}

// compareThreads wants each thread on the block that the note with its key stands under, or still at the id in its key.
func (p *project) compareThreads(entries map[string]entry) {
	for _, issue := range p.hub.Issues() {
		key, _, _ := strings.Cut(strings.TrimPrefix(issue.Title, "["), "]")
		note := entries[key]
		file := p.Read(fmt.Sprintf("local/threads/%d.md", issue.Number))
		inPlace := strings.Contains(file, "\nblock: "+note.key+"\n") || strings.Contains(file, "\nanchor: "+path.Base(key)+"\n")
		if !inPlace && note.Stale != "orphaned" {
			p.T.Errorf("the note on %s is under %s, and the thread has\n%.400s", key, note.key, file)
		}
	}
}

// compareMarks wants every mark that the release gives an edit. It counts those that today's cg gives in doubt.
func (p *project) compareMarks(stored, released, today map[string]entry) {
	marked, doubted := 0, 0
	for id, want := range released {
		switch {
		case stored[id].Stale != "":
		case want.Stale != "" && today[id].Stale == "":
			p.T.Errorf("an edit before the upgrade leaves %s current, and the release calls it %s", id, want.Stale)
		case want.Stale != "":
			marked++
		case today[id].Stale != "":
			doubted++
		}
	}
	p.T.Logf("edits before the upgrade mark %d, as in the release, and %d more in doubt", marked, doubted)
}
