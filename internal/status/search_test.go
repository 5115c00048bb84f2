package status

import (
	"testing"
	"unicode/utf8"
)

func FuzzATextIsFoundByItsOwnWords(f *testing.F) {
	for _, typed := range []string{"Theorem 5.1", "Zorn’s étale (a+b)* #1", "\\ [ .5 \xff"} {
		f.Add(typed)
	}
	f.Fuzz(func(t *testing.T, typed string) {
		if fit := newQuery(typed).fit(typed); fit != fitsWhole && utf8.ValidString(typed) {
			t.Errorf("%q fits itself only as %d", typed, fit)
		}
	})
}
