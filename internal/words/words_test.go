package words_test

import (
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/words"
)

func TestSplit(t *testing.T) {
	for text, want := range map[string]string{
		"A ﬁnite, non-empty Tree.":  "a finite non empty tree",
		`Zorn’s $\alpha_i \le 2.5$`: "zorn s alpha i le 2.5",
		"l'espace e\u0301tale":      "l espace étale",
		"Unter\u00adgruppe":         "untergruppe",
		"正规子群":                      "正 规 子 群",
	} {
		if got := strings.Join(words.Split(text), " "); got != want {
			t.Errorf("%q has the words %q, want %q", text, got, want)
		}
	}
}

func TestScanKeepsTheSignsBetweenWords(t *testing.T) {
	list, rest := words.Scan("(One, two).")
	if len(list) != 2 || list[0].Before != "(" || list[1].Before != ", " || rest != ")." {
		t.Errorf("got %q and %q", list, rest)
	}
}

func TestFold(t *testing.T) {
	if got := words.Fold("Étale, Zorn’s, Lévy–Itô, ﬁeld"); got != "etale, zorn's, levy-ito, field" {
		t.Error(got)
	}
}

func TestBase(t *testing.T) {
	//nolint:misspell // other languages
	for _, c := range []struct{ tag, forms, others string }{
		{"en-GB", "vertex vertices", "vertical"},
		{"", "general generals", "generator"},
		{"es", "numerable numerables", "números"},
		{"es", "aplicación aplicaciones", "aplicando"},
		{"es", "base bases", "básico"},
		{"fr", "arbre arbres", "arbitre"},
		{"fr", "idéal idéaux idéale", "idéalement"},
		{"it", "nodo nodi", "nodale"},
		{"pt", "anel anéis", "anelar"},
		{"de-AT", "baum bäume bäumen", "baumartig"},
		{"en", "группа группе", "график"},
	} {
		language, forms := words.LanguageOf(c.tag), strings.Fields(c.forms)
		for _, form := range forms {
			if language.Base(form) != language.Base(forms[0]) {
				t.Errorf("%s is taken for no form of %s", form, forms[0])
			}
		}
		if language.Base(c.others) == language.Base(forms[0]) {
			t.Errorf("%s is taken for a form of %s", c.others, forms[0])
		}
	}
}

func TestStems(t *testing.T) {
	typed, printed := words.Stems("zorn's etale cover"), words.Stems(`Zorn’s \mathrm{étale} coverings of the`)
	if strings.Join(typed, " ") != "zorn etal cover" || strings.Join(printed, " ") != "zorn etal cover" {
		t.Errorf("got %q and %q", typed, printed)
	}
}

func FuzzScan(f *testing.F) {
	for _, text := range []string{"A ﬁnite, non-empty Tree.", `Zorn’s $\alpha_i \le 2.5$`, "正规子群 Q1-L2", "группе\xff", "İǅ\u00ad"} {
		f.Add("pt", text)
	}
	f.Fuzz(func(t *testing.T, tag, text string) {
		list, _ := words.Scan(text)
		for _, w := range list {
			if w.Text == "" || strings.Contains(w.Text, " ") {
				t.Errorf("%q has the word %q", text, w.Text)
			}
			words.LanguageOf(tag).Base(w.Text)
		}
		words.Stems(text)
	})
}
