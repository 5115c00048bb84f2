package pin_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/pin"
)

func pinAll(site *pin.Site) (pins []pin.Pin) {
	for b := range site.All() {
		pins = append(pins, site.Pin(b))
	}
	return pins
}

func decisions(site *pin.Site, pins []pin.Pin) []pin.Decision {
	var edits [][]pin.Edit
	for _, p := range pins {
		edits = append(edits, site.Judge(p).Edits)
	}
	return site.Decisions(edits)
}

func TestOneEditIsOneDecision(t *testing.T) {
	t.Parallel()
	book := append(slices.Clone(chapters), counted(left+"|"+steps(units, primes)))
	pins := pinAll(graphs(t, book))
	for _, c := range []struct{ old, edited, want string }{
		{"shortest", "longest", "w/def-girth 2"},
		{"a+b", "a+2b", "w/lem-sum 4"},
		{"{Q}", "{R}", `\F 3`},
		{"s/2", "2s", "w/1/page 2"},
		{"every element", "each element", "w/n1.proof 2"},
		{"Lemma 3", "Lemma 8", ""},
	} {
		var got []string
		site := graphs(t, book, c.old, c.edited)
		for _, d := range decisions(site, pins) {
			got = append(got, fmt.Sprint(d.Key, " ", len(d.Marks)))
		}
		if strings.Join(got, ", ") != c.want {
			t.Errorf("%s: got %q, want %q", c.edited, got, c.want)
		}
	}
}

// web returns lemmas that cite those with some numbers, and say how often they were edited.
func web(cites [][]int, edits []int) string {
	var body strings.Builder
	for i, cited := range cites {
		fmt.Fprintf(&body, `<div class="lemma" id="lem:%d">Claim %[1]d holds from %d on.`, i, edits[i])
		for _, other := range cited {
			fmt.Fprintf(&body, ` <a href="#lem:%d">See</a>`, other)
		}
		body.WriteString("</div>")
	}
	return body.String()
}

// The model knows for each note which lemmas were edited since they were last waved through.
func TestWavingOneEditThroughLeavesEveryOther(t *testing.T) {
	t.Parallel()
	const size = 12
	for seed := range uint64(40) {
		random := rand.New(rand.NewPCG(seed, 0))
		cites, edits, open := make([][]int, size), make([]int, size), map[string]bool{}
		for range 16 { // Cycles come about too.
			from := random.IntN(size)
			cites[from] = append(cites[from], random.IntN(size))
		}
		site := siteOf(t, web(cites, edits))
		pins := pinAll(site)
		for range 8 {
			i := random.IntN(size)
			key := fmt.Sprint("w/lem:", i)
			open[key] = random.IntN(3) > 0
			if open[key] {
				edits[i]++
				site = siteOf(t, web(cites, edits))
			}
			for n, p := range pins {
				if !open[key] {
					p = site.Accept(p, key)
				}
				pins[n] = site.Place(p)
				keys := []string{p.Key}
				for d := range site.RestsOn(site.Block(p.Key)) {
					keys = append(keys, d.Key)
				}
				want := slices.DeleteFunc(keys, func(key string) bool { return !open[key] })
				var got []string
				for _, e := range site.Judge(pins[n]).Edits {
					got = append(got, e.Key)
				}
				if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(want))) {
					t.Fatalf("seed %d: the note on %s is marked by %q, want %q", seed, p.Key, got, want)
				}
			}
		}
	}
}

func TestWhatAnAcceptedEditCitesAnewMarksTheNote(t *testing.T) {
	chapters := []string{`<div class="definition" id="def">A graph is sparse if it has few edges.</div>
		<div class="theorem" id="thm">Every planar graph can be coloured with five colours.</div>
		<div class="lemma" id="lem">By <a href="#def">this</a> some vertex has a small degree.</div>`}
	cites := []string{"small degree", `small degree, as <a href="#thm">that</a> shows`}
	first := graphs(t, chapters)
	p := graphs(t, chapters, append(cites, "few edges", "some edges")...).Accept(first.Pin(first.Block("w/lem")), "w/lem")
	if p.Stale != pin.Upstream {
		t.Fatalf("with the other edit still to judge, the pin is %s", p.Stale)
	}
	p = graphs(t, chapters, cites...).Place(p)
	if p.Stale != pin.Current {
		t.Fatalf("with the other edit undone, the pin is %s: %s", p.Stale, p.Why())
	}
	if undone := first.Place(p); undone.Stale != pin.Current {
		t.Errorf("with both edits undone, the pin is %s: %s", undone.Stale, undone.Why())
	}
	if negated := graphs(t, chapters, append(cites, "can be", "cannot be")...).Place(p); negated.Stale != pin.Upstream {
		t.Errorf("with the theorem negated, the pin is %s", negated.Stale)
	}
}

func TestAnEditAtTheFootOfALongChainMarksAllOfIt(t *testing.T) {
	t.Parallel()
	const length = 5000
	cites, edits := make([][]int, length), make([]int, length)
	for i := 2; i < length; i++ {
		cites[i] = []int{i - 1, i - 2}
	}
	pins := pinAll(siteOf(t, web(cites, edits)))
	edits[1]++
	site := siteOf(t, web(cites, edits))
	if list := decisions(site, pins); len(list) != 1 || len(list[0].Marks) != length-1 {
		t.Errorf("there are %d decisions", len(list))
	}
	if via := site.Judge(pins[length-1]).Edits[0].Via; len(via) != 5 || via[4] != "…" {
		t.Errorf("the way is %q", via)
	}
}
