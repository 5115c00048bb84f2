package match

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestTablesAgreeWithAMap(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		values := rapid.SliceOf(rapid.StringMatching(`[a-d]{1,2}`)).Draw(t, "values")
		check := func(newTable func(int, func(int) string) table) {
			want := map[string][]int{"absent": nil, "": nil}
			for i, value := range values {
				want[value] = append(want[value], i)
			}
			lookUp := newTable(len(values), func(i int) string { return values[i] })
			for value, positions := range want {
				if got := lookUp(value); !slices.Equal(got, positions) {
					t.Fatalf("%q is at %v, and the table says %v", value, positions, got)
				}
			}
		}
		check(newTable)
		slices.Sort(values)
		check(newRunTable)
	})
}
