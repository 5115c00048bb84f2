package terms_test

import (
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/depend/terms"
	"github.com/cwlin4916/collaborative-generation/internal/words"
)

func TestIn(t *testing.T) {
	for _, c := range []struct{ language, defined, text, want string }{
		{"en", "leaf|Vertex|matrices|basis|family", "Families of leaves, vertices, bases and a MATRIX", "family|leaf|vertex|basis|matrices"},
		{"en", "tree|spanning tree|a path", "A spanning\ntree has paths.", "spanning tree|path"},
		{"en", "tree|spanning tree", "It is spanning. Trees are.", "tree"},
		{"en", "converges|bounded|order|general", "a converging bound, ordered by generators", "converges"},
		{"en", "covers|covering", "a covering", "covering"},
		{"en", `\(p\)-group|rank`, `a $q$-group, with \(\operatorname{rank}\) and $rank$`, `\(p\)-group`},
		{"en", "if and only if|not|Note:|x|(i)|2|one, two", "Note: x is not 2 if and only if (i) one, two", ""},
		{"de-AT", "stetig|Gruppe", "stetige Abbildungen von Gruppen", "stetig|gruppe"},
		{"", "группа", "в этой группе", "группа"},
		{"zh", "群|正规子群|子群", "设$H$是正规子群，而$G$是群。", "正规子群|群"},
	} {
		l := terms.NewLexicon[int](words.LanguageOf(c.language))
		for term := range strings.SplitSeq(c.defined, "|") {
			l.Add(term, 0)
		}
		var got []string
		for _, e := range l.In(l.Read(c.text)) {
			got = append(got, e.Name)
		}
		if strings.Join(got, "|") != c.want {
			t.Errorf("%q has %q, want %s", c.text, got, c.want)
		}
	}
}

func TestAgreement(t *testing.T) {
	const definition = "A sequence is said to have a limit if its terms settle."
	for text, want := range map[string]int{"The terms of these sequences have limits": 2, "Take a sequence. The function has a limit.": 0} {
		l := terms.NewLexicon[int](words.English)
		l.Add("limit", 0)
		if got := terms.Agreement(l.Around(l.Lookup("limit"), l.Read(text)), l.ContentWords(definition)); got != want {
			t.Errorf("%q gives %v", text, got)
		}
	}
}

func TestEverydayWordsOfEachLanguage(t *testing.T) {
	for tag, list := range map[string]string{
		"en": "sets tree", "de": "Mengen Baum", "fr": "ensembles arbre", "es": "funciones árbol", "it": "insiemi albero", "pt": "funções árvore",
		"nl": "verzamelingen boom", "sv": "mängder träd", "da": "mængder træer", "nb": "mengder skog", "fi": "joukko metsä", "hu": "halmazok erdő",
		"pl": "zbiór drzewo", "cs": "množina strom", "tr": "küme ağaç", "el": "σύνολο δέντρο", "ru": "множества дерево", "zh": "集合 子群", "ja": "写像 部分群",
	} {
		everyday, special, _ := strings.Cut(list, " ")
		l := terms.NewLexicon[int](words.LanguageOf(tag))
		l.Add(everyday, 0)
		l.Add(special, 0)
		if e := l.Lookup(everyday); e != nil && !e.Everyday {
			t.Errorf("%s is taken for a term", everyday)
		}
		if e := l.Lookup(special); e == nil || e.Everyday {
			t.Errorf("%s is not taken for a term", special)
		}
	}
}

// A text has no term but those that were added.
func FuzzTerm(f *testing.F) {
	for _, term := range []string{"spanning tree", `\(p\)-group`, "converges", "正规子群", "![a](b.png)", "s", `\`} {
		f.Add("en", term)
		f.Add("es", term)
	}
	f.Fuzz(func(t *testing.T, tag, term string) {
		l := terms.NewLexicon[int](words.LanguageOf(tag))
		l.Add(term, 0)
		for _, e := range l.In(l.Read(term + ". " + term)) {
			if e != l.Lookup(term) {
				t.Errorf("%q has the term %q", term, e.Name)
			}
		}
	})
}
