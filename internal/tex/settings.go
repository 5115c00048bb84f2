package tex

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"
)

// signs are what every script has in it from which Settings can read a macro.
var signs = [...]string{"acros", "ACROS", "pairedDelimiters", "__defineMacro", "newcommand", "newenvironment", "environments", `def\`, "DeclareMathOperator"}

// Settings returns the macros that JavaScript or JSON hands to MathJax 2, 3 or 4 or to KaTeX, in order:
// the tables whose name ends in "macros", and the strings that start with a definition.
// What only running the script would tell is left out, and a script with a syntax error defines nothing.
func Settings(script []byte) []Macro {
	if !slices.ContainsFunc(signs[:], func(sign string) bool { return bytes.Contains(script, []byte(sign)) }) {
		return nil
	}
	s := settings{values: map[string]js.IExpr{}, read: map[js.IExpr]bool{}}
	if tree := parseScript(string(script)); tree != nil {
		js.Walk(&s, tree)
	}
	// Tables are read last, since one may be named before it is given its value.
	for _, read := range s.pending {
		read()
	}
	return s.found
}

// parseScript returns nil for what is neither a program nor an expression, as JSON is.
func parseScript(script string) *js.AST {
	for _, source := range [...]string{"(" + script + "\n)", script} {
		if tree, err := js.Parse(parse.NewInputString(source), js.Options{}); err == nil {
			return tree
		}
	}
	return nil
}

type settings struct {
	values  map[string]js.IExpr // of variables, by name
	pending []func()
	read    map[js.IExpr]bool // tables can refer to each other
	found   []Macro
}

func (s *settings) Exit(js.INode) {}

func (s *settings) Enter(n js.INode) js.IVisitor {
	switch n := n.(type) {
	case *js.Property:
		s.named(keyOf(n), n.Value)
	case *js.BindingElement:
		if v, ok := n.Binding.(*js.Var); ok && n.Default != nil {
			s.assign(v, n.Default)
		}
	case *js.BinaryExpr:
		if n.Op == js.EqToken {
			s.assign(n.X, n.Y)
		}
	case *js.CallExpr:
		s.call(n)
	case *js.LiteralExpr, *js.TemplateExpr:
		if text, ok := stringOf(n.(js.IExpr)); ok && isPreamble(text) {
			s.later(func() { s.found = append(s.found, Definitions(text)...) })
		}
	}
	return s
}

func (s *settings) later(read func()) { s.pending = append(s.pending, read) }

func isMacroTable(name string) bool { return strings.HasSuffix(strings.ToLower(name), "macros") }

// named notes a value that has a name.
func (s *settings) named(name string, value js.IExpr) {
	switch {
	case isMacroTable(name):
		s.later(func() { s.table(value, s.macro) })
	case name == "environments":
		s.later(func() { s.table(value, s.environment) })
	case name == "pairedDelimiters":
		s.later(func() { s.table(value, s.pair) })
	}
}

func (s *settings) assign(target, value js.IExpr) {
	owner, name := member(target)
	if owner == nil {
		s.values[name] = value
	} else if _, table := member(owner); isMacroTable(table) {
		s.later(func() { s.macro(name, value) })
	}
	s.named(name, value)
}

func (s *settings) call(call *js.CallExpr) {
	arguments := call.Args.List
	if len(arguments) < 2 {
		return
	}
	_, first := member(arguments[0].Value)
	switch _, function := member(call.X); {
	case function == "assign" && isMacroTable(first):
		s.named(first, call)
	case function == "__defineMacro":
		name, _ := stringOf(arguments[0].Value)
		s.later(func() { s.macro(name, arguments[1].Value) })
	}
}

// table calls entry for each entry of an object, however that was put together.
func (s *settings) table(value js.IExpr, entry func(name string, value js.IExpr)) {
	if s.read[value] {
		return
	}
	s.read[value] = true
	switch value := value.(type) {
	case *js.Var:
		s.table(s.values[string(value.Name())], entry)
	case *js.GroupExpr:
		s.table(value.X, entry)
	case *js.CallExpr: // Object.assign, Object.freeze and the like
		for _, argument := range value.Args.List {
			s.table(argument.Value, entry)
		}
	case *js.ObjectExpr:
		if isOptionSchema(value) {
			return
		}
		for _, p := range value.List {
			if p.Spread {
				s.table(p.Value, entry)
			} else {
				entry(keyOf(&p), p.Value)
			}
		}
	}
}

// isOptionSchema recognises KaTeX's description of its own option "macros", which is in every bundle that has KaTeX.
func isOptionSchema(object *js.ObjectExpr) bool {
	return slices.ContainsFunc(object.List, func(p js.Property) bool { return keyOf(&p) == "type" && scalar(p.Value) == "object" })
}

// macro reads one entry: "body", or MathJax's ["body", count, "default"] or ["body", count, [delimiters]].
func (s *settings) macro(name string, value js.IExpr) {
	parts := append(elements(value), nil, nil, nil)
	body, ok := stringOf(parts[0])
	if !ok {
		return
	}
	m := Macro{Body: body, Params: countParams(body)}
	if count, err := strconv.Atoi(scalar(parts[1])); err == nil {
		m.Params = min(max(count, 0), maxParams)
	}
	if _, isPattern := parts[2].(*js.ArrayExpr); isPattern {
		for _, delimiter := range elements(parts[2]) {
			text, _ := stringOf(delimiter)
			m.Pattern = append(m.Pattern, text)
		}
	} else if m.Params > 0 {
		m.Default, m.Optional = stringOf(parts[2])
	}
	s.add(name, m)
}

// environment reads one entry of MathJax's environments: ["begin", "end", count, "default"].
func (s *settings) environment(name string, value js.IExpr) {
	parts := append(elements(value), nil, nil, nil, nil)
	begin, hasBegin := stringOf(parts[0])
	end, hasEnd := stringOf(parts[1])
	if !hasBegin || !hasEnd || !environmentName.MatchString("{"+name+"}") {
		return
	}
	m := Macro{Name: nameOfEnvironment(name), Body: begin, End: end}
	if count, err := strconv.Atoi(scalar(parts[2])); err == nil && count > 0 {
		m.Params = min(count, maxParams)
		m.Default, m.Optional = stringOf(parts[3])
	}
	s.found = append(s.found, m)
}

// pair reads one entry of MathJax's pairedDelimiters, in its plain form ["left", "right"].
func (s *settings) pair(name string, value js.IExpr) {
	if parts := elements(value); len(parts) == 2 {
		s.add(name, paired(scalar(parts[0]), scalar(parts[1])))
	}
}

func (s *settings) add(name string, m Macro) {
	m.Name = strings.TrimPrefix(name, `\`)
	if command := `\` + m.Name; isCommand(command) && firstToken(command) == command {
		s.found = append(s.found, m)
	}
}

var preambleStart = regexp.MustCompile(`^[\s$]*(\\[(\[])?\s*(\\require\{\w+\}\s*)*(\\global\s*)?\\([a-zA-Z]+)`)

// isPreamble reports whether a string starts with a definition, unlike a text that speaks of one.
func isPreamble(text string) bool {
	start := preambleStart.FindStringSubmatch(text)
	return start != nil && Defines(start[len(start)-1])
}
