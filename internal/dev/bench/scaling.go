package main

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks"
)

// A scaling is some work whose cost may grow with its input, and no faster.
type scaling struct {
	work  string
	pages int // of the smaller of its two sites
	unit  string
	cost  func(*bench) float64
}

func scalings() []scaling {
	return []scaling{
		{"a cold build", *pages, "s", (*bench).coldBuild},
		{"cg site blocks --json", *pages, "s", func(b *bench) float64 { return b.run("", *cg, "site", "blocks", "--json") }},
		{"the first build with older notes", *pages, "s", (*bench).buildWithOlderNotes},
		{"impact, every block edited", max(1, *pages/20), "s", (*bench).impactOfEditingAll},
		{"macros.json, a macro on each page", max(1, *pages/10), "MB", (*bench).sizeOfMacros},
	}
}

func (b *bench) coldBuild() float64 {
	b.chill()
	b.warm()
	return b.run("cold", *cg, "site", "build")
}

// buildWithOlderNotes makes gh-pages/ look as if an earlier reading had written it.
func (b *bench) buildWithOlderNotes() float64 {
	for name, data := range b.output() {
		must(os.WriteFile(name, []byte(strings.ReplaceAll(data, `"`+blocks.Reading+":", `"h1:`)), 0o644))
	}
	b.moveAside(filepath.Join(b.dir, "project", "local"))
	b.warm()
	return b.run("", *cg, "site", "build")
}

func (b *bench) impactOfEditingAll() float64 {
	b.commit()
	b.rewrite(func(_ int, page []byte) []byte { return bytes.ReplaceAll(page, []byte("<p>"), []byte("<p>not ")) })
	return b.run("", *cg, "site", "impact")
}

// sizeOfMacros gives every page the same hundred macros, and one of its own.
func (b *bench) sizeOfMacros() float64 {
	var shared strings.Builder
	for i := range 100 {
		fmt.Fprintf(&shared, `\newcommand{\m%c%c}{\mathcal{M}_{%d}}`, 'a'+i/10, 'a'+i%10, i)
	}
	b.rewrite(func(n int, page []byte) []byte {
		preamble := fmt.Sprintf(`<main><div hidden>\(%s\)</div><p>\(\newcommand{\own}{x_{%d}}\)</p>`, &shared, n)
		return bytes.Replace(page, []byte("<main>"), []byte(preamble), 1)
	})
	b.run("", *cg, "site", "build")
	info, err := os.Stat(filepath.Join(b.dir, "project", "gh-pages", "macros.json"))
	must(err)
	return float64(info.Size()) / 1e6
}
