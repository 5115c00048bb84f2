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
	"github.com/cwlin4916/collaborative-generation/notes"
)

// addition is what the tour adds to the block that the visitor asked about.
const addition = " This sentence was added after the note was written."

// edit changes the block under the visitor's note, and deploys.
func (d *demo) edit(w http.ResponseWriter, r *http.Request) {
	var err error
	if t := d.tour(r); t.Note != nil && !t.Edited {
		err = d.addSentence(r.Context(), t.Note)
	}
	d.deployAfter(w, r, err)
}

func (d *demo) addSentence(ctx context.Context, n *notes.Note) error {
	out, err := d.run(ctx, d.cg, "site", "blocks", "--json")
	if err != nil {
		return err
	}
	var all []blocks.Block
	if err := json.Unmarshal(out, &all); err != nil {
		return err
	}
	at := slices.IndexFunc(all, func(b blocks.Block) bool { return b.Key == n.Key })
	if at < 0 {
		return fmt.Errorf("the block %s is gone", n.Key)
	}
	file := filepath.Join(d.dir, "site", all[at].Page)
	page, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	return os.WriteFile(file, []byte(withSentence(string(page), all[at].Line, n.Passage)), 0o600)
}

// endOfText matches the end of a paragraph, a list's item or a heading.
var endOfText = regexp.MustCompile(`</(?:p|li|h[1-6])>`)

// withSentence adds to one of the texts that end on a line or after it: the first of those that
// have most of a passage's words. A heading gets a paragraph below it.
func withSentence(page string, line int, passage string) string {
	lines := strings.SplitAfter(page, "\n")
	start := len(strings.Join(lines[:min(max(line-1, 0), len(lines))], ""))
	var best []int
	most, from := -1, start
	for _, end := range endOfText.FindAllStringIndex(page, -1) {
		if end[0] < start {
			continue
		}
		if shared := countWords(page[from:end[0]], passage); shared > most {
			best, most = end, shared
		}
		from = end[1]
	}
	switch {
	case best == nil:
		return page
	case strings.HasPrefix(page[best[0]:], "</h"):
		return page[:best[1]] + "<p>" + addition + "</p>" + page[best[1]:]
	}
	return page[:best[0]] + addition + page[best[0]:]
}

// countWords counts the words of a passage that a text has.
func countWords(text, passage string) (count int) {
	for word := range strings.FieldsSeq(passage) {
		if strings.Contains(text, word) {
			count++
		}
	}
	return count
}
