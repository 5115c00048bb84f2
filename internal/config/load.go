package config

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"time"

	"github.com/agnivade/levenshtein"
	"github.com/pelletier/go-toml/v2"

	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/textfile"
)

// Find returns the cg.toml in dir or in the nearest folder above it.
func Find(dir string) (string, error) {
	dir, err := filepath.Abs(dir)
	if err != nil {
		return "", err
	}
	for at := dir; ; at = filepath.Dir(at) {
		file := filepath.Join(at, FileName)
		if _, err := os.Lstat(file); err == nil {
			return file, nil
		}
		if at == filepath.Dir(at) {
			return "", diag.Errorf("there is no %s in %s or above it", FileName, dir).
				Fixf("go to your project folder, name the file with --config, or make one with `cg init`")
		}
	}
}

// Load reads and checks a settings file. Its errors are diagnostics with a line.
func Load(file string) (*Config, error) {
	file, err := filepath.Abs(file)
	if err != nil {
		return nil, err
	}
	data, err := os.ReadFile(file)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, diag.Errorf("no such file").At(file, 0).Fixf("check the path, or make the file with `cg init`")
	} else if err != nil {
		return nil, err
	}
	return Parse(file, data)
}

// Parse is Load for content that is not, or not yet, in the file at the absolute path.
func Parse(file string, data []byte) (*Config, error) {
	data, err := textfile.Decode(file, data)
	if err != nil {
		return nil, err
	}
	c := &Config{File: file, Dir: filepath.Dir(file), Bot: Bot{
		Mode: Mirror, Claude: "claude",
		ReplyAfter: Duration{20 * time.Minute}, CloseAfter: Duration{14 * 24 * time.Hour},
		CallsPerPoll: 5, CallsPerReader: 20,
	}}
	if err := toml.NewDecoder(bytes.NewReader(data)).DisallowUnknownFields().Decode(c); err != nil {
		return nil, explain(file, data, err)
	}
	c.defaultSwitches(data)
	if err := c.complete(locate(data)); err != nil {
		return nil, err
	}
	return c, nil
}

// defaultSwitches turns on those that the file leaves out and that are on by default.
func (c *Config) defaultSwitches(data []byte) {
	var stated struct {
		Bot       struct{ Refresh *bool }
		Workspace []struct{ Terms *bool }
	}
	_ = toml.Unmarshal(data, &stated) // The same data has been decoded without an error.
	if stated.Bot.Refresh == nil {
		c.Bot.Refresh = c.Bot.Mode == Publish
	}
	for i, w := range stated.Workspace {
		c.Workspaces[i].Terms = w.Terms == nil || *w.Terms
	}
}

var (
	wrongType    = regexp.MustCompile(`cannot (?:decode|store) TOML (.+?) into .*?(?:of type )?(\S+)$`)
	notADuration = regexp.MustCompile(`^"(.*)" is not a length of time`)
)

// explain restates the decoder's errors without the names of Go types.
func explain(file string, data []byte, err error) error {
	var unknown *toml.StrictMissingError
	if errors.As(err, &unknown) {
		var list diag.List
		for _, e := range unknown.Errors {
			line, _ := e.Position()
			name := strings.Join(e.Key(), ".")
			d := diag.Errorf("unknown setting %s", name).At(file, line).Fixf("remove it; docs/reference/settings.md lists the settings")
			if near := nearestSetting(name); near != "" {
				d = d.Fixf("did you mean %s?", near)
			}
			list = append(list, d)
		}
		return list
	}
	d := diag.Errorf("%s", strings.TrimPrefix(err.Error(), "toml: ")).At(file, 0)
	var syntax *toml.DecodeError
	if errors.As(err, &syntax) {
		d.Line, _ = syntax.Position()
	} else if m := notADuration.FindStringSubmatch(d.Message); m != nil { // The decoder gives no place for a bare number.
		before, _, _ := bytes.Cut(data, regexp.MustCompile(`(?:_after|timeout)\s*=\s*`+regexp.QuoteMeta(m[1])).Find(data))
		d.Line = 1 + bytes.Count(before, []byte("\n"))
	}
	if lines := strings.Split(string(data), "\n"); d.Line > 0 && d.Line <= len(lines) && strings.ContainsAny(lines[d.Line-1], "\u00a0“”‘’") {
		d.Fix = "type the line's quotes and spaces again: it has curly quotes or a no-break space, as copied text does"
	}
	if m := wrongType.FindStringSubmatch(d.Message); m != nil {
		d.Message = "this setting cannot be a TOML " + m[1]
		d.Fix = map[string]string{
			"string": "write it in quotes", "[]string": `write a list such as ["a", "b"]`, "bool": "write true or false",
			"int": "write a whole number", "time.Time": "write a time such as 2026-10-30T00:00:00Z, without quotes",
		}[m[2]]
	}
	return d
}

// Settings returns the dotted name of every setting.
func Settings() []string {
	var names []string
	for table := range reflect.TypeFor[Config]().Fields() {
		name := table.Tag.Get("toml")
		t := table.Type
		if name == "-" {
			continue
		}
		names = append(names, name)
		switch t.Kind() {
		case reflect.Slice:
			t = t.Elem()
		case reflect.Map:
			name += ".NAME"
			t = t.Elem()
		}
		if t.Kind() != reflect.Struct {
			continue
		}
		for field := range t.Fields() {
			if key := field.Tag.Get("toml"); key != "-" {
				names = append(names, name+"."+key)
			}
		}
	}
	return names
}

// nearestSetting finds the setting that name misspells, or has put in the wrong table.
func nearestSetting(name string) string {
	best, distance := "", 3
	for _, known := range Settings() {
		if parts := strings.Split(name, "."); len(parts) > 1 {
			known = strings.Replace(known, "NAME", parts[1], 1)
		}
		if d := levenshtein.ComputeDistance(name, known); d < distance {
			best, distance = known, d
		} else if best == "" && filepath.Ext("."+name) == filepath.Ext(known) {
			best = known
		}
	}
	return best
}
