package impact

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/depend"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/notes"
)

// pages are bodies by path.
type pages map[string]string

func version(t rapid.TB, site pages, aliases map[string]string, unread ...string) *pin.Site {
	scanner, err := blocks.NewScanner(blocks.Rules{SiteURL: "https://example.org/", Name: "w", Dir: "."})
	if err != nil {
		t.Fatal(err)
	}
	var list []*blocks.Page
	for path, body := range site {
		data := []byte(cgtest.Page(body))
		p, err := scanner.Scan(path, data)
		if err != nil {
			t.Fatal(err)
		}
		p.Sum, list = body, append(list, p)
	}
	for _, path := range unread {
		list = append(list, &blocks.Page{Path: path, Unread: true})
	}
	return pin.NewSite(depend.New(blocks.NewIndex(list, aliases), nil))
}

func (c *comparison) lines() (lines []string) {
	im := newImpact("")
	c.addBlocks(im)
	c.addDangling(im)
	say := func(format string, args ...any) {
		lines = append(lines, strings.ReplaceAll(fmt.Sprintf(format, args...), "w/", ""))
	}
	for _, b := range im.Changed {
		say("changed %s %s", c.ofNew[c.now.Block(b.Key)].old.Key, b.Key)
	}
	for _, b := range im.Added {
		say("added %s", b.Key)
	}
	for _, b := range im.Moved {
		say("moved %s %s", b.From, b.Key)
	}
	for _, b := range im.Removed {
		say("removed %s", b.Key)
	}
	for _, a := range im.Affected {
		say("affected %s: %s", strings.Join(a.Chain, " "), a.Reason)
	}
	for _, l := range im.Dangling {
		say("broken %s %s", l.Key, l.Target)
	}
	return lines
}

func lemma(id, text string) string {
	return `<div class="lemma" id="` + id + `"><p>` + text + "</p></div>\n"
}
func proof(text string) string { return `<div class="proof">` + text + "</div>\n" }
func cite(href string) string  { return ` By <a href="` + href + `">that</a>.` }
func step(n int, text string) string {
	return fmt.Sprintf(`<p id="step-%d">%s</p>`, n, text)
}

const (
	groups  = "Every finite group of prime order is cyclic and simple."
	rings   = "A commutative ring with no proper ideal must be one field."
	metrics = "Compact metric spaces are complete, bounded, also separable."
)

