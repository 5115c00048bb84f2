package config

import (
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"
)

// lines maps each setting that the file spells out to its line. The tables of an array
// are numbered from 0: "workspace.1.dir".
type lines map[string]int

func locate(data []byte) lines {
	at := lines{}
	seen := map[string]int{}
	table := ""
	var p unstable.Parser
	for p.Reset(data); p.NextExpression(); {
		e := p.Expression()
		var parts []string
		line := 0
		for key := e.Key(); key.Next(); {
			parts = append(parts, string(key.Node().Data))
			line = p.Shape(key.Node().Raw).Start.Line
		}
		name := strings.Join(parts, ".")
		switch e.Kind {
		case unstable.ArrayTable:
			seen[name]++
			name = fmt.Sprintf("%s.%d", name, seen[name]-1)
			table = name + "."
		case unstable.Table:
			table = name + "."
		default:
			name = table + name
		}
		at[name] = line
	}
	return at
}

// of returns the line of a setting, or else of the table in which it is missing.
func (at lines) of(name string) int {
	for at[name] == 0 && strings.Contains(name, ".") {
		name = name[:strings.LastIndexByte(name, '.')]
	}
	return at[name]
}
