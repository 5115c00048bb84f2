package pin_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/notes"
)

const (
	units    = "In a finite ring every element that is no zero divisor has an inverse."
	unitsToo = "In a finite ring each element that is no zero divisor has an inverse."
	primes   = "A principal ideal domain has no nonzero prime ideal but its maximal ones."
	fields   = "The multiplicative group of a field with finitely many elements is cyclic."
	left     = "A module is flat if and only if tensoring with it on the left keeps every short exact sequence exact."
	right    = "A module is flat if and only if tensoring with it on the right keeps every short exact sequence exact."
)

// counted writes lemmas whose ids count from 1. A text after a bar is the lemma's proof.
func counted(texts ...string) string {
	var body strings.Builder
	for i, text := range texts {
		text, proof, proved := strings.Cut(text, "|")
		fmt.Fprintf(&body, `<div class="lemma" id="n%d"><b>Lemma %[1]d.</b> %s</div>`, i+1, text)
		if proved {
			body.WriteString(`<div class="proof">` + proof + `</div>`)
		}
	}
	return body.String()
}

func labelled(id, text string) string { return `<div class="lemma" id="` + id + `">` + text + `</div>` }
func proving(id string) string        { return `Prove <a href="#` + id + `">Lemma 9</a> with care.` }

func named(number int, name, text string) string {
	return fmt.Sprintf(`<div class="theorem"><b>Theorem %d (%s).</b> %s</div>`, number, name, text)
}

func steps(texts ...string) (body string) {
	for i, text := range texts {
		body += fmt.Sprintf(`<p id="step-%d">%s</p>`, i+1, text)
	}
	return body
}

// pinned returns a note on a block of a site, whose pages are parted by a form feed.
func pinned(t *testing.T, pages, key string) []notes.Note {
	site, list := siteOf(t, strings.Split(pages, "\f")...), []notes.Note{{ID: "n", Text: "x"}}
	list[0].Pin = site.Pin(site.Block("w/" + key))
	return list
}

func placeOf(n notes.Note) string {
	if n.Stale == pin.Orphaned {
		return "orphaned"
	}
	return fmt.Sprint(strings.TrimPrefix(n.Key, "w/"), " ", n.Stale)
}