func TestCompare(t *testing.T) {
	edited := strings.Replace(groups, "cyclic", "abelian", 1)
	one := func(body ...string) pages { return pages{"a.html": strings.Join(body, "")} }
	for _, c := range []struct {
		name          string
		before, after pages
		aliases       map[string]string
		want          []string
	}{{
		name:   "counters shift, and links with them",
		before: one(lemma("n1", groups), proof("Omitted."), lemma("n2", rings+cite("#n1")), proof("Omitted.")),
		after:  one(lemma("n1", metrics), proof("Omitted."), lemma("n2", groups), proof("Omitted."), lemma("n3", rings+cite("#n2")), proof("Omitted.")),
		want:   []string{"added n1", "added n1.proof"},
	}, {
		name:   "counters shift down",
		before: one(lemma("n1", metrics), proof("Omitted."), lemma("n2", groups), proof("Omitted.")),
		after:  one(lemma("n1", groups), proof("Omitted.")),
		want:   []string{"removed n1", "removed n1.proof"},
	}, {
		name:   "edited while its counter shifts",
		before: one(lemma("n1", groups), proof("Omitted.")),
		after:  one(lemma("n1", metrics), lemma("n2", edited), proof("Omitted.")),
		want:   []string{"changed n1 n2", "added n1", "affected n2.proof n2: changed"},
	}, {
		name:   "rewritten under its counter",
		before: one(lemma("n1", groups)),
		after:  one(lemma("n1", metrics)),
		want:   []string{"added n1", "removed n1"},
	}, {
		name:   "rewritten under its label",
		before: one(lemma("a", groups)),
		after:  one(lemma("a", metrics)),
		want:   []string{"changed a a"},
	}, {
		name:   "twins shift",
		before: one(lemma("n1", groups), proof(rings), lemma("n2", groups), proof(metrics)),
		after:  one(lemma("n1", "New words."), lemma("n2", groups), proof(rings), lemma("n3", groups), proof(metrics)),
		want:   []string{"added n1"},
	}, {
		name:   "one twin is edited",
		before: one(lemma("a", groups), lemma("b", groups)),
		after:  one(lemma("a", edited), lemma("b", groups)),
		want:   []string{"changed a a"},
	}, {
		name:   "one twin goes",
		before: pages{"a.html": lemma("n1", groups) + lemma("n2", groups), "b.html": lemma("b", groups)},
		after:  pages{"a.html": lemma("n2", groups), "b.html": lemma("b", groups)},
		want:   []string{"removed n1"},
	}, {
		name:   "a link is left at a counter that shifted",
		before: pages{"a.html": lemma("n1", groups), "b.html": lemma("b", rings+cite("a.html#n1"))},
		after:  pages{"a.html": lemma("n1", metrics) + lemma("n2", groups), "b.html": lemma("b", rings+cite("a.html#n1"))},
		want:   []string{"added n1", "affected b n1: uncited"},
	}, {
		name:   "a step is put in",
		before: one(lemma("a", groups), proof(step(1, rings))),
		after:  one(lemma("a", groups), proof(step(1, metrics)+step(2, rings))),
		want:   []string{"changed a.proof a.proof", "added a/step-1"},
	}, {
		name:   "renamed with its links",
		before: one(lemma("a", groups), proof("Omitted."), lemma("b", rings+cite("#a"))),
		after:  one(lemma("c", groups), proof("Omitted."), lemma("b", rings+cite("#c"))),
		want:   []string{"moved a c", "moved a.proof c.proof"},
	}, {
		name:   "moved to another page without its links",
		before: pages{"a.html": lemma("a", groups), "b.html": lemma("b", rings+cite("a.html#a"))},
		after:  pages{"c.html": lemma("a", groups), "b.html": lemma("b", rings+cite("a.html#a"))},
		want:   []string{"moved a a", "broken b a"},
	}, {
		name:    "renamed and edited, with an alias",
		before:  one(lemma("a", groups)),
		after:   one(lemma("b", edited)),
		aliases: map[string]string{"w/a": "w/b"},
		want:    []string{"changed a b", "moved a b"},
	}, {
		name:   "a cycle",
		before: one(lemma("a", groups+cite("#c")), lemma("b", rings+cite("#a")), lemma("c", metrics+cite("#b"))),
		after:  one(lemma("a", edited+cite("#c")), lemma("b", rings+cite("#a")), lemma("c", metrics+cite("#b"))),
		want:   []string{"changed a a", "affected b a: changed", "affected c b a: changed"},
	}, {
		name:   "a Uses list grows, which marks nothing",
		before: one(lemma("a", groups), lemma("b", rings), lemma("c", metrics+cite("#b"))),
		after:  one(lemma("a", groups), lemma("b", rings+`</p><ul class="uses"><li><a href="#a">1</a></ul><p>`), lemma("c", metrics+cite("#b"))),
	}, {
		name:   "a link that dangled finds a block",
		before: pages{"a.html": "", "b.html": lemma("b", rings+cite("a.html#a")+cite("a.html#never"))},
		after:  pages{"a.html": lemma("a", groups), "b.html": lemma("b", rings+cite("a.html#a")+cite("a.html#never"))},
		want:   []string{"added a"},
	}, {
		name:   "an equation goes from a block that stays",
		before: one(lemma("a", groups+`<span id="eq">x</span>`), lemma("b", rings+cite("#eq"))),
		after:  one(lemma("a", groups), lemma("b", rings+cite("#eq"))),
		want:   []string{"changed a a", "affected b a: changed", "broken b a"},
	}, {
		name:   "a statement's own page goes",
		before: pages{"tag/0A.html": lemma("0A", groups), "b.html": lemma("b", rings+cite("tag/0A"))},
		after:  pages{"b.html": lemma("b", rings+cite("tag/0A"))},
		want:   []string{"removed 0A", "affected b 0A: removed", "broken b 0A"},
	}, {
		name:   "a section shifts while a block in it changes",
		before: one(`<h2 id="s1">Groups</h2>`, lemma("a", groups)),
		after:  one(`<h2 id="s1">Rings</h2><h2 id="s2">Groups</h2>`, lemma("a", edited)),
		want:   []string{"changed a a", "added a/s1"},
	}} {
		t.Run(c.name, func(t *testing.T) {
			if diff := cmp.Diff(c.want, compare(version(t, c.before, c.aliases), version(t, c.after, c.aliases)).lines()); diff != "" {
				t.Error(diff)
			}
		})
	}
}

