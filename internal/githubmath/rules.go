// Package githubmath knows what GitHub does to the formulas of a comment. Its one table of rules
// serves twice: cg mends what it posts by them, and the GitHub of the tests judges by them.
//
// GitHub runs Markdown before it looks for formulas, so between plain dollars \| loses its backslash
// and * starts emphasis. Only code is left alone, and it knows two forms of that: $`…`$ and a math
// fence. The rules are about those two. They come from its users' reports, as it documents none.
package githubmath

import (
	"cmp"
	"fmt"
	"html"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/cwlin4916/collaborative-generation/internal/tex"
)

// A rule is one way in which GitHub fails to show a formula. It has one of the three remedies.
type rule struct {
	fault  string
	breaks func(Formula) bool

	respell func(tex string) string
	edit    func(Formula) []edit // changes the comment around the formula
	unfence bool                 // has the formula written inline
}

var rules = []rule{
	{
		fault:   "has a macro that GitHub refuses",
		breaks:  func(f Formula) bool { return refusedName.MatchString(f.TeX) },
		respell: withoutRefused,
	},
	{
		fault:   "is in a fence, which GitHub reads again as HTML, and has what looks like a tag or an entity",
		breaks:  func(f Formula) bool { return f.Fenced && unlikeHTML(f.TeX) != f.TeX },
		respell: unlikeHTML,
	},
	{
		fault:   "is in a fence in a list that has inline formulas too, and shows as code",
		breaks:  func(f Formula) bool { return f.Fenced && f.InMixedList },
		unfence: true,
	},
	{
		fault:  "is in a link's text, and stays as source",
		breaks: func(f Formula) bool { return f.link != nil },
		edit:   func(f Formula) []edit { return []edit{{at: f.link.open, drop: 1}, {at: f.link.shut, add: " [↗"}} },
	},
	{
		fault:  "is in italics, and stays as source",
		breaks: func(f Formula) bool { return f.italics != nil },
		edit:   func(f Formula) []edit { return []edit{{at: f.italics.open, drop: 1}, {at: f.italics.shut, drop: 1}} },
	},
	{
		fault:  "follows something other than a space or a round bracket, and stays as source",
		breaks: func(f Formula) bool { return !unicode.IsSpace(f.before) && f.before != '(' },
		edit:   func(f Formula) []edit { return []edit{{at: f.start, add: " "}} },
	},
	{
		fault:  "runs into a letter or a digit, and stays as source",
		breaks: func(f Formula) bool { return unicode.IsLetter(f.after) || unicode.IsNumber(f.after) || f.after == '_' },
		edit:   func(f Formula) []edit { return []edit{{at: f.end, add: " "}} },
	},
}

// refused has the macros for which GitHub shows an error in place of the whole formula, each with
// the nearest thing that it takes. Most only affect spacing or colour.
var refused = tex.Macros{}

// standIns defines them. A starred \operatorname is given the longer name first.
const standIns = `
\newcommand{\operatorname}[1]{\mathop{\mathrm{#1}}\nolimits}
\newcommand{\operatornamewithlimits}[1]{\mathop{\mathrm{#1}}}
\newcommand{\phantom}[1]{{\;\;}}
\newcommand{\hphantom}[1]{{\;\;}}
\newcommand{\vphantom}[1]{{}}
\newcommand{\mathchoice}[4]{{#2}}
\newcommand{\colorbox}[2]{\text{#2}}
\newcommand{\fcolorbox}[3]{\fbox{#3}}
\newcommand{\definecolor}[3]{}
\newcommand{\mmlToken}[1]{\mathrm}
\newcommand{\newtagform}[3]{}
\newcommand{\renewtagform}[3]{}`

func init() { refused.Define(tex.Definitions(standIns)...) }

// refusedName also has the four that take more than a stand-in: \unicode, and three that define a
// macro. GitHub looks for the names as text, so it refuses any macro that starts with one.
var refusedName = regexp.MustCompile(`\\(operatorname|[hv]?phantom|mathchoice|f?colorbox|definecolor|mmlToken|(re)?newtagform|` +
	`unicode|DeclareMathOperator|DeclarePairedDelimiters?|Newextarrow)`)

var (
	character     = regexp.MustCompile(`\\unicode\s*(?:\[[^\]]*\]\s*)*\{\s*(x[0-9a-fA-F]+|[0-9]+)\s*\}`)
	tokenSettings = regexp.MustCompile(`(\\mmlToken\s*\{[^{}]*\})\s*\[[^\]]*\]`)
)

