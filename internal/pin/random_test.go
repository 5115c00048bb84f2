package pin_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/notes"
)

var seeds = flag.Int("seeds", 32, "revise this `many` books of each kind")

// A lemma is a statement with its proof. Its name stays with it through every edit.
type lemma struct {
	name        int
	text, proof []string
}

// A book is pages of lemmas, and the author who edits them.
type book struct {
	*rand.Rand
	pages [][]*lemma
	made  int
	write func(*book) []string
}

var (
	adjectives = strings.Fields("finite compact connected abelian normal regular simple dense closed bounded convex smooth proper free flat nilpotent")
	nouns      = strings.Fields("group ring field graph tree module lattice manifold measure operator sequence ideal matrix scheme algebra category")
	verbs      = strings.Fields("contains determines admits generates covers dominates induces embeds bounds splits")
	glue       = strings.Fields("a the of and is then for every there some with if only in to")
)

func (b *book) pick(words []string) string { return words[b.IntN(len(words))] }

// prose has the small vocabulary of one subject, so that any two statements share many words.
func (b *book) prose() (words []string) {
	for range 4 + b.IntN(8) {
		words = append(words, b.pick(glue), b.pick(adjectives), b.pick(slices.Concat(nouns, verbs)))
	}
	return words
}

// patterned statements share their whole frame.
func (b *book) patterned() []string {
	return strings.Fields(fmt.Sprintf(`Let \(X\) be a %s %s . Then every %s %s of \(X\) %s a %s %s of order at most %d .`,
		b.pick(adjectives), b.pick(nouns), b.pick(adjectives), b.pick(nouns), b.pick(verbs), b.pick(adjectives), b.pick(nouns), b.IntN(1000)))
}

func (b *book) newLemma() *lemma {
	b.made++
	l := &lemma{name: b.made, text: b.write(b), proof: b.prose()}
	if b.IntN(3) == 0 {
		l.proof = []string{b.pick([]string{"Omitted.", "Argue by induction on the number of vertices."})}
	}
	return l
}

// touched returns a text with one word changed, put in or taken out.
func (b *book) touched(text []string) []string {
	at := b.IntN(len(text))
	return slices.Replace(slices.Clone(text), at, at+b.IntN(2), []string{"strictly", "nearly"}[b.IntN(2):]...)
}

func (b *book) put(l *lemma) {
	page := &b.pages[b.IntN(len(b.pages))]
	*page = slices.Insert(*page, b.IntN(len(*page)+1), l)
}

// edit makes one revision, and returns the names of the lemmas whose statements it has touched.
func (b *book) edit() map[int]bool {
	touched := map[int]bool{}
	for range 1 + b.IntN(6) {
		page := &b.pages[b.IntN(len(b.pages))]
		if len(*page) == 0 {
			continue
		}
		at := b.IntN(len(*page))
		switch l := (*page)[at]; b.IntN(7) {
		case 0:
			b.put(b.newLemma())
		case 1:
			*page = slices.Delete(*page, at, at+1)
		case 2:
			(*page)[at] = b.newLemma()
		case 3:
			*page = slices.Delete(*page, at, at+1)
			b.put(l)
		case 4:
			l.proof = b.prose()
		default:
			if !touched[l.name] {
				l.text, touched[l.name] = b.touched(l.text), true
			}
		}
	}
	return touched
}

// markups write the heading and the id of the nth lemma of a page.
var markups = map[string]func(page, n int, l *lemma) string{
	"no ids":   func(_, _ int, _ *lemma) string { return "" },
	"counters": func(page, n int, _ *lemma) string { return fmt.Sprintf(` id="S%d.Thmtheorem%d"`, page, n) },
	"labels":   func(_, _ int, l *lemma) string { return fmt.Sprintf(` id="lem:%d-name"`, l.name) },
}

// publish returns the site, and what each of its blocks really is.
func (b *book) publish(t *testing.T, id func(page, n int, l *lemma) string) (*pin.Site, map[string]string) {
	var bodies, names []string
	for p, page := range b.pages {
		var body strings.Builder
		for n, l := range page {
			fmt.Fprintf(&body, `<div class="lemma"%s><b>Lemma %d.%d.</b> %s</div><div class="proof"><i>Proof.</i> %s</div>`,
				id(p, n+1, l), p+1, n+1, strings.Join(l.text, " "), strings.Join(l.proof, " "))
			names = append(names, fmt.Sprint(l.name), fmt.Sprint(l.name, ".proof"))
		}
		bodies = append(bodies, body.String())
	}
	site, truth := siteOf(t, bodies...), map[string]string{}
	for i, block := range slices.Collect(site.All()) {
		truth[block.Key] = names[i]
	}
	if len(truth) != len(names) {
		t.Fatalf("%d blocks for %d lemmas and proofs", len(truth), len(names))
	}
	return site, truth
}

// revise pins a note on every block of a seeded book, and follows them through a few revisions.
func revise(t *testing.T, b *book, id func(page, n int, l *lemma) string) (edited, followed int) {
	for range 18 {
		b.put(b.newLemma())
	}
	site, truth := b.publish(t, id)
	var list []notes.Note
	for block := range site.All() {
		list = append(list, notes.Note{ID: truth[block.Key], Text: "x"})
		list[len(list)-1].Pin = site.Pin(block)
	}
	for range 4 {
		touched, before := b.edit(), list
		site, truth = b.publish(t, id)
		list = notes.Place(site, stored(t, list))
		present := map[string]bool{}
		for _, name := range truth {
			present[name] = true
		}
		for i, n := range list {
			var name int
			_, _ = fmt.Sscan(strings.TrimSuffix(n.ID, ".proof"), &name)
			placed := n.Stale != pin.Orphaned
			switch {
			case placed && truth[n.Key] != n.ID:
				t.Errorf("the note on %s stands under %s: %s", n.ID, truth[n.Key], n.Diff())
			case !present[n.ID], before[i].Stale == pin.Orphaned:
			case touched[name] && placed:
				edited, followed = edited+1, followed+1
			case touched[name]:
				edited++
			case !placed:
				t.Errorf("the note on %s is orphaned, and its statement was not edited", n.ID)
			}
		}
	}
	return edited, followed
}

func TestNotesFollowTheirStatementsThroughRandomEdits(t *testing.T) {
	t.Parallel()
	for markup, id := range markups {
		for style, write := range map[string]func(*book) []string{"prose": (*book).prose, "patterned": (*book).patterned} {
			t.Run(markup+", "+style, func(t *testing.T) {
				var edited, followed int
				for seed := range uint64(*seeds) {
					e, f := revise(t, &book{Rand: rand.New(rand.NewPCG(seed, 0)), pages: make([][]*lemma, 3), write: write}, id)
					edited, followed = edited+e, followed+f
				}
				if t.Logf("%d of %d followed", followed, edited); edited < 5**seeds || 100*followed < 97*edited {
					t.Error("that is under 97%, or too few to tell")
				}
			})
		}
	}
}