func TestWhereANoteGoes(t *testing.T) {
	t.Parallel()
	cited := labelled("a", units) + labelled("b", primes)
	for _, c := range []struct {
		name, key string
		versions  []string
		want      string
		wantBare  string // if its records are lost
	}{
		{"a counter shifts", "n1", []string{counted(units), counted(primes, units)}, "n2 current", "n2 current"},
		{"a counter shifts and a word changes", "n1", []string{counted(units, fields), counted(primes, unitsToo, fields)}, "n2 changed", "orphaned"},
		{"that edit is undone", "n1", []string{counted(units), counted(primes, unitsToo), counted(primes, fields, units)}, "n3 current", "n3 current"},
		{"another statement takes its place", "n2", []string{counted(units, primes), counted(units, fields)}, "orphaned", "orphaned"},
		{"it goes, and the next moves up", "n1", []string{counted(units, primes), counted(primes)}, "orphaned", "orphaned"},
		{"it goes, and its dual stays", "n1", []string{counted(left, right), counted(right)}, "orphaned", "orphaned"},
		{"it goes, and its dual is edited", "n1", []string{counted(left, right), counted(right + " Always.")}, "orphaned", "orphaned"},
		{"it goes after its dual was written", "n1", []string{counted(left), counted(left, right), counted(right)}, "orphaned", "orphaned"},
		{"it is edited beside its dual", "n1", []string{counted(left, right), counted(units, left+" Always.", right)}, "n2 changed", "orphaned"},
		{"it is edited more than it differs from its dual", "n1", []string{counted(left, right), counted(units, strings.Replace(left, "keeps every", "leaves each", 1), right)}, "n2 changed", "orphaned"},
		{"it moves to another page and is edited", "n1", []string{counted(units) + "\f", labelled("a", primes) + "\f" + labelled("b", unitsToo)}, "b changed", "orphaned"},
		{"it is extended in its place", "n2", []string{counted(fields, units), counted(fields, units+left+primes+right)}, "n2 changed", "orphaned"},
		{"it is short, and its picture is redrawn", "n2", []string{
			counted(units, `It commutes: <svg><circle r="5"/></svg>`), counted(primes, `It commutes: <svg><circle r="6"/></svg>`),
		}, "n2 changed", "orphaned"},
		{"small edits add up", "n1", []string{
			counted("one two three four five six seven eight nine"), counted("A B C four five six seven eight nine"),
			counted(units, "A B C D E F seven eight nine"), counted(units, primes, "A B C D E F G H I"),
		}, "n3 changed", "orphaned"},

		{"it has its page to itself, and is reworded", "n1", []string{counted(units), counted("In a finite ring, whatever is no zero divisor is a unit, as counting shows.")}, "n1 changed", "orphaned"},
		{"a named one is reworded on another page", "p0/theorem-1", []string{
			named(1, "Fitting", units) + "\f", "\f" + named(4, "Fitting", "In a finite ring, whatever is no zero divisor is a unit, as counting shows."),
		}, "p1/theorem-4 changed", "orphaned"},
		{"one of another name takes its place", "p0/theorem-2", []string{
			named(1, "Krull", primes) + named(2, "Fitting", units), named(1, "Krull", primes) + named(2, "Wedderburn", "In a finite ring that is no zero ring every element commutes, if all are units."),
		}, "orphaned", "orphaned"},
		{"a paragraph under a heading becomes a lemma", "p0/units", []string{`<h2 id="units">Units</h2><p>` + left + `</p>`, counted(left)}, "n1 changed", "orphaned"},
		{"a heading goes, and its lemma stays", "p0/units", []string{`<h2 id="units">Units</h2>` + counted(left), counted(left)}, "orphaned", "orphaned"},
		{"a section that starts with its subsection moves", "p0/inner", []string{
			`<h1 id="outer">Rings</h1><h2 id="inner">Units</h2><p>` + left + "</p>\f", "\f" + `<h1 id="a">Rings</h1><h2 id="b">Units</h2><p>` + right + `</p>`,
		}, "p1/b changed", "orphaned"},

		{"a label that ends in a digit is rewritten", "lem-sl2", []string{labelled("lem-sl2", units), labelled("lem-sl2", primes)}, "lem-sl2 changed", "lem-sl2 changed"},
		{"a pinned key is rewritten", "own", []string{`<div class="lemma" data-cg-key="own">` + units + `</div>`, `<div class="lemma" data-cg-key="own">` + primes + `</div>`}, "own changed", "own changed"},
		{"a label is rewritten", "a", []string{labelled("a", units), labelled("a", primes)}, "a changed", "a changed"},
		{"a label is renamed and edited", "a", []string{labelled("a", units), labelled("b", unitsToo)}, "b changed", "orphaned"},
		{"a label passes to a new statement", "a", []string{labelled("a", units), labelled("a", primes) + labelled("b", unitsToo)}, "b changed", "a changed"},
		{"a label passes to its neighbour", "a", []string{cited, labelled("a", primes)}, "orphaned", "a changed"},

		{"a proof is rewritten as its counter shifts", "n1.proof", []string{counted(units + "|" + left), counted(primes+"|"+right, units+"|"+fields)}, "n2.proof changed", "orphaned"},
		{"a stock proof shifts", "n1.proof", []string{counted(units + "|Omitted."), counted(primes+"|Omitted.", units+"|Omitted.")}, "n2.proof current", "n2.proof current"},
		{"a proof's statement goes", "n1.proof", []string{counted(units + "|By induction on the degree."), counted(primes + "|By induction on the height.")}, "orphaned", "orphaned"},
		{"a step is put in before an edited one", "p0/step-1", []string{counted(left + "|" + steps(units)), counted(left + "|" + steps(primes, unitsToo))}, "p0/step-2 changed", "orphaned"},
		{"a step is rewritten", "p0/step-2", []string{counted(left + "|" + steps(units, primes)), counted(left + "|" + steps(units, fields))}, "p0/step-2 changed", "orphaned"},
		{"a step goes, and another comes", "p0/step-1", []string{counted(left + "|" + steps(units, primes)), counted(left + "|" + steps(primes, fields))}, "orphaned", "orphaned"},

		{"twins that cite other things shift", "n2", []string{cited + counted(proving("a"), proving("b")), cited + counted(fields, proving("a"), proving("b"))}, "n3 current", "n3 current"},
		{"one of those goes", "n1", []string{cited + counted(proving("a"), proving("b")), cited + counted(proving("b"))}, "orphaned", "n1 upstream"},
		{"twins with other neighbours shift", "n4", []string{counted(units, left, primes, left), counted(fields, right, units, left, primes, left)}, "n6 current", "n4 current"},
		{"one of those is edited", "n2", []string{counted(units, left, primes, left), counted(fields, units, left+" Always.", primes, left)}, "n3 changed", "orphaned"},
		{"its page is copied, and its neighbour is edited", "p0/theorem-2", []string{
			named(1, "A", units) + named(2, "B", left) + "\f", named(1, "A", unitsToo) + named(2, "B", left) + "\f" + named(1, "A", units) + named(2, "B", left),
		}, "p0/theorem-2 current", "p0/theorem-2 current"},
		{"twins in a row shift", "n2", []string{counted(left, left, left), counted(units, left, left, left)}, "n3 current", "n2 current"},
	} {
		list, bare := pinned(t, c.versions[0], c.key), pinned(t, c.versions[0], c.key)
		for _, pages := range c.versions[1:] {
			site := siteOf(t, strings.Split(pages, "\f")...)
			list, bare = notes.Place(site, stored(t, list)), notes.Place(site, withFile(t, bare, nil))
		}
		if got, gotBare := placeOf(list[0]), placeOf(bare[0]); got != c.want || gotBare != c.wantBare {
			t.Errorf("%s: got %q, and %q without records; want %q and %q", c.name, got, gotBare, c.want, c.wantBare)
		}
	}
}

