package pin_test

import (
	"fmt"
	"maps"
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/notes"
)

// after returns what becomes of a stored note on a block of one site in another.
func after(t *testing.T, before, now map[string]string, key string) notes.Note {
	t.Helper()
	site := siteAt(t, before)
	if site.Block(key) == nil {
		t.Fatalf("there is no block %s", key)
	}
	return notes.Place(siteAt(t, now), stored(t, []notes.Note{{ID: "n", Text: "x", Pin: site.Pin(site.Block(key))}}))[0]
}

func bare(kind, text string) string {
	return fmt.Sprintf(`<div class=%q><b>%s.</b> %s</div>`, strings.ToLower(kind), kind, text)
}

func TestAFolderThatMovedPlacesWhatWasAlsoRewritten(t *testing.T) {
	t.Parallel()
	const rewritten = "In a finite ring, whatever is no zero divisor is a unit, as counting shows."
	before := map[string]string{
		"index.html":                 bare("Theorem", right),
		"nodes/units/index.html":     bare("Lemma", units),
		"nodes/units/report.html":    bare("Remark", primes),
		"nodes/fields/index.html":    bare("Lemma", fields),
		"nodes/obsolete/index.html":  bare("Lemma", "A hedge of five thorns is never trimmed twice."),
		"nodes/replaced/index.html":  bare("Lemma", "Seven bridges cannot be crossed once each."),
		"nodes/replaced/report.html": bare("Remark", left),
	}
	now := map[string]string{
		"index.html":                       before["index.html"],
		"nodes/rings/units/index.html":     bare("Lemma", rewritten),
		"nodes/rings/units/report.html":    before["nodes/units/report.html"],
		"nodes/rings/fields/index.html":    before["nodes/fields/index.html"],
		"nodes/rings/replaced/index.html":  bare("Lemma", "Compact operators form an ideal."),
		"nodes/rings/replaced/report.html": before["nodes/replaced/report.html"],
	}
	site := siteAt(t, before)
	for page, want := range map[string]string{
		"nodes/fields/index.html":   "nodes/rings/fields/index.html current",
		"nodes/units/index.html":    "nodes/rings/units/index.html changed",
		"nodes/replaced/index.html": "nodes/rings/replaced/index.html orphaned",
		"nodes/obsolete/index.html": "nodes/obsolete/index.html orphaned",
	} {
		n := after(t, before, now, site.About(site.Page(page)).Key)
		if got := fmt.Sprint(n.Page, " ", n.Stale); got != want {
			t.Errorf("the note on %s is on %s, want %s", page, got, want)
		}
	}
}

func TestAMoveMarksNothingThatCitesIt(t *testing.T) {
	t.Parallel()
	citing := `<div class="theorem" id="thm">By <a href="units/index.html">that lemma</a>, finite domains are fields.</div>`
	before := map[string]string{"units/index.html": bare("Lemma", units), "main.html": citing}
	for name, now := range map[string]map[string]string{
		"to a page beside it":    {"units/index.html": `<p>See <a href="node.html">the node</a>.</p>`, "units/node.html": bare("Lemma", units), "main.html": citing},
		"and the link is broken": {"rings/units.html": bare("Lemma", units), "main.html": citing},
	} {
		if n := after(t, before, now, "w/thm"); n.Stale != pin.Current {
			t.Errorf("%s: the note is %s: %s", name, n.Stale, n.Why())
		}
	}
	edited := map[string]string{"rings/units.html": bare("Lemma", unitsToo), "main.html": citing}
	if why := after(t, before, edited, "w/thm").Why(); !strings.HasSuffix(why, " changed") {
		t.Errorf("of a lemma that moved and was edited the mark says %q", why)
	}
}

