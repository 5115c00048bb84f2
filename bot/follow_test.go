package bot_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
)

const (
	leaves = "A forest with an edge has two vertices of degree one."
	paths  = "Paths and even cycles are bipartite."
	stars  = "No star on four points is Hamiltonian."
)

// lemmas writes a page of lemmas whose ids count from 1.
func (p *project) lemmas(texts ...string) {
	var body string
	for i, text := range texts {
		body += fmt.Sprintf(`<div class="lemma" id="n%d"><b>Lemma %[1]d.</b> %s</div>`, i+1, text)
	}
	p.Write("site/spherical/lemmas.html", cgtest.Page(body))
	p.CG("site", "deploy")
}

// askFromChip opens a thread as the comment link of a block does.
func (p *project) askFromChip(key, text string) int {
	var list []blocks.Block
	cgtest.Must(p.T, json.Unmarshal([]byte(p.CG("site", "blocks", "--json").Stdout), &list))
	i := slices.IndexFunc(list, func(b blocks.Block) bool { return b.Key == key })
	if i < 0 {
		p.T.Fatalf("there is no block %s", key)
	}
	text += fmt.Sprintf("\n\n---\n[%s](%s) · rev 2026-10-16 · %s", key, siteURL, list[i].Hash)
	number := p.hub.Open("ann", "["+key+"] Why?", text)
	p.hub.Label(number, key)
	return number
}

func (p *project) wantBlock(number int, key string, labels ...string) {
	p.T.Helper()
	p.poll(time.Minute)
	if got := p.overview().Threads[number-1].Block.Key; got != key {
		p.T.Errorf("#%d is about %q, want %q", number, got, key)
	}
	p.wantLabels(number, labels...)
}

func TestAThreadAndItsLabelFollowAnEditedBlock(t *testing.T) {
	p := newProject(t, config.Mirror)
	p.lemmas(leaves)
	n := p.askFromChip("spherical/n1", "Why two?")
	p.wantBlock(n, "spherical/n1", "spherical/n1")

	p.lemmas(paths, strings.Replace(leaves, "has", "contains", 1))
	p.wantBlock(n, "spherical/n2", "spherical/n2")
	p.lemmas(paths, stars)
	p.wantBlock(n, "")
	p.lemmas(paths, stars, leaves)
	p.wantBlock(n, "spherical/n3", "spherical/n3")
	if count := strings.Count(p.Read("local/"+pin.FileName), `"id":"memory:`); count != 1 {
		t.Errorf("one thread has %d memories", count)
	}
}

func TestACounterAlonePlacesNoThread(t *testing.T) {
	p := newProject(t, config.Mirror)
	p.lemmas(leaves)
	bare, quoting := p.askFromChip("spherical/n1", "Why two?"), p.askFromChip("spherical/n1", "> two vertices of degree one\n\nWhy?")
	p.lemmas(strings.Replace(leaves, "has", "contains", 1))
	p.wantBlock(bare, "", "spherical/n1")
	p.wantBlock(quoting, "spherical/n1", "spherical/n1")
}

func TestAThreadIsFiledAtHomeAndKeepsItsLabelThroughAMove(t *testing.T) {
	p := withWrongLemma(t, config.Mirror)
	p.Write("site/spherical/summary.html", cgtest.Page(strings.Replace(wrongLemmaBox, "lem-leaf", "again", 1)))
	p.deployed()
	n := p.hub.Open("ann", "[spherical/again]", "Why two?")
	p.poll(time.Minute)
	p.wantLabels(n, leafLemma)

	p.Write("site/spherical/graphs/trees.html", p.Read(treesPage))
	p.Remove(treesPage)
	p.deployed().poll(time.Minute)
	p.wantLabels(n, leafLemma)
	if b := p.overview().Threads[0].Block; b.Page != "spherical/graphs/trees.html" || !strings.HasPrefix(b.Name, "Lemma 1") {
		t.Errorf("its block is %+v", b)
	}

	for i, name := range []string{"Theorem 2", siteURL + "spherical/graphs/trees.html#thm-edges"} {
		p.CG("note", "publish", fmt.Sprint(p.ask("bob", "Why?")), "--block", name, "--text", fmt.Sprint("Answer ", i))
	}
	p.wantNotes("spherical/thm-edges", answer("Answer 0"), answer("Answer 1"))
}

func TestAThreadThatIsOpenedByHandMayNameItsBlockAsPeopleDo(t *testing.T) {
	p := newProject(t, config.Mirror)
	p.lemmas(leaves, paths)
	want := map[int]string{
		p.hub.Open("ann", "Lemma 2: why even?", ""):                                    "spherical/n2",
		p.hub.Open("ann", "[Theorem 5]Why?", ""):                                       "spherical/thm-main",
		p.hub.Open("ann", "Why?", "See "+siteURL+"spherical/lemmas.html#n1."):          "spherical/n1",
		p.hub.Open("ann", "Why?", "See https://example.com/spherical/lemmas.html#n1."): "",
		p.hub.Open("ann", "Definitions are unclear", ""):                               "",
		p.hub.Open("ann", "Lemma 99", ""):                                              "",
	}
	asked := p.hub.Open("ann", "Why?", "")
	p.hub.Comment(asked, "ann", "Lemma 1, I mean.")
	p.hub.Comment(asked, "bob", "Lemma 2?")
	want[asked] = "spherical/n1"
	p.poll(time.Minute)
	for n, key := range want {
		if got := p.state(n).Block.Key; got != key {
			t.Errorf("#%d is about %q, want %q", n, got, key)
		}
	}

	p.hub.Unlabel(1, "spherical/n2")
	p.lemmas(leaves, stars, paths)
	p.wantBlock(1, "spherical/n3", "spherical/n3")
}