func TestWhatChanged(t *testing.T) {
	t.Parallel()
	list := pinned(t, counted(`The sum \(a + b\) of odd numbers is always even.`), "n1")
	n := notes.Place(siteOf(t, counted(primes, `The sum \(a + c\) of odd numbers is always even.`)), stored(t, list))[0]
	if got, want := n.Diff(), `Lemma 2. The sum \(a + [-b-]{+c+}\) of odd numbers is always even.`; got != want {
		t.Errorf("the diff is %q, want %q", got, want)
	}
	if got, want := fmt.Sprint(n.Changes()), `[{w/n2 Lemma 2 p0.html#n2 **Lemma 1.** The sum \(a + b\) of odd numbers is always even. **Lemma 2.** The sum \(a + c\) of odd numbers is always even.}]`; got != want {
		t.Errorf("the changes are %s, want %s", got, want)
	}

	n = notes.Place(siteOf(t, counted(primes)), stored(t, []notes.Note{n}))[0]
	if n.Why() != "its block, Lemma 2, is gone" || n.Changes()[0].Before != `**Lemma 1.** The sum \(a + b\) of odd numbers is always even.` {
		t.Errorf("of the orphan: %s; %v", n.Why(), n.Changes())
	}
}

func TestADamagedRecordCountsAsMissingAndIsMadeAgain(t *testing.T) {
	t.Parallel()
	list := pinned(t, counted(units), "n1")
	whole := string(pin.Marshal(notes.Pins(list)))
	for _, damaged := range []string{"", whole[:40], whole[:len(whole)-20], strings.ReplaceAll(whole, `"}}`, `}`)} {
		list = withFile(t, list, []byte(damaged))
		if got := placeOf(notes.Place(siteOf(t, counted(primes, unitsToo)), list)[0]); got != "orphaned" {
			t.Errorf("with %.40q the note is %s", damaged, got)
		}
		if again := pin.Marshal(notes.Pins(notes.Place(siteOf(t, counted(units)), list))); string(again) != whole {
			t.Errorf("%.40q became %q", damaged, again)
		}
	}
	resaved := "\ufeff" + strings.ReplaceAll(whole, "\n", "\r\n")
	if got := placeOf(notes.Place(siteOf(t, counted(primes, unitsToo)), withFile(t, list, []byte(resaved)))[0]); got != "n2 changed" {
		t.Errorf("with other line ends the note is %s", got)
	}
}

func TestThousandsOfTwinsKeepTheirOrder(t *testing.T) {
	t.Parallel()
	const twins = 3000
	texts := strings.Split(strings.Repeat(left+"\n", twins-1)+left, "\n")
	site := siteOf(t, counted(texts...))
	var list []notes.Note
	for b := range site.All() {
		list = append(list, notes.Note{ID: b.Key, Text: "x"})
		list[len(list)-1].Pin = site.Pin(b)
	}
	for i, n := range notes.Place(siteOf(t, counted(append([]string{units}, texts...)...)), list) {
		if got, want := placeOf(n), fmt.Sprintf("n%d current", i+2); got != want {
			t.Fatalf("the note on %s is %s, want %s", n.ID, got, want)
		}
	}
}