// A comparison names a block just when a note under it would go stale.
func TestAgreesWithStaleMarks(t *testing.T) {
	type statement struct {
		name, edits int
		cites       []int
	}
	render := func(list []statement) pages {
		position := map[int]int{}
		for i, s := range list {
			position[s.name] = i
		}
		var body strings.Builder
		for i, s := range list {
			text := strings.Repeat("very ", s.edits)
			for word := range 20 {
				text += fmt.Sprintf("%d ", s.name*100+word)
			}
			for _, name := range s.cites {
				if at, ok := position[name]; ok {
					text += cite(fmt.Sprintf("#n%d", at))
				} else {
					text += cite("#gone")
				}
			}
			body.WriteString(lemma(fmt.Sprintf("n%d", i), text) + proof("Omitted."))
		}
		return pages{"a.html": body.String()}
	}
	rapid.Check(t, func(t *rapid.T) {
		count := rapid.IntRange(1, 7).Draw(t, "count")
		var before, after []statement
		want := map[string]Effect{}
		for name := range count {
			s := statement{name: name, cites: rapid.SliceOfN(rapid.IntRange(0, count-1), 0, 2).Draw(t, "cites")}
			before = append(before, s)
			switch key := fmt.Sprintf("w/n%d", name); rapid.SampledFrom([]string{"keep", "keep", "insert", "edit"}).Draw(t, "action") {
			case "insert":
				after = append(after, statement{name: 10 + name})
			case "edit":
				s.edits, want[key] = 1, Changed
			}
			after = append(after, s)
		}
		d := compare(version(t, render(before), nil), version(t, render(after), nil))
		for old := range d.then.All() {
			if !old.IsStatement() {
				continue
			}
			if notes.Place(d.now, []notes.Note{{Pin: d.then.Pin(old)}})[0].Stale == pin.Upstream {
				want[old.Key] = Affected
			}
			listed := slices.ContainsFunc(d.dependants(), func(a *dependant) bool { return a.Block == d.successor(old) })
			if got := d.ofOld[old].effect(true); got != want[old.Key] || listed != (got == Affected) {
				t.Fatalf("%s is %q, want %q: %q", old.Key, got, want[old.Key], d.lines())
			}
		}
		if slices.ContainsFunc(d.pairings, func(p *pairing) bool { return p.moved() || p.block == nil }) || len(d.added) != 2*(len(after)-len(before)) {
			t.Fatalf("renumbered blocks appear: %q", d.lines())
		}
	})
}

func TestPageThatCannotBeRead(t *testing.T) {
	user := lemma("b", rings+cite("a.html#a"))
	whole, part := version(t, pages{"a.html": lemma("a", groups), "b.html": user}, nil), version(t, pages{"b.html": user + " "}, nil, "a.html")
	if lines := append(compare(whole, part).lines(), compare(part, whole).lines()...); lines != nil {
		t.Errorf("findings about a page that is unread: %q", lines)
	}
}

// BenchmarkCompare shows that the time for each block does not grow with their number, whether all
// of them are edited, all rest on one edit, or all say the same.
func BenchmarkCompare(b *testing.B) {
	for name, text := range map[string]func(i int, word string) string{
		"edited": func(i int, word string) string { return fmt.Sprintf("Every %s group has $x_{%d} = %d$.", word, i, i*i) },
		"chain": func(i int, word string) string {
			if i == 0 {
				return "Every " + word + " group is so."
			}
			return fmt.Sprintf("We have $x = %d$.", i) + cite(fmt.Sprint("#lem:", i-1))
		},
		"twins": func(i int, word string) string {
			if i == 0 {
				return "Every " + word + " group is so."
			}
			return "It follows." + cite(fmt.Sprint("#lem:", i-1))
		},
	} {
		for _, count := range []int{2_000, 20_000} {
			site := func(word string) pages {
				var body strings.Builder
				for i := range count {
					body.WriteString(lemma(fmt.Sprint("lem:", i), text(i, word)))
				}
				return pages{"a.html": body.String()}
			}
			b.Run(fmt.Sprint(name, "/", count), func(b *testing.B) {
				for b.Loop() {
					c, im := compare(version(b, site("finite"), nil), version(b, site("simple"), nil)), newImpact("")
					c.addBlocks(im)
					c.addDangling(im)
					c.addEdits(im, nil, nil)
					if got := len(im.Changed) + len(im.Affected); got != count {
						b.Fatalf("%d blocks are changed or affected", got)
					}
				}
				b.ReportMetric(float64(b.Elapsed().Microseconds())/float64(b.N*count), "µs/block")
			})
		}
	}
}
