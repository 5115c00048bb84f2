package config

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestEditKeepsAllButTheValue(t *testing.T) {
	const rest = "[site]\nroot = 'site' # mode = \"x\"\nurl = 'https://example.org/'\n[[workspace]]\nname = 'w'\n[comments]\nrepo = 'o/r'\n"
	const since = "since = 2026-11-02T09:00:00Z"
	for before, want := range map[string]string{
		rest + "[bot] # mine\n# mode = \"off\"\nmode   = 'mirror' # for now": rest + "[bot] # mine\n" + since + "\n# mode = \"off\"\nmode   = \"live\" # for now\n",
		rest + "[bot]\nsince = 2020-01-01 00:00:00+01:00 # then\n":           rest + "[bot]\n" + since + " # then\nmode = \"live\"\n",
		rest:                                 rest + "\n[bot]\nmode = \"live\"\n" + since + "\n",
		"bot.model = 'opus'\n" + rest:        "bot.model = 'opus'\nbot." + since + "\nbot.mode = \"live\"\n" + rest,
		"bot = { mode = 'mirror' }\n" + rest: "bot = { " + since + ", mode = \"live\" }\n" + rest,
	} {
		for _, saved := range []func(string) string{strings.Clone, func(s string) string { return "\ufeff" + strings.ReplaceAll(s, "\n", "\r\n") }} {
			file := filepath.Join(t.TempDir(), FileName)
			if err := os.WriteFile(file, []byte(saved(before)), 0o600); err != nil {
				t.Fatal(err)
			}
			err := Edit(file, Change{Name: "bot.mode", Value: Live}, Change{Name: "bot.since", Value: time.Date(2026, 11, 2, 9, 0, 0, 0, time.UTC)})
			if got, _ := os.ReadFile(file); err != nil || string(got) != saved(want) {
				t.Errorf("got %v and\n%s\nwant\n%s", err, got, want)
			}
		}
	}
}

const smallest = "[site]\nroot = 'site'\nurl = 'https://example.org/'\n[[workspace]]\nname = 'w'\n[comments]\nrepo = 'o/r'\n"

func TestAnAuthorJoinsTheListHoweverItIsWritten(t *testing.T) {
	for before, want := range map[string][]string{
		"":                                   {"olga"},
		"authors = []":                       {"olga"},
		"authors = ['ada'] # [sic]":          {"ada", "olga"},
		"authors = [\n  'ada', # first ]\n]": {"ada", "olga"},
		"authors = [\n  'ada' # first\n]":    {"ada", "olga"},
	} {
		_, cfg, err := edit(FileName, []byte(smallest+before), []Change{{Name: "comments.authors", Value: "olga", Append: true}})
		if err != nil || !slices.Equal(cfg.Comments.Authors, want) {
			t.Errorf("%q: got %+v, %v", before, cfg, err)
		}
	}
}

// Any text is refused or read, and an edit that succeeds has made its changes.
func FuzzEdit(f *testing.F) {
	for _, more := range []string{"", "authors = [\n'ada', # ]\n]", "[bot]\nmode = 'shadow'\nserver = 'http://127.0.0.1:1'\nmodel = 'm'"} {
		f.Add(smallest + more)
	}
	f.Fuzz(func(t *testing.T, text string) {
		changes := []Change{{Name: "bot.mode", Value: Mirror}, {Name: "comments.authors", Value: "olga", Append: true}}
		_, cfg, err := edit(FileName, []byte(text), changes)
		if err == nil && (cfg.Bot.Mode != Mirror || !slices.Contains(cfg.Comments.Authors, "olga")) {
			t.Errorf("%q gave %+v", text, cfg)
		}
	})
}