func TestCopiesAreNoRivals(t *testing.T) {
	t.Parallel()
	alone := map[string]string{"rings.html": counted(primes, units)}
	printed := maps.Clone(alone)
	printed["print.html"] = `<h1>All chapters</h1>` + named(1, "Primes", primes) + `<div class="lemma"><b>Lemma 2.</b> ` + units + `</div>` + named(3, "Fields", fields)
	site := siteAt(t, printed)
	copies := site.Copies(site.Block("w/n2"))
	if len(copies) != 1 || site.Pin(copies[0]).Key != "w/n2" {
		t.Fatalf("the copies are %v", copies)
	}
	drifted := maps.Clone(printed)
	drifted["rings.html"] = counted(primes, unitsToo)
	for name, c := range map[string]struct {
		before, now map[string]string
		want        string
	}{
		"a copy comes":                {alone, printed, "n2 current"},
		"a copy goes":                 {printed, alone, "n2 current"},
		"only the home is edited":     {printed, drifted, "n2 changed"},
		"the home goes, and it stays": {printed, map[string]string{"print.html": printed["print.html"]}, "print/lemma-2 current"},
	} {
		if got := placeOf(after(t, c.before, c.now, "w/n2")); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestTheOnlyStatementOfAPageIsKnownThoughMostOfItGoes(t *testing.T) {
	t.Parallel()
	page := func(intro, text string) map[string]string {
		return map[string]string{"units.html": "<h1>" + intro + "</h1><p>" + intro + " at a glance.</p>" + bare("Lemma", text)}
	}
	before := page("Units", units+primes+fields+left)
	for text, want := range map[string]string{units: "units/lemma-1 changed", "Compact operators form an ideal.": "orphaned"} {
		if got := placeOf(after(t, before, page("Invertibility", text), "w/units/lemma-1")); got != want {
			t.Errorf("with %q the note is %s, want %s", text, got, want)
		}
	}
}

func TestAPageWithNoTextLeftAsItWasIsKnownByTheEndOfItsPath(t *testing.T) {
	t.Parallel()
	const rewritten = "In a finite ring, whatever is no zero divisor is a unit, as counting shows."
	lemma, other := bare("Lemma", units), bare("Lemma", rewritten)
	for name, c := range map[string]struct {
		before, now map[string]string
		want        string
	}{
		"it moved": {map[string]string{"a/units/index.html": lemma}, map[string]string{"a/rings/units/index.html": other}, "a/rings/units/index.html changed"},
		"a namesake stays": {
			map[string]string{"a/units/index.html": lemma, "b/units/index.html": bare("Lemma", primes)}, map[string]string{"b/units/index.html": other},
			"a/units/index.html orphaned",
		},
		"only the home page stays": {map[string]string{"a/units/index.html": lemma}, map[string]string{"index.html": other}, "a/units/index.html orphaned"},
	} {
		n := after(t, c.before, c.now, "w/a/units/lemma-1")
		if got := fmt.Sprint(n.Page, " ", n.Stale); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
	byHand := pin.Pin{Key: "w/gone", Page: "a/units/index.html"}
	if page := siteAt(t, map[string]string{"index.html": other}).Place(byHand).Page; page != byHand.Page {
		t.Errorf("an orphan that was written by hand is on %s", page)
	}
}

func TestAPageThatWasMissingAtAConfirmationMayComeBackEdited(t *testing.T) {
	t.Parallel()
	const citing = `<div class="theorem" id="thm">By <a href="units.html#a">that lemma</a>, finite domains are fields.</div>`
	with := func(text string) map[string]string {
		return map[string]string{"main.html": citing, "units.html": labelled("a", text)}
	}
	without := map[string]string{"main.html": citing}
	n, site := after(t, with(units), without, "w/thm"), siteAt(t, without)
	n.Pin = site.Confirm(n.Pin, site.Judge(n.Pin))
	list := stored(t, notes.Place(site, stored(t, []notes.Note{n})))
	if list[0].Stale != pin.Current {
		t.Errorf("the confirmed note is %s", list[0].Stale)
	}
	for text, want := range map[string]pin.State{units: pin.Current, unitsToo: pin.Upstream} {
		if got := notes.Place(siteAt(t, with(text)), list)[0].Stale; got != want {
			t.Errorf("with %q the note is %s, want %s", text, got, want)
		}
	}
}

func TestAStatementIsKnownByTheLabelThatItsPageLendsIt(t *testing.T) {
	t.Parallel()
	const rewritten = "In a finite ring, whatever is no zero divisor is a unit, as counting shows."
	node := func(label, text string) string { return "<h1>" + label + ": A claim</h1>" + bare("Lemma", text) }
	before := map[string]string{"graph.html": node("L1", units), "other.html": node("L2", primes)}
	for label, want := range map[string]string{"L1": "nodes/first/lemma-1 changed", "L3": "orphaned"} {
		now := map[string]string{"graph.html": "<p>Choose a node.</p>", "nodes/first.html": node(label, rewritten), "other.html": before["other.html"]}
		if got := placeOf(after(t, before, now, "w/graph/lemma-1")); got != want {
			t.Errorf("as %s the note is %s, want %s", label, got, want)
		}
	}
}
