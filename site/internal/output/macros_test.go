package output

import (
	"fmt"
	"maps"
	"testing"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/depend"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

func TestMacrosFileHasEachDefinitionOnce(t *testing.T) {
	scanner, err := blocks.NewScanner(blocks.Rules{SiteURL: "https://example.org/", Name: "w", Dir: "."})
	cgtest.Must(t, err)
	var pages []*blocks.Page
	for i := range 10 {
		page, err := scanner.Scan(fmt.Sprint(i, ".html"), []byte(cgtest.Page(fmt.Sprintf(`$\def\N{n}\def\Z{z}\def\own{%d}\def\K{%d}$`, i, i%2))))
		cgtest.Must(t, err)
		pages = append(pages, page)
	}
	site := depend.New(blocks.NewIndex(pages, nil), nil)
	file, definitions := macrosOf(site), 0
	for _, set := range file.Sets {
		definitions += len(set)
	}
	if definitions != 14 {
		t.Errorf("the file has %d definitions: %v", definitions, file.Sets)
	}
	for _, p := range pages {
		got := map[string]string{}
		for _, set := range file.Pages[p.Path] {
			maps.Copy(got, file.Sets[set])
		}
		if want := site.Macros(p.Path).KaTeX(); !maps.Equal(got, want) {
			t.Errorf("%s gets %v, want %v", p.Path, got, want)
		}
	}
}
