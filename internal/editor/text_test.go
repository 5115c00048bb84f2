package editor

import (
	"errors"
	"os"
	"path/filepath"
	"testing"
)

func TestWhatComesOutOfTheEditor(t *testing.T) {
	failure := errors.New("no")
	saves := func(text string, err error) func(string) error {
		return func(path string) error { return errors.Join(os.WriteFile(path, []byte(text), 0o600), err) }
	}
	returns := func(string) error { return nil }
	for name, c := range map[string]struct {
		before     string // in the file
		open       func(string) error
		refusal    error
		want, left string // the text, and what the file then holds
		fails      bool
	}{
		"a saved text":                   {open: saves("\xef\xbb\xbfNew.\r\n", nil), refusal: failure, want: "New.", left: "\xef\xbb\xbfNew.\r\n"},
		"one that is agreed to":          {open: returns, want: "Offered.", left: "Offered."},
		"one that is not":                {open: returns, refusal: failure, want: "Offered.", fails: true},
		"words from an earlier run":      {before: "Mine.", open: returns, refusal: failure, want: "Mine.", left: "Mine.", fails: true},
		"words from an editor that died": {open: saves("Mine.", failure), want: "Mine.", left: "Mine.", fails: true},
		"an emptied file":                {before: "Mine.", open: saves("\n", nil)},
	} {
		path := filepath.Join(t.TempDir(), "note.md")
		if err := os.WriteFile(path, []byte(c.before), 0o600); err != nil {
			t.Fatal(err)
		}
		got, err := Text{Path: path, Offered: "Offered.", Open: c.open, Agree: func(string) error { return c.refusal }}.Edit()
		left, _ := os.ReadFile(path)
		if got != c.want || (err != nil) != c.fails || string(left) != c.left {
			t.Errorf("%s: got %q and %v, and the file holds %q", name, got, err, left)
		}
	}
}
