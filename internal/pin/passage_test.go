package pin_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/notes"
)

func section(paragraphs ...string) string {
	return `<h2 id="s">Rings</h2><p>` + strings.Join(paragraphs, "</p><p>") + "</p>"
}

func quoted(t *testing.T, site *pin.Site, key, quote string) []notes.Note {
	t.Helper()
	p, err := site.PinPassage(site.Block(key), quote)
	cgtest.Must(t, err)
	return []notes.Note{{ID: "n", Text: "x", Pin: p}}
}

func TestAQuoteMustLieInOnePassage(t *testing.T) {
	t.Parallel()
	site := siteOf(t, section(left, right, units, units)+counted(primes))
	for quote, want := range map[string]error{
		"on the LEFT, keeps": nil, "is flat if and only if": blocks.ErrQuoteRepeated, "no zero divisor": blocks.ErrQuoteRepeated,
		"on the top": blocks.ErrQuoteAbsent, " ": blocks.ErrQuoteAbsent,
	} {
		if _, err := site.PinPassage(site.Block("w/p0/s"), quote); !errors.Is(err, want) {
			t.Errorf("%q gives %v, want %v", quote, err, want)
		}
	}
	if n := quoted(t, site, "w/p0/s", "principal ideal")[0]; n.Key != "w/n1" {
		t.Errorf("words of the lemma in the section give a pin of %s", n.Key)
	}
}

func TestOnlyItsOwnPassageAndWhatThatCitesMarkANote(t *testing.T) {
	t.Parallel()
	citing := `By <a href="#n1">the lemma</a> all is well.`
	before := siteOf(t, section(left, citing, right)+counted(primes))
	for name, c := range map[string]struct {
		quote, now, want string
	}{
		"another is edited":        {"on the left", section(left, citing, units) + counted(primes), "current: " + left},
		"another cites an edit":    {"on the left", section(left, citing, right) + counted(primes+" Always."), "current: " + left},
		"it cites an edit":         {"all is well", section(left, citing, right) + counted(primes+" Always."), "upstream: By the lemma all is well."},
		"it is edited":             {"on the left", section(citing, right, left+" Always.") + counted(primes), "changed: " + left + " Always."},
		"it goes, its dual stays":  {"on the left", section(citing, right) + counted(primes), "changed: "},
		"and its dual is edited":   {"on the left", section(citing, right+" Always.") + counted(primes), "changed: "},
		"it comes to stand twice":  {"on the left", section(left, citing, left) + counted(primes), "current: "},
		"its neighbours are moved": {"on the left", section(right, citing, left) + counted(primes), "current: " + left},
	} {
		n := notes.Place(siteOf(t, c.now), stored(t, quoted(t, before, "w/p0/s", c.quote)))[0]
		if got := n.Stale.String() + ": " + n.Passage; got != c.want || n.Key != "w/p0/s" {
			t.Errorf("%s: got %q under %s, want %q", name, got, n.Key, c.want)
		}
	}
}

func TestNotesOnParagraphsThroughRandomEdits(t *testing.T) {
	t.Parallel()
	edited, followed := 0, 0
	for seed := range uint64(100) {
		b := &book{Rand: rand.New(rand.NewPCG(seed, 0)), pages: make([][]*lemma, 1), write: (*book).prose}
		if seed%2 == 1 {
			b.write = (*book).patterned
		}
		for range 8 {
			b.put(b.newLemma())
		}
		texts := func() (list []string, byName map[int]string) {
			byName = map[int]string{}
			for _, l := range b.pages[0] {
				byName[l.name] = strings.Join(l.text, " ")
				list = append(list, byName[l.name])
			}
			return list, byName
		}
		list, was := texts()
		site := siteOf(t, section(list...))
		var pinned []notes.Note
		for name, text := range was {
			n := quoted(t, site, "w/p0/s", text)[0]
			n.ID, n.Issue = text, name
			pinned = append(pinned, n)
		}
		b.edit()
		list, is := texts()
		for _, n := range notes.Place(siteOf(t, section(list...)), stored(t, pinned)) {
			same := is[n.Issue] == was[n.Issue]
			standsAt := slices.IndexFunc(list, func(text string) bool { return strings.HasPrefix(text, n.Passage) })
			switch {
			case same != (n.Stale == pin.Current), same && n.Passage == "":
				t.Errorf("seed %d: the note on %q is %s, at %q", seed, was[n.Issue], n.Stale, n.Passage)
			case n.Passage != "" && (standsAt < 0 || list[standsAt] != is[n.Issue]):
				t.Errorf("seed %d: the note on %q stands at %q", seed, was[n.Issue], n.Passage)
			case !same && is[n.Issue] != "":
				edited++
				followed += min(len(n.Passage), 1)
			}
		}
	}
	if edited < 50 || 100*followed < 95*edited {
		t.Errorf("%d of %d edited paragraphs were followed", followed, edited)
	}
}
