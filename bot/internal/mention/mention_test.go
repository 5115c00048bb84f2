package mention

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

// Each page is its title, then "id kind title" for each block.
var pages = map[string][]string{
	"chains.html": {"Chains", "s9 section 9 Long runs", "t93 theorem Theorem 9.3", "p94 proposition Proposition 9.4", "t930 theorem Theorem 9.30",
		"ck theorem Theorem 7.2 (Chapman–Kolmogorov equations)", "c1 corollary Corollary 7.3", "ta theorem Theorem A", "ex example Example 7.9 (Walks)"},
	"groups.html":   {"Groups", "sub definition Definition 1 (Subgroup)", "normal definition Definition 2 (Normal subgroup)", "lagrange section Lagrange's theorem", "intro section Overview", "ratio theorem Theorem 6.1 (Ratio test)"},
	"sheet-03.html": {"Problems", "q33 question Question 3"},
	"four.html":     {"Problem Sheet 4", "q43 question Question 3"},
	"more.html":     {"More", "s5 section Sheet 5", "q53 question Question 3", "s6 section Sheet 6", "q63 question Question 3"},
	"proofs.html":   {"Proofs", "l1 lemma Lemma 11", "a2 step Step 2", "l2 lemma Lemma 12", "b2 step Step 2"},
	"old/a.html":    {"Old", "old lemma Lemma 8"},
	"new/a.html":    {"New", "new lemma Lemma 8"},
	"zh.html":       {"数论", "ch3 section 第3章 同余", "z32 theorem 定理 3.2", "fermat theorem 费马小定理", `tex theorem 定理 \(x\)`, `let theorem Theorem. Let \(x\) be odd`},
	"graph.html":    {"Graph", "n23 lemma Q1-L2-L3: Small families", "n322 lemma Q1-L3-L2-L2: Large families", "n2 lemma Q1-L2: All families", "odd proposition `prop:odd_sums`"},
	"ru.html":       {"Кольца", "r51 theorem Теорема 5.1"},
}

func TestWhatWordsName(t *testing.T) {
	var site []*blocks.Page
	for path, lines := range pages {
		p := &blocks.Page{Path: path, Title: lines[0]}
		for _, line := range lines[1:] {
			f := strings.SplitN(line, " ", 3)
			p.Blocks = append(p.Blocks, &blocks.Block{Key: "w/" + f[0], ID: f[0], Page: path, Kind: f[1], Title: f[2]})
		}
		site = append(site, p)
	}
	finder := NewFinder(blocks.NewIndex(site, nil))
	for text, want := range map[string]string{
		"I thought Theorem 9.3 said so.":    "t93",
		"thm 7.2, or Thm.9.30?":             "ck t930",
		"by theorem~9.4":                    "p94",
		"Corollaries 7.3 and Theorem A":     "c1 ta",
		"Theorems 7.2, 9.3 and 9.30":        "ck t93 t930",
		"see chapter 9, §9":                 "s9",
		"Is it chapman-kolmogorov?":         "ck",
		"by Lagrange":                       "lagrange",
		"Normal subgroups, and a subgroup":  "normal sub",
		"Sheet 4, Question 3":               "q43 four.html",
		"Q3 on sheet 3":                     "q33 sheet-03.html",
		"question 3 of Sheet 6":             "q63 s6",
		"step 2 of Lemma 12":                "b2 l2",
		"by the ratio test":                 "ratio",
		"the ratio tends to 1":              "",
		"Lemma 8":                           "new",
		"as in `w/sub`.":                    "sub",
		"请问定理3.2和第3章的费马小定理":                 "z32 ch3 fermat",
		"по теореме 5.1":                    "r51",
		"Why Q1-L2-L3?":                     "n23",
		"q1-l2, and Q1-L3-L2":               "n2",
		"by `prop:odd_sums`":                "odd",
		"by Prop. `prop:even_sums`":         "",
		"Let it be.":                        "",
		"Question 3":                        "",
		"An overview: it walks at 9.3 km/h": "",
		"Theorem 9, Lemma 99.1, at most 2":  "",
	} {
		var got []string
		for _, m := range finder.In(text, "new/b.html") {
			if m.Block == nil {
				got = append(got, m.Page.Path)
			} else {
				got = append(got, m.Block.ID)
			}
		}
		cgtest.Contains(t, fmt.Sprintf("%s: <%s>", text, strings.Join(got, " ")), "<"+want+">")
	}
}

func TestAStatementGoesByItsPagesTitleOrByMostOfIt(t *testing.T) {
	scanner, err := blocks.NewScanner(blocks.Rules{SiteURL: "https://example.org/", Name: "w", Dir: "."})
	cgtest.Must(t, err)
	page, err := scanner.Scan("p.html", []byte(cgtest.Page(`<p><b>Theorem.</b> It holds.</p>`)))
	cgtest.Must(t, err)
	page.Title = "T3-b — Strong Markov property"
	finder := NewFinder(blocks.NewIndex([]*blocks.Page{page}, nil))
	for text, want := range map[string][2]int{
		"Does T3-b apply?": {1, 0}, "by the strong Markov property": {1, 1}, "Is Markov's property enough?": {0, 1}, "a Markov chain": {0, 0},
	} {
		if got := [2]int{len(finder.In(text, "")), len(finder.Resembling(text, ""))}; got != want {
			t.Errorf("%s: names and resembles %v statements, want %v", text, got, want)
		}
	}
}
