package tex

import (
	"encoding/json"
	"fmt"
	"strings"
)

// KaTeX returns the macros as KaTeX's option "macros" takes them.
func (ms Macros) KaTeX() map[string]string {
	option := make(map[string]string, len(ms))
	for _, m := range ms {
		if m.environment() != "" {
			continue // KaTeX has no way to define one.
		}
		name := m.Label()
		if !m.Optional && m.Pattern == nil && m.Params == countParams(m.Body) {
			option[name] = m.Body
			continue
		}
		// The option has no way to state parameters, so the macro first defines one that has
		// them. KaTeX reads ## as # only in a macro with an argument, hence the empty one.
		option[name] = name + "@define{}"
		option[name+"@define"] = "#1" + strings.ReplaceAll(m.defineAndCall(name+"@read"), "#", "##")
		if m.Pattern == nil {
			option[name+"@plain"] = m.plain()
		}
	}
	for _, m := range ms {
		if m.Alias {
			delete(option, m.Body) // the option cannot hold both a built-in command and its replacement
		}
	}
	return option
}

// plain returns m as JSON, for a script that expands macros by itself. KaTeX never looks it up.
func (m Macro) plain() string {
	fields := map[string]any{"params": m.Params, "body": m.Body}
	if m.Optional {
		fields["default"] = m.Default
	}
	data, _ := json.Marshal(fields) // it holds only strings and a number
	return string(data)
}

// defineAndCall returns TeX that defines a command with m's meaning, and applies it to what follows.
func (m Macro) defineAndCall(command string) string {
	call := command
	if m.Optional {
		call = fmt.Sprintf(`\@ifnextchar[{%s}{%[1]s[{%s}]}`, command, m.Default)
	}
	if m.Starred {
		call = fmt.Sprintf(`\@ifstar{%s}{%[1]s}`, call)
	}
	return fmt.Sprintf(`\def%s{%s}%s`, m.signature(command), m.Body, call)
}

// countParams tells the number of a macro's arguments from its body, as KaTeX does.
func countParams(body string) (n int) {
	body = strings.ReplaceAll(body, "##", "")
	for n < maxParams && strings.Contains(body, fmt.Sprint("#", n+1)) {
		n++
	}
	return n
}
