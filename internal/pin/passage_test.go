package pin_test

import (
	"errors"
	"fmt"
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

func TestANoteGoesWhereItsParagraphGoes(t *testing.T) {
	t.Parallel()
	const other = `<h2 id="t">Fields</h2>`
	p := func(text string) string { return "<p>" + text + "</p>" }
	usual := []string{section(units, left) + other + p(primes), p("The end.")}
	for name, c := range map[string]struct {
		before, after []string // the pages
		want          string
	}{
		"a heading comes":           {usual, []string{section(units) + `<h3 id="u">Flatness</h3>` + p(left) + other + p(primes)}, "current w/p0/u"},
		"its heading goes":          {[]string{other + p(primes) + section(units, left)}, []string{other + p(primes) + p(units) + p(left)}, "current w/p0/t"},
		"to another section":        {usual, []string{section(units) + other + p(left) + p(primes)}, "current w/p0/t"},
		"to another page":           {usual, []string{section(units) + other + p(primes), other + p("The end.") + p(left)}, "current w/p1/t"},
		"edited, and copied first":  {usual, []string{section(units, left+" Always.") + other + p(primes), other + p(left)}, "changed w/p0/s"},
		"it goes, its twin stays":   {[]string{section(units, left) + other + p(left)}, []string{section(units) + other + p(left)}, "changed w/p0/s"},
		"edited here, copied below": {usual, []string{section(units, left+" Always.") + other + p(left) + p(primes)}, "changed w/p0/s"},
		"to two places":             {usual, []string{section(units) + other + p(left), other + p(left) + p(primes)}, "changed w/p0/s"},
	} {
		list := quoted(t, siteOf(t, c.before...), "w/p0/s", "on the left")
		for range 2 {
			list = notes.Place(siteOf(t, c.after...), stored(t, list))
			if got := list[0].Stale.String() + " " + list[0].Key; got != c.want || list[0].Stale == pin.Current && list[0].Passage != left {
				t.Errorf("%s: it is %s, at %q; want %s", name, got, list[0].Passage, c.want)
			}
		}
	}
}

func TestAFormulaThatIsWrittenAnewElsewhereTakesNoNote(t *testing.T) {
	t.Parallel()
	for name, layout := range map[string]string{
		"statements": `<div class="lemma" id="s"><p>Let it be convex.</p><p>Then</p><p>\[%s\]</p></div><div class="lemma" id="t"><p>Let it be concave.</p><p>Then</p><p>\[%s\]</p></div>`,
		"sections":   `<h2 id="s">Convex</h2><p>Here we have</p><p>\[%s\]</p><h2 id="t">Concave</h2><p>And here</p><p>\[%s\]</p>`,
	} {
		before := siteOf(t, fmt.Sprintf(layout, `f'' \le 0`, `f'' = 0`))
		list := quoted(t, before, before.Called("s").Key, `f'' \le 0`)
		n := notes.Place(siteOf(t, fmt.Sprintf(layout, `g(x)`, `f'' \le 0`)), stored(t, list))[0]
		if n.Stale != pin.Changed || n.Key != list[0].Key {
			t.Errorf("%s: the note is %s under %s", name, n.Stale, n.Key)
		}
	}
	list := quoted(t, siteOf(t, section(units, `\[x = 0\]`, left)), "w/p0/s", "x = 0")
	n := notes.Place(siteOf(t, section(units)+`<h2 id="t">Zero</h2><p>\[x = 0\]</p><p>`+left), stored(t, list))[0]
	if n.Stale != pin.Current || n.Key != "w/p0/t" {
		t.Errorf("below a new heading, the note is %s under %s", n.Stale, n.Key)
	}
}

func TestAParagraphThatCameLaterIsNotTakenForAnEdit(t *testing.T) {
	t.Parallel()
	for name, versions := range map[string][]string{
		"a dual, and then it goes":      {section(units, left, right), section(units, right)},
		"a twin, and then it goes":      {section(units, left) + `<h2 id="t">T</h2><p>` + left, section(units) + `<h2 id="t">T</h2><p>` + left},
		"a dual, while it is rewritten": {section(units, "Here we argue by induction.", primes, right)},
	} {
		list := quoted(t, siteOf(t, section(units, left, primes)), "w/p0/s", "on the left")
		for _, version := range versions {
			list = notes.Place(siteOf(t, version), stored(t, list))
		}
		if n := list[0]; n.Stale != pin.Changed || n.Passage != "" || n.Key != "w/p0/s" {
			t.Errorf("%s: the note is %s under %s, at %q", name, n.Stale, n.Key, n.Passage)
		}
	}
}

func TestEqualWordsDoNotHideAnEditOfTheirTwin(t *testing.T) {
	t.Parallel()
	const zero, one, other = `\[x = 0\]`, `\[y > 1\]`, `<h2 id="t">Fields</h2><p>`
	twice := section(units, zero, left, right, zero)
	for name, c := range map[string]struct {
		versions []string
		want     pin.State
	}{
		"a twin comes, and it is edited":        {[]string{twice, section(units, one, left, right, zero)}, pin.Changed},
		"a twin comes above, and it goes":       {[]string{section(zero, units, zero, left), section(zero, units, left)}, pin.Changed},
		"it is edited, and written anew":        {[]string{section(units, one, left, right, zero)}, pin.Changed},
		"it is edited, and copied with another": {[]string{section(units, one, left) + other + units + "<p>" + zero}, pin.Changed},
		"a twin comes, and another is edited":   {[]string{twice, section(units, zero, primes, right, zero)}, pin.Current},
		"both its neighbours are edited":        {[]string{section(primes, zero, right)}, pin.Current},
		"it gains two neighbours":               {[]string{section(units, primes, zero, right, left)}, pin.Current},
	} {
		list := quoted(t, siteOf(t, section(units, zero, left)), "w/p0/s", "x = 0")
		for _, version := range append(c.versions, c.versions[len(c.versions)-1]) {
			list = notes.Place(siteOf(t, version), stored(t, list))
		}
		if n := list[0]; n.Stale != c.want || n.Key != "w/p0/s" || c.want == pin.Changed && n.Passage == zero {
			t.Errorf("%s: the note is %s under %s, at %q", name, n.Stale, n.Key, n.Passage)
		}
	}
}

func TestAParagraphThatQuotesAnotherIsNoTwinOfIt(t *testing.T) {
	t.Parallel()
	const claim = "So the map is onto."
	list := quoted(t, siteOf(t, section(units, claim, left)), "w/p0/s", claim)
	for _, version := range []string{section(units, claim, left, right+" "+claim), section(units, claim, left, right)} {
		list = notes.Place(siteOf(t, version), stored(t, list))
	}
	if n := list[0]; n.Stale != pin.Current || n.Passage != claim {
		t.Errorf("the note is %s at %q", n.Stale, n.Passage)
	}
}

func TestTheSignsOfAQuoteCount(t *testing.T) {
	t.Parallel()
	site := siteOf(t, section(`If \(x &gt; 0\) we stop.`, `If \(x &lt; 0\) we go on.`, `\[a + b = c\]`, `\[a - b = c\]`))
	for quote, want := range map[string]string{
		"if x < 0": `If \(x < 0\) we go on.`, "x > 0": `If \(x > 0\) we stop.`, "a − b = c": `\[a - b = c\]`, "> ```math\n> a + b = c\n> ```": `\[a + b = c\]`,
		"if x = 0": "",
	} {
		if p, _ := site.PinPassage(site.Block("w/p0/s"), quote); p.Passage != want {
			t.Errorf("%q leads to %q, want %q", quote, p.Passage, want)
		}
	}
}

func TestAQuoteMaySpellOutThePagesMacros(t *testing.T) {
	t.Parallel()
	const macros = `<div style="display:none">\(\DeclareMathOperator{\Aut}{Aut}\newcommand{\N}{\mathbb{N}}\newcommand{\norm}[1]{\lVert #1\rVert}\)</div>`
	const group, display, count, literal = `The group \(\Aut(T)\) is finite.`, `\[\norm{x} \le 1\]`, `We count in \(\N\).`, `Degrees lie in \(\mathbb{N}\).`
	site := siteOf(t, macros+section(group, display, count, literal, `\[\mathbf{v} = 0\]`, `\[v = 0\]`, `\[\N = A\]`, `\[\mathbb{N} = A\]`, `\[ℕ = A\]`))
	for quote, want := range map[string]string{
		"group $`\\mathop{\\mathrm{Aut}}\\nolimits(T)`$ is": group, `\operatorname{Aut}(T)`: group, `\Aut(T)`: group, `\mathbb{N} = A`: "", `\mathbf{v} = 0`: `\[\mathbf{v} = 0\]`,
		"> ```math\n> \\lVert x\\rVert \\le 1\n> ```\n> We count": display,
		`count in $\mathbb{N}$`:                                   count, `in $\N$`: count, `lie in $\mathbb{N}$`: literal, `in $\mathbb{N}$`: "", `count in $\mathbb{Z}$`: "",
	} {
		if p, _ := site.PinPassage(site.Block("w/p0/s"), quote); p.Passage != want {
			t.Errorf("%q leads to %q, want %q", quote, p.Passage, want)
		}
	}
}

func TestAQuoteMayHaveOtherTeXForTheSameSigns(t *testing.T) {
	t.Parallel()
	const matrix, square, cube = `\[P=\begin{pmatrix}\lambda & 0\end{pmatrix}\]`, `\[\det B \le \mu^2\]`, `\[\det B \le \mu^3\]`
	site := siteOf(t, section(matrix, square, cube))
	for quote, want := range map[string]string{
		`P=(\begin{matrix}λ&0\\\end{matrix})`: matrix, `\mathop{\mathrm{det}}\nolimits B≤{μ}^{3}`: cube, `detB≤μ`: "", `detB≤{μ}^{4}`: "",
	} {
		if p, _ := site.PinPassage(site.Block("w/p0/s"), quote); p.Passage != want {
			t.Errorf("%q leads to %q, want %q", quote, p.Passage, want)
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
