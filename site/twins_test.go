package site_test

import (
	"slices"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
)

func (p *project) wantKeys(page string, want ...string) {
	p.T.Helper()
	var keys []string
	for _, b := range p.blocks() {
		if b.Page == page {
			keys = append(keys, b.Key)
		}
	}
	if !slices.Equal(keys, want) {
		p.T.Errorf("%s has the keys %q, want %q", page, keys, want)
	}
}

// wantNote builds, and checks where the only note stands.
func (p *project) wantNote(key string, state pin.State) {
	p.T.Helper()
	p.build()
	if n := p.notes()[0]; n.Key != key || n.Stale != state {
		p.T.Errorf("the note is %v under %s, want %v under %s: %s", n.Stale, n.Key, state, key, n.Why())
	}
}

func TestARepeatedKeyStopsTheBuildOnlyIfTheSettingsSaySo(t *testing.T) {
	p := newProject(t)
	p.addNotes(1)
	p.CG("note", "confirm", "1")
	p.site.Write("0.html", cgtest.Page(`<p id="def-a"><b>Definition 4.</b> A ring is local if it has one maximal ideal.</p>`))
	cgtest.Contains(t, p.Exits(1, "site", "build").Stderr, "error: the key w/def-a is used twice")

	p.Edit("cg.toml", "[site]", "[site]\non_duplicate = \"warn\"")
	for range 2 {
		cgtest.Contains(t, p.CG("site", "build").Stderr, "warning: the key w/def-a is used twice")
	}
	p.wantKeys("0.html", "w/0/definition-4")
	p.wantNote("w/a/definition-1", pin.Current)
	cgtest.Contains(t, p.deploy().Stderr, "used twice")
	cgtest.Contains(t, p.Exits(1, "site", "check").Stderr, "error: the key w/def-a is used twice", "0.html:", "a.html:")

	p.site.Edit("0.html", "def-a", "def-local")
	p.wantNote("w/def-a", pin.Current)
	p.CG("site", "check")
}

func TestAPageBesideAFolderOfItsName(t *testing.T) {
	p := newProject(t)
	const body = `<h2 id="intro">Introduction</h2><p><b>Lemma 1.</b> Lines meet.</p><p><i>Proof.</i> Look.</p>`
	p.site.Write("c.html", cgtest.Page(body))
	p.site.Write("c/index.html", cgtest.Page(body))
	p.build()
	p.wantKeys("c/index.html", "w/c/intro", "w/c/lemma-1", "w/c/lemma-1.proof")
	p.wantKeys("c.html", "w/c.html/intro", "w/c.html/lemma-1", "w/c.html/lemma-1.proof")
	p.CG("site", "check", "--strict", "--generated")
}
