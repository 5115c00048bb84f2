package blocks_test

import (
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/cwlin4916/collaborative-generation/blocks"
)

func TestPageTitles(t *testing.T) {
	for name, c := range map[string]struct{ titles, want []string }{
		"name last":     {[]string{"Groups — Algebra 1.0", "Rings: basics — Algebra 1.0", "Algebra 1.0"}, []string{"Groups", "Rings: basics", "Algebra 1.0"}},
		"name first":    {[]string{"Algebra - Groups", "Algebra - Rings"}, []string{"Groups", "Rings"}},
		"name in parts": {[]string{"1 Groups | Algebra: A Course", "2 Rings | Algebra: A Course"}, []string{"1 Groups", "2 Rings"}},
		"no name":       {[]string{"Groups: basics", "Rings: basics", "Fields", "Cayley–Hamilton"}, []string{"Groups: basics", "Rings: basics", "Fields", "Cayley–Hamilton"}},
		"one page":      {[]string{"Groups | Algebra"}, []string{"Groups | Algebra"}},
		"name alone":    {[]string{"Algebra", "Algebra", ""}, []string{"Heading 0", "Heading 1", "Heading 2"}},
	} {
		var pages []*blocks.Page
		for i, title := range c.titles {
			heading := &blocks.Block{Key: fmt.Sprint("w/", i), Page: fmt.Sprint(i), Kind: blocks.Section, Title: fmt.Sprint("Heading ", i)}
			pages = append(pages, &blocks.Page{Path: fmt.Sprint(i), Title: title, Blocks: []*blocks.Block{heading}})
		}
		x := blocks.NewIndex(pages, nil)
		var got []string
		for _, p := range pages {
			got = append(got, x.PageTitle(p.Path))
		}
		if diff := cmp.Diff(c.want, got); diff != "" {
			t.Errorf("%s (-want +got):\n%s", name, diff)
		}
	}
}
