package search

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

// A site has one passage to a line.
type site struct {
	t     *testing.T
	dir   string
	pages map[string]string
}

// best returns the page of the best hit, or "". If pages are named, it looks at those alone.
func (s *site) best(question string, only ...string) (page string) {
	s.t.Helper()
	var passages []Passage
	var paths []string
	var among []int
	for path, text := range s.pages {
		for line := range strings.Lines(text) {
			if slices.Contains(only, path) {
				among = append(among, len(passages))
			}
			_, bold, _ := strings.Cut(line, "**")
			bold, _, _ = strings.Cut(bold, "**")
			passages = append(passages, Passage{Names: bold, Text: line})
			paths = append(paths, path)
		}
	}
	cgtest.Must(s.t, With(s.t.Context(), s.dir, passages, func(x *Index) error {
		hits, err := x.Search(s.t.Context(), question, 10, among...)
		if len(hits) > 0 {
			page = paths[hits[0].Position]
		}
		return err
	}))
	return page
}

func TestAWordIsFoundInAnyOfItsForms(t *testing.T) {
	s := &site{t: t, dir: t.TempDir(), pages: map[string]string{
		"en": "A state is aperiodic if its return times have no common divisor.", "apart": "The normal curve. A subgroup.", "pair": "Of normal subgroups, and more.",
		"de": "Ein Baum ist ein kreisfreier Graph.", "pl": "Grupa jest przemienna.", "ru": "Кольцо называется нётеровым.", "fr": "Un revêtement étale.",
		"zh": "若函数对互质的数满足乘法，则称为积性函数。", "zh2": "体积是一个数，性质很好。",
	}}
	for question, want := range map[string]string{
		"What is aperiodicity?": "en", "Was gilt in Bäumen?": "de", "Co wiemy o grupach?": "pl", "Что известно о кольцах?": "ru", "les revetements": "fr",
		"什么是积性函数？": "zh", "Which subgroup is a normal subgroup?": "pair", "what is this?": "", `title:"x*" +( /[/`: "",
	} {
		if got := s.best(question); got != want {
			t.Errorf("%s: found %q, want %q", question, got, want)
		}
	}
}

func TestASearchCanBeHeldToSomePassages(t *testing.T) {
	s := &site{t: t, dir: t.TempDir(), pages: map[string]string{"best": "A quiver is a quiver.", "ours": "Some quiver, among much else.", "other": "A sheaf."}}
	if all, ours, none := s.best("quiver"), s.best("quiver", "ours", "other"), s.best("quiver", "other"); all != "best" || ours != "ours" || none != "" {
		t.Errorf("found %q, %q and %q", all, ours, none)
	}
}

func TestTheIndexIsWrittenOnlyWhenAPassageHasChanged(t *testing.T) {
	s := &site{t: t, dir: t.TempDir(), pages: map[string]string{"a": "lattice\nquiver", "b": "sheaf", "c": "matroid"}}
	contents := filepath.Join(s.dir, "contents.json")
	step := func(question, want string, written bool) {
		t.Helper()
		past := time.Unix(1, 0)
		_ = os.Chtimes(contents, past, past) // There is none at first.
		got := s.best(question)
		info, err := os.Stat(contents)
		cgtest.Must(t, err)
		if got != want || info.ModTime().After(past) != written {
			t.Errorf("%s: found %q in an index of %v; want %q, and written to be %v", question, got, info.ModTime(), want, written)
		}
	}
	step("quiver", "a", true)
	step("sheaf", "b", false)
	s.pages["a"] = "operad"
	delete(s.pages, "c")
	step("quiver matroid lattice", "", true)
	step("operad", "a", false)

	segments, _ := filepath.Glob(filepath.Join(s.dir, "index", "store", "*.zap"))
	for _, damage := range []func() error{
		func() error { return os.Truncate(segments[0], 10) },
		func() error { return os.WriteFile(contents, []byte("{"), 0o600) },
		func() error { return os.RemoveAll(filepath.Join(s.dir, "index")) },
	} {
		cgtest.Must(t, damage())
		step("sheaf", "b", true)
	}
}

func TestWhereAWordIsIntroducedBeatsWhereItIsUsed(t *testing.T) {
	s := &site{t: t, dir: t.TempDir(), pages: map[string]string{
		"used": "Each quiver has an opposite quiver.", "introduced": "A graph with arrows, loops among them, is a **quiver**.", "filler": strings.Repeat("Nothing.\n", 20),
	}}
	if got := s.best("What is a quiver?"); got != "introduced" {
		t.Errorf("found %q", got)
	}
}

func TestALongPassageOnTheSubjectBeatsAShortOneBesideIt(t *testing.T) {
	s := &site{t: t, dir: t.TempDir(), pages: map[string]string{
		"long":  "A quiver is a graph with arrows. " + strings.Repeat("It has vertices and edges. ", 8) + "A quiver may have loops, and each quiver has a path algebra.",
		"short": "Quivers.", "chatty": "Think, and remember.", "filler": strings.Repeat("Nothing.\n", 20),
	}}
	if got := s.best("I think I don't remember: what is a quiver?"); got != "long" {
		t.Errorf("found %q", got)
	}
}

func TestALongTextIsSoughtByItsRareWords(t *testing.T) {
	var common strings.Builder
	for i := range 100 {
		fmt.Fprintf(&common, "a%d ", i)
	}
	s := &site{t: t, dir: t.TempDir(), pages: map[string]string{
		"one": common.String() + "first", "two": common.String() + "second", "rare": common.String() + "zeugma",
	}}
	if got := s.best("unheard of " + common.String() + " and a zeugma"); got != "rare" {
		t.Errorf("found %q", got)
	}
}
