// Package tex reads an author's macros from TeX and from the settings of MathJax and KaTeX,
// says which of them a formula uses, and expands them.
//
// It does no I/O and runs no script. It knows macros, and nothing of what a formula means.
package tex

import (
	"fmt"
	"iter"
	"slices"
	"strings"
)

// A Macro is one definition of a command or of an environment.
type Macro struct {
	Name   string // without the backslash; for an environment, begin{NAME}
	Params int
	Body   string
	End    string // of an environment: what its \end stands for

	Optional bool // the first argument stands in brackets, and is Default if left out
	Default  string
	Starred  bool     // a star may follow the name, and changes only the size
	Pattern  []string // of a \def with delimiters: what precedes the first argument, then what follows each

	Alias    bool // made by \let: Body is one token, and keeps the meaning that it had then
	Fallback bool // made by \providecommand: it gives way to an earlier definition
}

// String returns the definition as TeX. Definitions reads it back with the same meaning.
func (m Macro) String() string {
	switch {
	case m.environment() != "":
		return fmt.Sprintf(`\newenvironment{%s}%s{%s}{%s}`, m.environment(), m.options(), m.Body, m.End)
	case m.Alias:
		return fmt.Sprintf(`\let\%s=%s`, m.Name, m.Body)
	case m.Pattern != nil:
		return fmt.Sprintf(`\def%s{%s}`, m.signature(`\`+m.Name), m.Body)
	case m.Starred:
		left, right, _ := strings.Cut(m.Body, pairedMiddle)
		return fmt.Sprintf(`\DeclarePairedDelimiter{\%s}{%s}{%s}`, m.Name, strings.TrimPrefix(left, `\left`), right)
	}
	return fmt.Sprintf(`\newcommand{\%s}%s{%s}`, m.Name, m.options(), m.Body)
}

// options returns the number of m's parameters and the default of the first, as \newcommand takes them.
func (m Macro) options() string {
	switch {
	case m.Optional:
		return fmt.Sprintf(`[%d][%s]`, m.Params, m.Default)
	case m.Params > 0:
		return fmt.Sprintf(`[%d]`, m.Params)
	}
	return ""
}

// Label returns m as a formula has it: \K, or \begin{cases}.
func (m Macro) Label() string { return `\` + m.Name }

// environment returns the name of the environment that m defines, or "" for a command.
func (m Macro) environment() string {
	if name, ok := strings.CutPrefix(m.Name, "begin{"); ok {
		return strings.TrimSuffix(name, "}")
	}
	return ""
}

// nameOfEnvironment returns the Name of the macro that defines an environment.
func nameOfEnvironment(environment string) string {
	return "begin{" + strings.TrimSpace(environment) + "}"
}

// Meaning returns the definition in a form that its layout does not affect.
func (m Macro) Meaning() string {
	return join(slices.DeleteFunc(tokenize(m.String()), isSpace))
}

// signature returns a command with m's parameters as \def takes them, as in \pair(#1,#2).
func (m Macro) signature(command string) string {
	parts := append([]string{command}, tokenize(m.delimiter(0))...)
	for i := 1; i <= m.Params; i++ {
		if i == 1 && m.Optional {
			parts = append(parts, "[#1]")
		} else {
			parts = append(append(parts, fmt.Sprint("#", i)), tokenize(m.delimiter(i))...)
		}
	}
	return join(parts)
}

// delimiter returns what follows the nth argument, or for 0 the name.
func (m Macro) delimiter(n int) string {
	if n < len(m.Pattern) {
		return m.Pattern[n]
	}
	return ""
}

// Macros are the definitions that are in force, by name. A nil map has none.
type Macros map[string]Macro

// Define applies definitions in their order.
func (ms Macros) Define(list ...Macro) {
	for _, m := range list {
		if _, taken := ms[m.Name]; taken && m.Fallback {
			continue
		}
		if original, ok := ms.lookup(m.Body); ok && m.Alias {
			original.Name = m.Name
			m = original
		}
		ms[m.Name] = m
	}
}

func (ms Macros) lookup(token string) (Macro, bool) {
	name, isCommand := strings.CutPrefix(token, `\`)
	m, ok := ms[name]
	return m, ok && isCommand
}

// Used returns the macros that a text uses, and then those that they use, each once.
// The text may be a formula, or prose with formulas in it.
func (ms Macros) Used(text string) []Macro { return ms.Reached(Commands(text)) }

// Reached is Used for a list of commands, which have no backslash.
func (ms Macros) Reached(commands iter.Seq[string]) (used []Macro) {
	seen := map[string]bool{}
	add := func(commands iter.Seq[string]) {
		for name := range commands {
			if m, ok := ms[name]; ok && !seen[name] {
				seen[name] = true
				used = append(used, m)
			}
		}
	}
	add(commands)
	for i := 0; i < len(used); i++ {
		add(used[i].Commands())
	}
	return used
}

// Commands yields the commands that an expansion of m may bring in.
func (m Macro) Commands() iter.Seq[string] { return Commands(m.Expansion()) }

// Expansion returns the TeX that an expansion of m may bring in.
func (m Macro) Expansion() string {
	if m.Alias {
		return "" // It stands for a built-in command, whatever has that name since.
	}
	return m.Body + " " + m.Default + " " + m.End
}
