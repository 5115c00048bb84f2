package worddiff

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	source "github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/cwlin4916/collaborative-generation/internal/tex"
)

// A unit is what a reader takes in at once: a word, a sign or a whole formula.
type unit struct {
	text    string // A formula's is its TeX, without delimiters.
	style   string // The element that sets it off: "em", "strong", "code" or "".
	formula bool
	display bool

	spaced     bool // White space comes before it.
	startsLine bool
}

// key is equal for two units that say the same.
func (u unit) key() string {
	if u.formula {
		return "$" + keyOf(parseFormula(u.text))
	}
	return u.style + " " + u.text
}

// A formula waits outside the Markdown, where its number between these two characters stands for it.
const holdOpen, holdShut = "\ue000", "\ue001"

var (
	heldOrWord = regexp.MustCompile(holdOpen + `\d+` + holdShut + `|` + word.String())
	held       = regexp.MustCompile(holdOpen + `\d+` + holdShut)
	fenceLine  = regexp.MustCompile("^(```|~~~)")
	tableRule  = regexp.MustCompile(`^\|[-:| ]+$`)
	heading    = regexp.MustCompile(`^#{1,6} +`)
	bullet     = regexp.MustCompile(`^[-*+] +`)

	// The numbers of a list and the bars of a table stay as text, so only a line's own markup is parsed.
	lineParser = parser.NewParser(
		parser.WithBlockParsers(util.Prioritized(parser.NewParagraphParser(), 1)),
		parser.WithInlineParsers(util.Prioritized(parser.NewCodeSpanParser(), 1), util.Prioritized(parser.NewEmphasisParser(), 2)),
	)
)

// A reader cuts Markdown with TeX into units.
type reader struct {
	formulas   []tex.Piece
	units      []unit
	spaced     bool
	startsLine bool
}

func unitsOf(markdown string) []unit {
	var r reader
	inFence := false
	for line := range strings.Lines(r.holdFormulas(markdown)) {
		line = strings.TrimSpace(line)
		r.startsLine = true
		switch {
		case fenceLine.MatchString(line):
			inFence = !inFence
		case inFence:
			r.add(line, "code")
		case heading.MatchString(line):
			r.addLine(heading.ReplaceAllString(line, ""), "strong")
		case !tableRule.MatchString(line):
			r.addLine(bullet.ReplaceAllString(line, "• "), "")
		}
	}
	return r.units
}

func (r *reader) holdFormulas(markdown string) string {
	var out strings.Builder
	for piece := range tex.Pieces(strings.ReplaceAll(markdown, holdOpen, "\ufffd")) {
		if piece.Formula {
			out.WriteString(holdOpen + strconv.Itoa(len(r.formulas)) + holdShut)
			r.formulas = append(r.formulas, piece)
		} else {
			out.WriteString(tex.WithoutLabels(piece.Text))
		}
	}
	return out.String()
}

func (r *reader) formula(hold string) tex.Piece {
	number, _ := strconv.Atoi(strings.Trim(hold, holdOpen+holdShut)) // The pattern allows only digits.
	return r.formulas[number]
}

func (r *reader) addLine(line, style string) {
	r.addChildren(lineParser.Parse(source.NewReader([]byte(line))), []byte(line), style)
}

func (r *reader) addChildren(parent ast.Node, line []byte, style string) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.Text:
			words := node.Value(line)
			if style != "code" {
				words = util.UnescapePunctuations(words)
			}
			r.add(string(words), style)
		case *ast.CodeSpan:
			r.addChildren(node, line, "code")
		case *ast.Emphasis:
			r.addChildren(node, line, [...]string{1: "em", 2: "strong"}[node.Level])
		default:
			r.addChildren(node, line, style)
		}
	}
}

func (r *reader) add(words, style string) {
	if style == "code" {
		words = held.ReplaceAllStringFunc(words, func(hold string) string { return r.formula(hold).Text })
	}
	end := 0
	for _, at := range heldOrWord.FindAllStringIndex(words, -1) {
		u := unit{text: words[at[0]:at[1]], style: style, spaced: r.spaced || at[0] > end, startsLine: r.startsLine}
		if strings.HasPrefix(u.text, holdOpen) {
			piece := r.formula(u.text)
			u.text = strings.TrimSpace(tex.WithoutLabels(piece.TeX()))
			u.style = ""
			u.formula = true
			u.display = piece.Display
			u.startsLine = u.startsLine || u.display
		}
		r.units = append(r.units, u)
		r.spaced = false
		r.startsLine = u.display
		end = at[1]
	}
	r.spaced = r.spaced || end < len(words)
}

// WithoutMarkup returns Markdown with TeX as one line of words and formulas.
func WithoutMarkup(markdown string) string {
	var out strings.Builder
	for _, u := range unitsOf(markdown) {
		if u.spaced || u.startsLine {
			out.WriteByte(' ')
		}
		out.WriteString(u.delimited())
	}
	return strings.TrimSpace(out.String())
}

func (u unit) delimited() string {
	switch {
	case u.display:
		return `\[` + u.text + `\]`
	case u.formula:
		return `\(` + u.text + `\)`
	}
	return u.text
}
