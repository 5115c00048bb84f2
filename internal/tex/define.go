package tex

import (
	"slices"
	"strconv"
	"strings"
)

const maxParams = 9

// definers read what follows each command that defines another, and the name that it defines.
var definers = map[string]func(in *input, starred bool) (Macro, bool){
	"newcommand": newCommand, "renewcommand": newCommand, "DeclareRobustCommand": newCommand,
	"providecommand": provideCommand,
	"newenvironment": newEnvironment, "renewenvironment": newEnvironment,
	"def": def, "gdef": def, "edef": def, "xdef": def,
	"let":                    let,
	"DeclareMathOperator":    mathOperator,
	"DeclarePairedDelimiter": pairedDelimiter, "DeclarePairedDelimiters": pairedDelimiter,
}

// Defines reports whether a command, without its backslash, defines another.
func Defines(command string) bool { return definers[command] != nil }

// Definitions returns the definitions in TeX, in order. It passes over all else, and over
// a definition that is malformed.
func Definitions(source string) (list []Macro) {
	for in := newInput(source); len(*in) > 0; {
		if m, ok := in.definition(in.next()); ok {
			list = append(list, m)
		}
	}
	return list
}

// definition takes the rest of the definition that starts with a token, if one does.
func (in *input) definition(token string) (Macro, bool) {
	if !isCommand(token) || !Defines(token[1:]) {
		return Macro{}, false
	}
	starred := in.accept("*")
	name, _ := in.argument()
	name = slices.DeleteFunc(name, isSpace)
	if strings.HasSuffix(token, "environment") {
		m, ok := definers[token[1:]](in, starred)
		m.Name = nameOfEnvironment(join(name))
		return m, ok && environmentName.MatchString("{"+join(name)+"}")
	}
	if len(name) != 1 || !isCommand(name[0]) {
		return Macro{}, false
	}
	m, ok := definers[token[1:]](in, starred)
	m.Name = name[0][1:]
	return m, ok
}

func newCommand(in *input, _ bool) (m Macro, ok bool) {
	if count, given := in.option(); given {
		n, err := strconv.Atoi(strings.TrimSpace(join(count)))
		if err != nil || n < 0 || n > maxParams {
			return m, false
		}
		preset, optional := in.option()
		m = Macro{Params: n, Optional: optional && n > 0, Default: join(preset)}
	}
	body, ok := in.argument()
	m.Body = join(body)
	return m, ok
}

func newEnvironment(in *input, starred bool) (Macro, bool) {
	m, ok := newCommand(in, starred)
	end, hasEnd := in.argument()
	m.End = join(end)
	return m, ok && hasEnd
}

func provideCommand(in *input, starred bool) (Macro, bool) {
	m, ok := newCommand(in, starred)
	m.Fallback = true
	return m, ok
}

func def(in *input, _ bool) (m Macro, ok bool) {
	const longest = 60 // a \def that is only mentioned has no body, and must not take a later one
	var signature []string
	for in.peek() != "{" {
		if len(signature) == longest || in.peek() == "" || slices.Contains(mathEnds, in.peek()) {
			return m, false
		}
		signature = append(signature, in.nextVisible())
	}
	pattern := strings.Split(join(signature), "#")
	m.Params = len(pattern) - 1
	for i := 1; i <= m.Params; i++ {
		pattern[i], ok = strings.CutPrefix(pattern[i], strconv.Itoa(i))
		if !ok || i > maxParams {
			return m, false
		}
	}
	if strings.Join(pattern, "") != "" {
		m.Pattern = pattern
	}
	body, ok := in.argument()
	m.Body = join(body)
	return m, ok
}

var mathEnds = []string{"$", `\)`, `\]`}

func let(in *input, _ bool) (Macro, bool) {
	in.accept("=")
	original := in.nextVisible()
	return Macro{Alias: true, Body: original}, original != ""
}

func mathOperator(in *input, starred bool) (Macro, bool) {
	command := `\operatorname`
	if starred {
		command += "*"
	}
	name, ok := in.argument()
	return Macro{Body: command + "{" + join(name) + "}"}, ok
}

func pairedDelimiter(in *input, _ bool) (Macro, bool) {
	left, _ := in.argument()
	right, ok := in.argument()
	return paired(join(left), join(right)), ok
}

const pairedMiddle = ` #2 \right`

// paired returns a macro that sets its argument between two delimiters. Its option is their size.
func paired(left, right string) Macro {
	return Macro{Params: 2, Optional: true, Starred: true, Body: `\left` + left + pairedMiddle + right}
}
