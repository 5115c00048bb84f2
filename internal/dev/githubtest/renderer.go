package githubtest

import (
	"bytes"
	"fmt"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"

	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

// A Renderer shows a comment as GitHub does. It runs cmark-gfm, which is GitHub's own Markdown, and
// then finds the formulas in the HTML. It shares no code with githubmath, so that it can check
// that package's reading of a comment too.
type Renderer struct{ program string }

// NewRenderer skips the test where cmark-gfm is not installed.
func NewRenderer(t testing.TB) Renderer {
	t.Helper()
	program, err := exec.LookPath("cmark-gfm")
	if err != nil {
		cgtest.Missing(t, "GitHub's Markdown", "cmark-gfm on the PATH")
	}
	return Renderer{program}
}

// Formulas returns the TeX that MathJax is given for a comment, in order. A formula that stays as
// source is missing from it, and one that GitHub cuts short is cut short.
func (r Renderer) Formulas(comment string) ([]string, error) {
	cmd := exec.Command(r.program, "--unsafe", "--hardbreaks", "-e", "table", "-e", "strikethrough", "-e", "autolink", "-e", "tasklist")
	cmd.Stdin = strings.NewReader(comment)
	out, err := cmd.Output()
	if err != nil {
		return nil, fmt.Errorf("cmark-gfm: %w", err)
	}
	page, err := goquery.NewDocumentFromReader(bytes.NewReader(out))
	if err != nil {
		return nil, err
	}
	var formulas []string
	for _, code := range page.Find("code").EachIter() {
		switch {
		case isInlineFormula(code):
			formulas = append(formulas, code.Text())
		case code.HasClass("language-math") && !inListWithInlineFormula(code):
			// GitHub's script reads the text of a fence as HTML once more.
			again, err := goquery.NewDocumentFromReader(strings.NewReader(code.Text()))
			if err != nil {
				return nil, err
			}
			formulas = append(formulas, again.Text())
		}
	}
	return formulas, nil
}

var (
	opensFormula  = regexp.MustCompile(`(^|[\s\p{Zs}(])\$$`)
	closesFormula = regexp.MustCompile(`^\$($|[^\pL\pN_])`)
)

func isInlineFormula(code *goquery.Selection) bool {
	isText := func(n *html.Node, pattern *regexp.Regexp) bool {
		return n != nil && n.Type == html.TextNode && pattern.MatchString(n.Data)
	}
	n := code.Get(0)
	return isText(n.PrevSibling, opensFormula) && isText(n.NextSibling, closesFormula) && code.Closest("a, em, i").Length() == 0
}

func inListWithInlineFormula(fence *goquery.Selection) bool {
	inline := fence.ParentsFiltered("ol, ul").Find("code").FilterFunction(func(_ int, code *goquery.Selection) bool { return isInlineFormula(code) })
	return inline.Length() > 0
}
