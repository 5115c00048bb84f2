package notes

import (
	"bytes"
	"fmt"
	"hash/fnv"
	"html"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/microcosm-cc/bluemonday"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	mdparser "github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/renderer"
	"github.com/yuin/goldmark/util"

	"github.com/cwlin4916/collaborative-generation/internal/tex"
)

// Render fills in each note's HTML, always from its text.
func Render(list []Note) {
	for i := range list {
		sum := fnv.New64a() // the script has to check it, and has no room for a better one
		_, _ = sum.Write([]byte(list[i].Text))
		list[i].HTML = HTML(list[i].Text)
		list[i].HTMLFor = fmt.Sprintf("%016x", sum.Sum64())
	}
}

// HTML returns Markdown as a note shows it. It is safe whoever wrote the text.
func HTML(text string) string {
	markdown, formulas := lift(text)
	var out bytes.Buffer
	if err := converter().Convert([]byte(markdown), &out); err != nil {
		return "<p>" + html.EscapeString(text) + "</p>"
	}
	return strings.TrimSpace(restore(sanitiser().Sanitize(out.String()), formulas))
}

// PlainHTML is HTML for a text that has formulas and no Markdown, such as a question or a title.
func PlainHTML(text string) string {
	plain, formulas := lift(text)
	return restore(html.EscapeString(plain), formulas)
}

// converter has no parser for HTML, so that a note's tags are text.
var converter = sync.OnceValue(func() goldmark.Markdown {
	isHTML := func(v util.PrioritizedValue) bool {
		return v.Value == mdparser.NewHTMLBlockParser() || v.Value == mdparser.NewRawHTMLParser()
	}
	return goldmark.New(
		goldmark.WithParser(mdparser.NewParser(
			mdparser.WithBlockParsers(slices.DeleteFunc(mdparser.DefaultBlockParsers(), isHTML)...),
			mdparser.WithInlineParsers(slices.DeleteFunc(mdparser.DefaultInlineParsers(), isHTML)...),
			mdparser.WithParagraphTransformers(mdparser.DefaultParagraphTransformers()...),
		)),
		goldmark.WithExtensions(extension.Table, extension.Strikethrough, extension.Linkify),
		goldmark.WithRendererOptions(renderer.WithNodeRenderers(util.Prioritized(modest{}, 1))),
	)
})

// modest keeps a note from loading a picture, or adding to the page's outline.
type modest struct{}

func (modest) RegisterFuncs(r renderer.NodeRendererFuncRegisterer) {
	wrap := func(open, shut string) renderer.NodeRendererFunc {
		return func(w util.BufWriter, _ []byte, _ ast.Node, entering bool) (ast.WalkStatus, error) {
			text := shut
			if entering {
				text = open
			}
			_, err := w.WriteString(text)
			return ast.WalkContinue, err
		}
	}
	r.Register(ast.KindImage, wrap("[", "]"))
	r.Register(ast.KindHeading, wrap("<p><strong>", "</strong></p>\n"))
}

var sanitiser = sync.OnceValue(func() *bluemonday.Policy {
	p := bluemonday.NewPolicy()
	p.AllowElements("p", "br", "hr", "em", "strong", "del", "code", "pre", "blockquote", "ul", "ol", "li", "table", "thead", "tbody", "tr", "th", "td")
	p.AllowAttrs("start").Matching(bluemonday.Integer).OnElements("ol")
	p.AllowAttrs("href").OnElements("a")
	p.AllowStandardURLs()
	return p
})

// A formula waits outside the Markdown, where a placeholder of private-use characters stands for it.
const holdOpen, holdShut = "\ue000", "\ue001"

var clearForHolds = strings.NewReplacer("\r\n", "\n", holdOpen, "\ufffd", holdShut, "\ufffd")

func lift(text string) (markdown string, formulas []Segment) {
	text = clearForHolds.Replace(text)
	var out strings.Builder
	for _, s := range Segments(text) {
		if !s.IsFormula() {
			out.WriteString(s.Source)
			continue
		}
		out.WriteString(holdOpen + strconv.Itoa(len(formulas)) + holdShut)
		formulas = append(formulas, s)
	}
	return out.String(), formulas
}

var tagOrHold = regexp.MustCompile(`<[^>]*>|` + holdOpen + `\d+` + holdShut)

// restore puts each formula back, once. A placeholder inside a tag is passed over with the tag.
func restore(page string, formulas []Segment) string {
	if !strings.Contains(page, holdOpen) {
		return page
	}
	inCode := false
	return tagOrHold.ReplaceAllStringFunc(page, func(match string) string {
		if match[0] == '<' {
			inCode = match == "<code>"
			return match
		}
		i, err := strconv.Atoi(strings.Trim(match, holdOpen+holdShut))
		if err != nil || i >= len(formulas) || formulas[i].Source == "" {
			return ""
		}
		f := formulas[i]
		formulas[i] = Segment{}
		source := html.EscapeString(numbered.ReplaceAllString(strings.TrimSpace(f.TeX), `$1*}`))
		switch {
		case inCode:
			return html.EscapeString(f.Source)
		case tex.UnsafeCommand(f.TeX) != "":
			return "<code>" + html.EscapeString(f.Source) + "</code>"
		case f.Kind == DisplayFormula:
			return `<span class="cg-math cg-display">\[` + source + `\]</span>`
		}
		return `<span class="cg-math">\(` + source + `\)</span>`
	})
}

// numbered matches the environments that would take a number from the page's own count.
var numbered = regexp.MustCompile(`(\\(?:begin|end)\s*\{(?:equation|align|alignat|gather|multline|eqnarray|flalign))\}`)