// withoutRefused leaves a formula that it cannot mend for the caller to show as code.
func withoutRefused(formula string) string {
	formula = strings.ReplaceAll(formula, `\operatorname*`, `\operatornamewithlimits`)
	formula = tokenSettings.ReplaceAllString(formula, "$1")
	formula = character.ReplaceAllStringFunc(formula, func(call string) string {
		meant := html.UnescapeString("&#" + character.FindStringSubmatch(call)[1] + ";")
		if len(meant) == 1 || strings.ContainsFunc(meant, func(r rune) bool { return !unicode.IsGraphic(r) }) {
			return call // The character may mean something to TeX or to Markdown.
		}
		return meant
	})
	// The formula's own definitions are carried out too, which takes them away.
	macros := tex.Macros{}
	macros.Define(tex.Definitions(formula)...)
	for _, table := range []tex.Macros{macros, refused} {
		if expanded, err := table.Expand(formula); err == nil {
			formula = expanded
		}
	}
	return formula
}

var htmlSign = regexp.MustCompile(`<[a-zA-Z/!?]|&#?\w+;?`)

// unlikeHTML puts a space, which TeX ignores, after each sign that would start a tag or an entity.
func unlikeHTML(formula string) string {
	return htmlSign.ReplaceAllStringFunc(formula, func(sign string) string {
		if sign[0] == '&' && html.UnescapeString(sign) == sign {
			return sign
		}
		return sign[:1] + " " + sign[1:]
	})
}

// Respell returns a formula in the form and the spelling in which GitHub shows it, if there is one.
// Only the exported fields of f count.
func Respell(f Formula) (_ Formula, shown bool) {
	f.before = ' '
	for _, r := range rules {
		if r.unfence && r.breaks(f) {
			f.Fenced = false
			f.TeX = asInline(f.TeX)
		}
	}
	for _, r := range rules {
		if r.respell != nil && r.breaks(f) {
			f.TeX = r.respell(f.TeX)
		}
	}
	return f, strings.TrimSpace(f.TeX) != "" && !slices.ContainsFunc(rules, func(r rule) bool { return r.breaks(f) })
}

var (
	displayOnly = regexp.MustCompile(`\\(begin|end)\s*\{(equation|displaymath|align|alignat|flalign|gather|multline)\*?\}`)
	innerForm   = map[string]string{"align": "aligned", "flalign": "aligned", "alignat": "alignedat", "gather": "gathered", "multline": "gathered"}
	tag         = regexp.MustCompile(`\\tag\s*\{((?:[^{}]|\{[^{}]*\})*)\}`)
)

// asInline returns a display as an inline formula that looks the same.
func asInline(display string) string {
	display = displayOnly.ReplaceAllStringFunc(display, func(command string) string {
		m := displayOnly.FindStringSubmatch(command)
		if inner := innerForm[m[2]]; inner != "" {
			return `\` + m[1] + "{" + inner + "}"
		}
		return ""
	})
	return `\displaystyle ` + strings.TrimSpace(tag.ReplaceAllString(display, `\qquad\text{($1)}`))
}

// An edit changes a comment at an offset.
type edit struct {
	at, drop int
	add      string
}

// MendSurroundings returns a comment in which no formula is lost for what stands around it.
func MendSurroundings(comment string) string {
	// An edit can change how the rest is read, so each rule waits until those above it hold.
	// Emphasis within emphasis takes a round for each level.
	const mostRounds = 12
	for range mostRounds {
		edits := nextEdits(Read(comment))
		if len(edits) == 0 {
			break
		}
		slices.SortStableFunc(edits, func(a, b edit) int { return cmp.Compare(a.at, b.at) })
		var out strings.Builder
		done := 0
		for _, e := range slices.Compact(edits) {
			out.WriteString(comment[done:max(done, e.at)] + e.add)
			done = max(done, e.at+e.drop)
		}
		comment = out.String() + comment[done:]
	}
	return comment
}

func nextEdits(formulas []Formula) []edit {
	var edits []edit
	for _, r := range rules {
		for _, f := range formulas {
			if r.edit != nil && r.breaks(f) {
				edits = append(edits, r.edit(f)...)
			}
		}
		if len(edits) > 0 {
			break
		}
	}
	return edits
}

// Budget is the Cost of the formulas on one page, past which GitHub typesets none.
const Budget = 2_000

// Cost returns what a formula takes of the Budget.
func Cost(formula string) int { return 1 + strings.Count(formula, "{") }

// Faults says of each formula in a comment that GitHub would not show whole, why not. spent is the
// Cost of those above the comment.
func Faults(comment string, spent int) []error {
	var faults []error
	for _, f := range Read(comment) {
		for _, r := range rules {
			if r.breaks(f) {
				faults = append(faults, fmt.Errorf("the formula %q %s", f.TeX, r.fault))
			}
		}
		spent += Cost(f.TeX)
		if spent > Budget {
			faults = append(faults, fmt.Errorf("the formula %q is past the page's budget", f.TeX))
		}
	}
	return faults
}
