package formula

import (
	"cmp"
	"strings"
	"unicode/utf8"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/lex"
)

// toTeX writes a tree of MathML as TeX, or returns "" if any part of it cannot be written.
func toTeX(e *element) string {
	var w writer
	w.element(e)
	if w.failed {
		return ""
	}
	return string(w.out)
}

type writer struct {
	out       []byte
	inCommand bool // a letter here would lengthen the name of a command
	failed    bool
}

// write adds some TeX.
func (w *writer) write(tex string) {
	if tex == "" {
		return
	}
	if w.inCommand && lex.IsLetter(tex[0]) {
		w.out = append(w.out, ' ')
	}
	w.out = append(w.out, tex...)
	name := strings.TrimRightFunc(tex, func(r rune) bool { return r < utf8.RuneSelf && lex.IsLetter(byte(r)) })
	w.inCommand = name != tex && strings.HasSuffix(name, `\`)
}

// templates write the elements that have a fixed number of children. A digit stands for the child of that number.
var templates = map[string]string{
	"mfrac": `\frac{0}{1}`, "atop": `{0 \atop 1}`, "mroot": `\sqrt[1]{0}`,
	"msub": "0_{1}", "msup": "0^{1}", "msubsup": "0_{1}^{2}",
	"munder": `\underset{1}{0}`, "mover": `\overset{1}{0}`, "munderover": `\underset{1}{\overset{2}{0}}`,
}

// asScripts gives the element that sets the limits of an operator beside it, as TeX writes them.
var asScripts = map[string]string{"munder": "msub", "mover": "msup", "munderover": "msubsup"}

var inAddress = strings.NewReplacer("{", "%7B", "}", "%7D", `\`, "%5C")

func (w *writer) element(e *element) {
	if address := e.attribute("href"); address != "" {
		w.write(`\href{` + inAddress.Replace(address) + "}{")
		defer w.write("}")
	}
	switch e.name {
	case "mi", "mn", "mo", "mtext", "ms":
		w.write(token(e))
	case "math", "mrow", "TeXAtom", "mstyle", "mpadded", "semantics", "mtd", "merror":
		w.row(e.children)
	case "maction":
		w.all(e.children[:min(len(e.children), 1)])
	case "mspace":
		w.space()
	case "not":
		w.write(`\not`)
	case "tag":
		w.write(`\tag{` + escape(e.text) + "}")
	case "mphantom", "none", "maligngroup", "malignmark":
	case "msqrt":
		w.fill(`\sqrt{0}`, row(e.children...))
	case "menclose":
		w.enclosed(e)
	case "mfenced":
		w.fenced(e)
	case "mtable":
		w.table(e, "")
	case "mmultiscripts":
		w.multiscripts(e)
	default:
		w.fill(templateOf(e), e.children...)
	}
}

// space writes a gap. TeX would close a plain one, and so join two numbers.
func (w *writer) space() {
	if len(w.out) > 0 && lex.IsDigit(w.out[len(w.out)-1]) {
		w.write(`\ `)
	} else {
		w.write(" ")
	}
}

func (w *writer) all(list []*element) {
	for _, e := range list {
		w.element(e)
	}
}

// matrices gives the environment for a table by the brackets around it.
var matrices = map[string]string{"()": "pmatrix", "[]": "bmatrix", "||": "vmatrix", "{}": "Bmatrix", "{": "cases"}

func (w *writer) row(list []*element) {
	if len(list) == 3 && list[1].name == "mrow" && len(list[1].children) == 1 {
		list = []*element{list[0], list[1].children[0], list[2]}
	}
	if len(list) == 3 && list[1].name == "mtable" && list[2].name == "mo" && !isRuled(list[1]) {
		if environment := matrices[onlyText(list[0])+onlyText(list[2])]; environment != "" {
			w.table(list[1], environment)
			return
		}
	}
	if len(list) == 3 && templateOf(list[1]) == templates["atop"] && onlyText(list[0])+onlyText(list[2]) == "()" {
		w.fill(`\binom{0}{1}`, list[1].children...)
		return
	}
	w.all(list)
}

func templateOf(e *element) string {
	scripts, hasLimits := asScripts[e.name]
	switch {
	case e.name == "mfrac" && isZero(e.attribute("linethickness")):
		return templates["atop"]
	case !hasLimits || len(e.children) < 2:
		return templates[e.name]
	}
	if accent := accents[e.name][onlyText(e.children[1])]; accent != "" {
		return accent + "{0}"
	}
	if base := onlyText(e.children[0]); takesLimits(base) || e.children[0].name == "munder" || e.children[0].name == "mover" {
		return templates[scripts]
	}
	return templates[e.name]
}

func isZero(length string) bool { return length != "" && strings.Trim(length, "0.pxtem") == "" }

// onlyText returns the text of a token, which rows may wrap, or "".
func onlyText(e *element) string {
	for e != nil && len(e.children) == 1 && e.name != "msqrt" {
		e = e.children[0]
	}
	if e == nil {
		return ""
	}
	return strings.TrimSpace(e.text)
}

// fill writes a template. A nil child is the base of scripts that has been written already.
func (w *writer) fill(template string, children ...*element) {
	w.failed = w.failed || template == ""
	for i := 0; i < len(template); {
		end := i + 1
		if !lex.IsDigit(template[i]) {
			for end < len(template) && !lex.IsDigit(template[end]) {
				end++
			}
			w.write(template[i:end])
		} else if child := int(template[i] - '0'); child >= len(children) {
			w.failed = true
		} else if i == 0 {
			w.base(children[child])
		} else {
			w.element(children[child])
		}
		i = end
	}
}

// base writes what scripts are attached to, in braces unless it is one token.
func (w *writer) base(e *element) {
	switch {
	case e == nil:
	case onlyText(e) != "":
		w.element(e)
	default:
		w.fill("{0}", e)
	}
}

var enclosures = map[string]string{
	"box": `\boxed`, "roundedbox": `\boxed`, "top": `\overline`, "bottom": `\underline`, "radical": `\sqrt`,
	"updiagonalstrike": `\cancel`, "downdiagonalstrike": `\bcancel`, "horizontalstrike": `\sout`,
}

func (w *writer) enclosed(e *element) {
	notation := e.attribute("notation")
	w.write(cmp.Or(enclosures[notation], `\enclose{`+escape(notation)+"}"))
	w.fill("{0}", row(e.children...))
}

func (w *writer) fenced(e *element) {
	sign := func(key, usual string) string {
		if value, ok := e.node.Lookup(key); ok {
			return escape(strings.TrimSpace(value))
		}
		return usual
	}
	w.write(sign("open", "("))
	for i, child := range e.children {
		if i > 0 {
			w.write(sign("separators", ","))
		}
		w.element(child)
	}
	w.write(sign("close", ")"))
}

func (w *writer) table(e *element, environment string) {
	if environment == "" && strings.HasPrefix(e.attribute("columnalign"), "right left") {
		environment = "aligned"
	}
	environment = cmp.Or(environment, "matrix")
	columns := ""
	if isRuled(e) {
		environment = "array"
		columns = columnsOf(e)
	}
	w.write(`\begin{` + environment + "}" + columns)
	rowLines := strings.Fields(e.attribute("rowlines"))
	for i, line := range e.children {
		if i > 0 {
			w.write(` \\ `)
		}
		if hasLineBefore(rowLines, i) {
			w.write(`\hline `)
		}
		cells, number := line.children, ""
		if line.name == "mlabeledtr" && len(cells) > 0 && line.node.Namespace == "math" {
			number = strings.Trim(onlyText(cells[0]), "()")
			cells = cells[1:]
		}
		for j, cell := range cells {
			if j > 0 {
				w.write(" & ")
			}
			w.element(cell)
		}
		if number != "" {
			w.write(`\tag{` + escape(number) + "}")
		}
	}
	w.write(`\end{` + environment + "}")
}

// isRuled reports whether a table has lines between its rows or columns, as an augmented matrix does.
func isRuled(table *element) bool {
	lines := table.attribute("columnlines") + table.attribute("rowlines")
	return strings.Contains(lines, "solid") || strings.Contains(lines, "dashed")
}

// hasLineBefore reads MathML's list of the lines between rows or columns, whose last entry holds for all further ones.
func hasLineBefore(lines []string, i int) bool {
	return i > 0 && len(lines) > 0 && lines[min(i, len(lines))-1] != "none"
}

// columnsOf returns the argument of TeX's array for a table, such as {cc|c}.
func columnsOf(table *element) string {
	count := 0
	for _, line := range table.children {
		count = max(count, len(line.children))
	}
	var columns strings.Builder
	lines := strings.Fields(table.attribute("columnlines"))
	for i := range count {
		if hasLineBefore(lines, i) {
			columns.WriteByte('|')
		}
		columns.WriteByte('c')
	}
	return "{" + columns.String() + "}"
}

// multiscripts writes a base with pairs of scripts after it, and those after an mprescripts before it.
func (w *writer) multiscripts(e *element) {
	if len(e.children) == 0 {
		return
	}
	after := e.children[1:]
	before := []*element(nil)
	for i, child := range after {
		if child.name == "mprescripts" {
			after, before = after[:i], after[i+1:]
			break
		}
	}
	pairs := func(scripts []*element) {
		for ; len(scripts) > 0; scripts = scripts[min(len(scripts), 2):] {
			w.fill("{}_{0}^{1}", scripts...)
		}
	}
	pairs(before)
	w.base(e.children[0])
	pairs(after)
}
