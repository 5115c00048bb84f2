package markdown

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"

	"github.com/cwlin4916/collaborative-generation/internal/tex"
	"github.com/cwlin4916/collaborative-generation/notes"
)

// GitHub runs Markdown before it looks for formulas, so between plain dollars \| loses its
// backslash and * starts emphasis. Only code is left alone, and it knows two forms of that:
// $`…`$ and a math fence.

// ForGitHub returns a comment whose formulas GitHub shows as the site would. One that is in
// GitHub's form already is taken as finished, since a macro must not be expanded twice.
func ForGitHub(markdown string, macros tex.Macros) string {
	return respell(markdown, macros, isCode)
}

// allForGitHub is ForGitHub for text that cg has not had before.
func allForGitHub(markdown string, macros tex.Macros) string {
	return respell(markdown, macros, func(notes.Segment) bool { return false })
}

func respell(markdown string, macros tex.Macros, finished func(notes.Segment) bool) string {
	segments := notes.Segments(markdown)
	var out page
	for i, at := range places(segments) {
		switch s := segments[i]; {
		case !at.inText, finished(s):
			out.write(s.Source)
		default:
			out.formula(s, portable(s.TeX, macros), at)
		}
	}
	return out.text
}

// blocked spells out the commands that GitHub refuses to typeset.
var blocked = tex.Macros{
	"operatorname":           {Name: "operatorname", Params: 1, Body: `\mathop{\mathrm{#1}}\nolimits`},
	"operatornamewithlimits": {Name: "operatornamewithlimits", Params: 1, Body: `\mathop{\mathrm{#1}}`},
}

// portable returns a formula without the site's macros. One that cannot be expanded is
// better shown with an unknown command than not at all.
func portable(formula string, macros tex.Macros) string {
	if expanded, err := macros.Expand(formula); err == nil {
		formula = expanded
	}
	if expanded, err := blocked.Expand(strings.ReplaceAll(formula, `\operatorname*`, `\operatornamewithlimits`)); err == nil {
		formula = expanded
	}
	return formula
}

// A place is where a formula stands in the Markdown.
type place struct {
	inText  bool   // and not in indented code or in HTML, which Markdown leaves alone
	oneLine bool   // a heading or a table's cell, which no fence can interrupt
	inTable bool   // where even code ends at a bar
	margin  string // what a further line of its list item or quotation starts with
}

// places returns a place for each segment; only formulas are inText. The parser gets a
// letter for each formula, since it would take a line such as "- x" in one for a list.
func places(segments []notes.Segment) []place {
	var source []byte
	formulaAt := map[int]int{}
	for i, s := range segments {
		if s.IsFormula() {
			formulaAt[len(source)], source = i, append(source, 'x')
		} else {
			source = append(source, s.Source...)
		}
	}
	list := make([]place, len(segments))
	_ = ast.Walk(gitHubMarkdown.Parser().Parse(text.NewReader(source)), func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		if word, ok := n.(*ast.Text); ok && entering && !word.IsRaw() {
			for offset := word.Segment.Start; offset < word.Segment.Stop; offset++ {
				if i, ok := formulaAt[offset]; ok {
					list[i] = placeOf(n)
				}
			}
		}
		return ast.WalkContinue, nil
	})
	return list
}

func placeOf(n ast.Node) place {
	at := place{inText: true}
	for ; n != nil; n = n.Parent() {
		switch n := n.(type) {
		case *ast.Heading, *ast.Link, *ast.Emphasis:
			at.oneLine = true
		case *gfm.TableCell:
			at.oneLine, at.inTable = true, true
		case *ast.Blockquote:
			at.margin = "> " + at.margin
		case *ast.ListItem:
			at.margin = strings.Repeat(" ", n.Offset) + at.margin
		}
	}
	return at
}

// A page is a comment in the making. It remembers what its last formula needs of the text after it.
type page struct {
	text   string
	inline bool   // it ends in an inline formula
	fenced bool   // it ends in a fence,
	margin string // after which a new line starts with this
}

func (p *page) write(s string) {
	switch next, _ := utf8.DecodeRuneInString(s); {
	case p.fenced:
		if s = strings.TrimLeft(s, " \t"); s == "" {
			return
		} else if s[0] != '\n' {
			s = "\n" + p.margin + s
		}
	case p.inline && clings(next):
		s = " " + s
	}
	p.text, p.inline, p.fenced = p.text+s, false, false
}

// clings reports whether GitHub misses the end of a formula that stands right before r.
func clings(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) || r == '`' || r == '$' }

func (p *page) formula(s notes.Segment, formula string, at place) {
	hasBacktick := strings.Contains(formula, "`")
	switch wantsFence := s.Kind == notes.DisplayFormula || hasBacktick; {
	case wantsFence && !at.oneLine:
		p.fence(formula, at.margin)
	case hasBacktick:
		p.write(s.Source)
	case at.inTable:
		p.span(strings.ReplaceAll(oneLine(formula), "|", `\|`))
	default:
		p.span(oneLine(formula))
	}
}

// texComment also takes the character before it, to tell it from \%.
var texComment = regexp.MustCompile(`((?:^|[^\\])(?:\\\\)*)%[^\n]*\n\s*`)

var lineBreak = regexp.MustCompile(`\s*\n\s*`)

func oneLine(formula string) string {
	return trimFormula(lineBreak.ReplaceAllString(texComment.ReplaceAllString(formula, "$1 "), " "))
}

// trimFormula keeps the space of a final "\ ", whose backslash would else escape what closes the formula.
func trimFormula(formula string) string {
	formula = strings.TrimSpace(formula)
	if backslashes := len(formula) - len(strings.TrimRight(formula, `\`)); backslashes%2 == 1 {
		return formula + " "
	}
	return formula
}

// mayOpen ends text after which GitHub sees a formula begin: a space, a bracket, or the start of emphasis.
var mayOpen = regexp.MustCompile(`(?:^|[\s(\[*_~])$`)

func (p *page) span(formula string) {
	if !p.fenced && !mayOpen.MatchString(p.text[max(0, len(p.text)-1):]) {
		p.write(" ")
	}
	p.write("$`" + formula + "`$")
	p.inline = true
}

var (
	onlyMargin = regexp.MustCompile(`^[\s>]*$`)
	opensItem  = regexp.MustCompile(`^[\s>]*(?:(?:[-+*]|\d+[.)])\s+)+$`)
	backticks  = regexp.MustCompile("`+")
)

func (p *page) fence(formula, margin string) {
	start := strings.LastIndexByte(p.text, '\n') + 1
	switch line := p.text[start:]; {
	case onlyMargin.MatchString(line):
		p.text = p.text[:start] + margin
	case !opensItem.MatchString(line):
		p.text = strings.TrimRight(p.text, " \t") + "\n" + margin
	}
	bar := "```"
	for _, run := range backticks.FindAllString(formula, -1) {
		bar = max(bar, run+"`")
	}
	p.text += bar + "math\n"
	for line := range strings.Lines(formula) {
		if line = trimFormula(line); line != "" {
			p.text += margin + line + "\n"
		}
	}
	p.text += margin + bar
	p.inline, p.fenced, p.margin = false, true, margin
}
