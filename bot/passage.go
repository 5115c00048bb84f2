package bot

import (
	"errors"
	"slices"
	"strings"
	"unicode"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/bot/internal/markdown"
	"github.com/cwlin4916/collaborative-generation/bot/threads"
)

// tellingQuote is how many letters a quote needs to place a note in a block that was edited since
// the reader saw it. The edit may have taken a few words out of their paragraph, and left them in another.
const tellingQuote = 30

// selectedPassage returns the text of the paragraph that a thread's reader selected, for a note
// under the block with a key. In any doubt it returns "", and the note stands under the whole block.
func (s *session) selectedPassage(t *threads.Thread, key string) string {
	b := s.site.Block(key)
	if b == nil || key != t.Block.Key {
		return ""
	}
	quote := markdown.WithDollars(t.Quote())
	edited := t.Footer.Hash != "" && t.Footer.Hash != b.Hash
	if letters(quote) == "" || edited && len(letters(quote)) < tellingQuote {
		return ""
	}
	page := s.site.Page(b.Page)
	passages := page.Passages(b)
	asWritten, err := page.PassageWith(b, quote)
	if len(passages) == 1 || errors.Is(err, blocks.ErrQuoteRepeated) {
		return ""
	}

	// A quote has the site's macros spelled out for GitHub, and the page's text has not.
	spelledOut := func(text string) string { return letters(markdown.WithDollars(s.forGitHub(t, text))) }
	sought := spelledOut(quote)
	found := slices.DeleteFunc(passages, func(p blocks.Passage) bool {
		return p != asWritten && !strings.Contains(spelledOut(p.Text), sought)
	})
	if len(found) != 1 || found[0].Block != b.Position {
		return ""
	}
	return found[0].Text
}

// sharedPassage is selectedPassage for all the threads of an Act. Those with no quote have no say.
func (w *acting) sharedPassage(key string) string {
	var passages []string
	for _, t := range w.targets {
		if t.Quote() != "" {
			passages = append(passages, w.selectedPassage(t.Thread, key))
		}
	}
	if len(slices.Compact(passages)) != 1 {
		return ""
	}
	return passages[0]
}

// letters returns the letters and digits of a text.
func letters(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, text)
}
