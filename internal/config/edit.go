package config

import (
	"bytes"
	"encoding/json"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"

	"github.com/cwlin4916/collaborative-generation/internal/atomicfile"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/textfile"
)

// A Change gives one setting, such as "bot.mode", a string or a time.
type Change struct {
	Name   string
	Value  any
	Append bool // the setting is a list, and the value joins it
}

// A spelling is one way to make a change: a pattern whose group, if it has one, is replaced by
// a text, which otherwise goes after the match.
type spelling struct{ pattern, text string }

// TOML has several spellings of one setting, and a pattern can't tell a comment or a string
// from the real thing. So these are tried in turn, and the parser says which one was right.
var (
	ofValue = []spelling{
		{`KEY["']?\s*=\s*("+[^"\n]*"+|'+[^'\n]*'+|[\w:.+-]+(?: \d[\w:.+-]+)?)`, `VALUE`},
	}
	ofList = []spelling{
		{`KEY["']?\s*=\s*\[(?:(?:[\s,]|#.*\n)*["'][^"'\n]*["'])+`, `, VALUE`},
		{`KEY["']?\s*=\s*\[`, `VALUE`},
	}
	ofNewSetting = []spelling{
		{`\[\s*["']?TABLE["']?\s*\].*\n(?:[ \t]*\w.*\n)*`, "KEY = WHOLE\n"},
		{`\[\s*["']?TABLE["']?\s*\].*\n`, "KEY = WHOLE\n"},
		{`TABLE["']?\s*=\s*\{`, ` KEY = WHOLE,`},
		{`TABLE["']?\s*\..*\n`, "TABLE.KEY = WHOLE\n"},
		{`\z`, "\n[TABLE]\nKEY = WHOLE\n"},
	}
)

// Edit makes changes in a settings file, and keeps its comments and layout.
func Edit(file string, changes ...Change) error {
	_, err := atomicfile.Update(file, 0o644, func(data []byte) ([]byte, error) {
		edited, _, err := edit(file, data, changes)
		return edited, err
	})
	return err
}

// With returns the settings as they would be after Edit.
func (c *Config) With(changes ...Change) (*Config, error) {
	data, err := atomicfile.Read(c.File)
	if err != nil {
		return nil, err
	}
	_, edited, err := edit(c.File, data, changes)
	return edited, err
}

func edit(file string, data []byte, changes []Change) ([]byte, *Config, error) {
	_, err := Parse(file, data)
	if err == nil && bytes.IndexByte(data, 0) >= 0 { // The file is in UTF-16.
		data, err = textfile.Decode(file, data)
	}
	for _, c := range changes {
		if err == nil {
			data, err = c.apply(file, data)
		}
	}
	if err != nil {
		return nil, nil, err
	}
	cfg, err := Parse(file, data)
	return data, cfg, err
}

func (c Change) apply(file string, data []byte) ([]byte, error) {
	table, key, _ := strings.Cut(c.Name, ".")
	value := spelt(c.Value)
	whole, ways := value, ofValue
	if c.Append {
		whole, ways = "["+value+"]", ofList
	}
	lineEnd := "\n"
	if bytes.Contains(data, []byte("\r\n")) {
		lineEnd = "\r\n"
	}
	if !bytes.HasSuffix(data, []byte("\n")) {
		data = append(data, lineEnd...)
	}
	want := c.madeIn(tables(file, data))
	fill := strings.NewReplacer("TABLE", table, "KEY", key, "VALUE", value, "WHOLE", whole, "\n", lineEnd)
	for _, way := range slices.Concat(ways, ofNewSetting) {
		for _, m := range regexp.MustCompile(fill.Replace(way.pattern)).FindAllSubmatchIndex(data, -1) {
			from, to := m[1], m[1]
			if len(m) > 2 {
				from, to = m[2], m[3]
			}
			if edited := slices.Concat(data[:from], []byte(fill.Replace(way.text)), data[to:]); reflect.DeepEqual(tables(file, edited), want) {
				return edited, nil
			}
		}
	}
	return nil, diag.Errorf("cannot find where to write %s", c.Name).At(file, 0).Fixf("put %s in %s under [%s], and run the command again", value, key, table)
}

// madeIn returns the tables with the change, its value as the parser would give it.
func (c Change) madeIn(all map[string]any) map[string]any {
	name, key, _ := strings.Cut(c.Name, ".")
	table, _ := all[name].(map[string]any)
	if table == nil {
		table = map[string]any{}
	}
	value := tables("", []byte("v = "+spelt(c.Value)))["v"]
	if list, _ := table[key].([]any); c.Append {
		value = slices.Concat(list, []any{value})
	}
	table[key], all[name] = value, table
	return all
}

// tables decodes a settings file without checking it. The result is empty for what is not TOML.
func tables(file string, data []byte) map[string]any {
	all := map[string]any{}
	if text, err := textfile.Decode(file, data); err != nil || toml.Unmarshal(text, &all) != nil {
		return map[string]any{}
	}
	return all
}

func spelt(value any) string {
	if t, ok := value.(time.Time); ok {
		return t.UTC().Format(time.RFC3339)
	}
	data, _ := json.Marshal(value) // A JSON string is a TOML string too.
	return string(data)
}
