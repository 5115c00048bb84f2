package markdown

import (
	"bytes"
	"math"
	"regexp"
	"slices"
	"sort"
	"strings"

	"github.com/yuin/goldmark/ast"
	gfm "github.com/yuin/goldmark/extension/ast"
	"github.com/yuin/goldmark/text"

	"github.com/cwlin4916/collaborative-generation/internal/githubmath"
	"github.com/cwlin4916/collaborative-generation/internal/tex"
	"github.com/cwlin4916/collaborative-generation/notes"
)

// ForGitHub returns a comment whose formulas GitHub shows as the site would. spent is the Cost of
// the comments before it. A formula that is in GitHub's form already has no macros of the site's
// left, and none must be expanded twice.
func ForGitHub(markdown string, macros tex.Macros, spent int) string {
	return respell(markdown, spent, func(s notes.Segment) string {
		if isCode(s) {
			return s.TeX
		}
		return portable(s.TeX, macros)
	})
}

// allForGitHub is ForGitHub for text that cg has not had before, and whose thread it does not know.
func allForGitHub(markdown string, macros tex.Macros) string {
	return respell(markdown, math.MinInt, func(s notes.Segment) string { return portable(s.TeX, macros) })
}

// portable returns a formula without the site's macros and labels. One that cannot be expanded is
// better shown with an unknown command than not at all.
func portable(formula string, macros tex.Macros) string {
	if expanded, err := macros.Expand(formula); err == nil {
		formula = expanded
	}
	return tex.WithoutLabels(formula)
}

func respell(markdown string, spent int, texOf func(notes.Segment) string) string {
	segments := notes.Segments(withFormulasOutsideHTML(markdown))
	at := places(segments)
	formulas := make([]githubmath.Formula, len(segments))
	mixed := map[ast.Node]bool{}
	total := spent
	for i, s := range segments {
		if at[i].inText {
			formula := texOf(s)
			wantsFence := s.Kind == notes.DisplayFormula || strings.Contains(formula, "`")
			formulas[i] = githubmath.Formula{TeX: formula, Fenced: wantsFence && !at[i].oneLine}
			mixed[at[i].list] = mixed[at[i].list] || at[i].list != nil && !formulas[i].Fenced
			total += githubmath.Cost(formula)
		}
	}

	out := draft{spent: spent, thrifty: total > thriftFrom}
	for i, s := range segments {
		switch {
		case at[i].inText:
			formulas[i].InMixedList = mixed[at[i].list]
			out.formula(s, formulas[i], at[i])
		case len(at[i].strayTicks) > 0:
			out.write(escapeAt(s.Source, at[i].strayTicks))
		default:
			out.write(s.Source)
		}
	}
	return githubmath.MendSurroundings(string(out.text))
}

func escapeAt(text string, offsets []int) string {
	for _, at := range slices.Backward(offsets) {
		text = text[:at] + `\` + text[at:]
	}
	return text
}

// A place is where a formula stands in the Markdown.
type place struct {
	inText  bool     // It is not in indented code or in HTML, which Markdown leaves alone.
	oneLine bool     // It is in a heading, a cell, a link or emphasis, which no fence can interrupt.
	inTable bool     // It is in a table, where even code ends at a bar.
	margin  string   // what a further line of its list item or quotation starts with
	list    ast.Node // the outermost list around it, or nil

	strayTicks []int // the offsets in prose of backticks that begin no code, and would pair with a formula's
}

// withLettersForFormulas returns the text for a Markdown parser, which would take a line such as
// "- x" in a formula for a list. It also returns the offset of each segment there.
func withLettersForFormulas(segments []notes.Segment) (source []byte, starts []int) {
	starts = make([]int, len(segments))
	for i, s := range segments {
		starts[i] = len(source)
		if s.IsFormula() {
			source = append(source, 'x')
		} else {
			source = append(source, s.Source...)
		}
	}
	return source, starts
}

// places returns a place for each segment. Only formulas are inText.
func places(segments []notes.Segment) []place {
	source, starts := withLettersForFormulas(segments)
	list := make([]place, len(segments))
	_ = ast.Walk(gitHubMarkdown.Parser().Parse(text.NewReader(source)), func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		word, ok := n.(*ast.Text)
		if !ok || !entering || word.IsRaw() {
			return ast.WalkContinue, nil
		}
		for offset := word.Segment.Start; offset < word.Segment.Stop; offset++ {
			i := sort.SearchInts(starts, offset+1) - 1
			switch {
			case segments[i].IsFormula():
				list[i] = placeOf(n)
			case source[offset] == '\\' && offset+1 < len(source) && source[offset+1] != 'x':
				offset++
			case source[offset] == '`' && segments[i].Kind == notes.Prose && i+1 < len(segments):
				list[i].strayTicks = append(list[i].strayTicks, offset-starts[i])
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
		case *ast.Heading, *ast.Link, *ast.Emphasis, *gfm.Strikethrough:
			at.oneLine = true
		case *gfm.TableCell:
			at.oneLine, at.inTable = true, true
		case *ast.List:
			at.list = n
		case *ast.Blockquote:
			at.margin = "> " + at.margin
		case *ast.ListItem:
			at.margin = strings.Repeat(" ", n.Offset) + at.margin
		}
	}
	return at
}

