package main

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks"
)

// addition is what the tour adds to the block that the visitor asked about.
const addition = " This sentence was added after the note was written."

// edit changes the block under the visitor's note, and deploys.
func (d *demo) edit(w http.ResponseWriter, r *http.Request) {
	var err error
	if t := d.tour(r); t.Note != nil && !t.Edited {
		err = d.addSentence(r.Context(), t.Note.Key)
	}
	d.deployAfter(w, r, err)
}

func (d *demo) addSentence(ctx context.Context, key string) error {
	out, err := d.run(ctx, d.cg, "site", "blocks", "--json")
	if err != nil {
		return err
	}
	var all []blocks.Block
	if err := json.Unmarshal(out, &all); err != nil {
		return err
	}
	at := slices.IndexFunc(all, func(b blocks.Block) bool { return b.Key == key })
	if at < 0 {
		return fmt.Errorf("the block %s is gone", key)
	}
	file := filepath.Join(d.dir, "site", all[at].Page)
	page, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	return os.WriteFile(file, []byte(withSentence(string(page), all[at].Line)), 0o600)
}

// endOfText matches the end of a paragraph, a list's item or a heading.
var endOfText = regexp.MustCompile(`</(?:p|li|h[1-6])>`)

// withSentence adds to the first text that ends on a line or after it. A heading gets a paragraph below it.
func withSentence(page string, line int) string {
	lines := strings.SplitAfter(page, "\n")
	start := min(max(line-1, 0), len(lines))
	before, rest := strings.Join(lines[:start], ""), strings.Join(lines[start:], "")
	end := endOfText.FindStringIndex(rest)
	switch {
	case end == nil:
		return page
	case strings.HasPrefix(rest[end[0]:], "</h"):
		return before + rest[:end[1]] + "<p>" + addition + "</p>" + rest[end[1]:]
	}
	return before + rest[:end[0]] + addition + rest[end[0]:]
}
