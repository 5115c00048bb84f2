package main

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/depend"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/notes"
)

const (
	blocksPerPage = 40
	siteURL       = "https://example.org/book/"
	settings      = `[site]
root = "../site"
url = "` + siteURL + `"
[[workspace]]
name = "book"
dir = "."
[comments]
repo = "example/comments"
[public]
git = "../public.git"
`
)

var (
	vocabulary = strings.Fields(`let be a the of and is then for every there exists such that finite group ring module
		space compact open closed dense bounded continuous map sequence converges subset element unique hence therefore`)
	formulas = []string{`x^2 + y^2`, `f\colon X \to Y`, `\sum_{i=1}^n a_i`, `\|T\| \le C`, `G/H`, `\varepsilon &gt; 0`, `\mathbb{R}^n`, `n`}
)

func pagePath(n int) string { return fmt.Sprintf("chapter-%d/page-%d.html", n/50, n) }

// writeSite makes dir/site and dir/project, with so many notes.
func writeSite(dir string, pages, noteCount int) error {
	random := rand.New(rand.NewPCG(1, 2))
	scanner, err := blocks.NewScanner(blocks.Rules{SiteURL: siteURL, Name: "book", Dir: "."})
	if err != nil {
		return err
	}
	scanned := make([]*blocks.Page, pages)
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for n := range pages {
		html := page(random, n)
		group.Go(func() (err error) {
			scanned[n], err = scanner.Scan(pagePath(n), []byte(html))
			return errors.Join(err, write(filepath.Join(dir, "site", pagePath(n)), html))
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	site := pin.NewSite(depend.New(blocks.NewIndex(scanned, nil), nil))
	list := make([]notes.Note, noteCount)
	for i := range list {
		list[i] = notes.Note{ID: fmt.Sprint("n", i), Issue: i + 1, By: "example", Date: "2026-01-01", Kind: notes.Answer,
			Text: fmt.Sprintf("Here *%s* means $%s$: %s", words(random, 2), formulas[i%len(formulas)], words(random, 45))}
		list[i].Pin = site.Pin(scanned[random.IntN(pages)].Blocks[random.IntN(blocksPerPage)])
	}
	return errors.Join(write(filepath.Join(dir, "project", "cg.toml"), settings), write(filepath.Join(dir, "project", "gh-pages", "notes.json"), string(notes.Marshal(list))))
}

func write(name, content string) error {
	return errors.Join(os.MkdirAll(filepath.Dir(name), 0o755), os.WriteFile(name, []byte(content), 0o644))
}

// page has a menu, and four sections of three definitions and three theorems with proofs.
// Each of those cites a statement on its page and one on an earlier page.
func page(random *rand.Rand, n int) string {
	var out strings.Builder
	fmt.Fprintf(&out, "<!doctype html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n<title>Page %d</title>\n</head>\n<body>\n<nav><ul>\n", n)
	for i := range 20 {
		fmt.Fprintf(&out, "<li><a href=\"../%s\">Chapter %d</a></li>\n", pagePath(i*50), i)
	}
	out.WriteString("</ul></nav>\n<main>\n")
	for i := range 12 {
		if i%3 == 0 {
			fmt.Fprintf(&out, "<h2 id=\"section-%d\">%d.%[1]d %[3]s</h2>\n%[4]s", i/3, n, words(random, 4), paragraph(random, ""))
		}
		for _, kind := range []string{"Definition", "Theorem", "Proof"} {
			attributes := fmt.Sprintf(` id="%s-%d-%d"`, strings.ToLower(kind), n, i)
			title := fmt.Sprintf("%s %d.%d.", kind, n, i)
			if kind == "Proof" {
				attributes, title = "", "Proof."
			}
			other := random.IntN(n + 1)
			near := fmt.Sprintf(`<a href="#definition-%d-%d">Definition %[1]d.%[2]d</a>`, n, random.IntN(i+1))
			far := fmt.Sprintf(`<a href="../%s#theorem-%d-%d">Theorem %[2]d.%[3]d</a>`, pagePath(other), other, random.IntN(12))
			fmt.Fprintf(&out, "<div class=\"%s\"%s>\n<h4 class=\"heading\">%s</h4>\n%s%s</div>\n",
				strings.ToLower(kind), attributes, title, paragraph(random, near), paragraph(random, far))
		}
	}
	out.WriteString("</main>\n</body>\n</html>\n")
	return out.String()
}

func paragraph(random *rand.Rand, citation string) string {
	text := "<p>"
	for range 4 {
		text += fmt.Sprintf("%s <span class=\"math\">\\(%s\\)</span>\n", words(random, 11), formulas[random.IntN(len(formulas))])
	}
	return text + fmt.Sprintf("<em>%s</em> by %s.</p>\n", words(random, 2), citation)
}

func words(random *rand.Rand, n int) string {
	list := make([]string, n)
	for i := range list {
		list[i] = vocabulary[random.IntN(len(vocabulary))]
	}
	return strings.Join(list, " ")
}
