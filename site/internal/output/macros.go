package output

import (
	"encoding/json"
	"maps"
	"reflect"
	"slices"

	"github.com/cwlin4916/collaborative-generation/internal/depend"
)

// MacrosFile has the macros of each page, for typesetting a note away from its page's own renderer.
const MacrosFile = "macros.json"

// macroSets is the content of MacrosFile. It has each definition once: a set is the definitions that
// the same pages have, and a page's macros are those of all its sets.
type macroSets struct {
	Sets  []map[string]string `json:"sets"`
	Pages map[string][]int    `json:"pages"`
}

func (g Generator) macros() ([]byte, error) { return Macros(g.Site) }

// Macros returns the content of MacrosFile.
func Macros(site *depend.Graph) ([]byte, error) { return json.Marshal(macrosOf(site)) }

// A definition is one entry of KaTeX's option "macros".
type definition struct{ name, body string }

func macrosOf(site *depend.Graph) macroSets {
	tables, tableOf := macroTables(site)

	// Each table in turn splits each class of definitions into those that it has and those that it lacks.
	classes := map[definition]int{}
	count := 0
	for _, table := range tables {
		split := map[int]int{}
		for _, d := range table {
			if split[classes[d]] == 0 {
				count++
				split[classes[d]] = count
			}
			classes[d] = split[classes[d]]
		}
	}

	all := macroSets{Sets: []map[string]string{}, Pages: map[string][]int{}}
	positions := map[int]int{}
	setsOf := make([][]int, len(tables))
	for i, table := range tables {
		for _, d := range table {
			position, known := positions[classes[d]]
			if !known {
				position = len(all.Sets)
				positions[classes[d]] = position
				all.Sets = append(all.Sets, map[string]string{})
			}
			all.Sets[position][d.name] = d.body
			setsOf[i] = append(setsOf[i], position)
		}
		slices.Sort(setsOf[i])
		setsOf[i] = slices.Compact(setsOf[i])
	}
	for page, table := range tableOf {
		all.Pages[page] = setsOf[table]
	}
	return all
}

// macroTables returns the definitions of each map of macros that pages have, sorted, and the position of each page's.
func macroTables(site *depend.Graph) (tables [][]definition, tableOf map[string]int) {
	tableOf = map[string]int{}
	positions := map[uintptr]int{}
	for _, p := range site.Pages() {
		macros := site.Macros(p.Path)
		if len(macros) == 0 {
			continue
		}
		shared := reflect.ValueOf(macros).Pointer()
		if _, known := positions[shared]; !known {
			positions[shared] = len(tables)
			option := macros.KaTeX()
			var table []definition
			for _, name := range slices.Sorted(maps.Keys(option)) {
				table = append(table, definition{name, option[name]})
			}
			tables = append(tables, table)
		}
		tableOf[p.Path] = positions[shared]
	}
	return tables, tableOf
}