// A draft is a comment in the making.
type draft struct {
	text    []byte
	spent   int  // how much of GitHub's budget the thread has used
	thrifty bool // The budget is running out.

	fenced bool   // The text ends in a fence.
	margin string // what a new line after that fence starts with
}

// blockSign matches the sign by which text that is moved to the start of a line would begin a block.
var blockSign = regexp.MustCompile(`^(?:(\d+)([.)]\s)|([-+*]\s|#+\s|>|~~~))`)

func (d *draft) write(s string) {
	if d.fenced {
		s = strings.TrimLeft(s, " \t")
		if s == "" {
			return
		}
		if s[0] != '\n' {
			s = "\n" + d.margin + blockSign.ReplaceAllString(s, `$1\$2$3`)
		} else if rest, indented := strings.CutPrefix(s, "\n"+d.margin+"    "); indented {
			s = "\n" + d.margin + strings.TrimLeft(rest, " ") // The line continued a paragraph, and would now be read as code.
		}
	}
	if bytes.HasSuffix(d.text, []byte("`")) && strings.HasPrefix(s, "`") {
		s = " " + s // Two code spans would run into one another.
	}
	d.text = append(d.text, s...)
	d.fenced = false
}

// formula writes one that GitHub would not typeset as code, where it can at least be read.
func (d *draft) formula(s notes.Segment, wanted githubmath.Formula, at place) {
	f, shown := githubmath.Respell(wanted)
	if d.thrifty {
		f.TeX = withFewerBraces(f.TeX)
		if plain, exact := asText(f.TeX); exact && !f.Fenced {
			d.write(plain)
			return
		}
	}
	cost := githubmath.Cost(f.TeX)
	shown = shown && d.spent+cost <= githubmath.Budget && (f.Fenced || !strings.Contains(f.TeX, "`"))
	if shown {
		d.spent += cost
	}

	line := oneLine(f.TeX)
	if at.inTable && !isCode(s) {
		line = strings.ReplaceAll(line, "|", `\|`)
	} else if at.inTable {
		line = anyBar.ReplaceAllLiteralString(line, `\|`)
	}
	switch {
	case strings.TrimSpace(f.TeX) == "":
	case f.Fenced && shown:
		d.fence("math", f.TeX, at.margin)
	case f.Fenced:
		d.fence("tex", f.TeX, at.margin)
	case shown:
		d.write("$`" + line + "`$")
	default:
		ticks := ticksAround(line, "`")
		d.write(ticks + " " + line + " " + ticks)
	}
}

// anyBar matches a bar whether or not it has been escaped for a table already.
var anyBar = regexp.MustCompile(`\\?\|`)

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

var (
	onlyMargin = regexp.MustCompile(`^[\s>]*$`)
	opensItem  = regexp.MustCompile(`^[\s>]*(?:(?:[-+*]|\d+[.)])\s+)+$`)
	backticks  = regexp.MustCompile("`+")
)

// ticksAround returns a run of backticks that is longer than any in the code.
func ticksAround(code, least string) string {
	for _, run := range backticks.FindAllString(code, -1) {
		least = max(least, run+"`")
	}
	return least
}

func (d *draft) fence(language, formula, margin string) {
	start := bytes.LastIndexByte(d.text, '\n') + 1
	switch line := d.text[start:]; {
	case onlyMargin.Match(line):
		d.text = append(d.text[:start], margin...)
	case !opensItem.Match(line):
		d.text = append(bytes.TrimRight(d.text, " \t"), "\n"+margin...)
	}
	ticks := ticksAround(formula, "```")
	d.text = append(d.text, ticks+language+"\n"...)
	for line := range strings.Lines(formula) {
		if trimmed := trimFormula(line); trimmed != "" {
			d.text = append(d.text, margin+trimmed+"\n"...)
		}
	}
	d.text = append(d.text, margin+ticks...)
	d.fenced, d.margin = true, margin
}
