package bot

import (
	"errors"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/bot/internal/markdown"
	"github.com/cwlin4916/collaborative-generation/bot/threads"
	"github.com/cwlin4916/collaborative-generation/site"
)

// tellingQuote is how many letters a quote needs to place a note in a block that was edited since
// the reader saw it. The edit may have taken a few words out of their paragraph, and left them in another.
const tellingQuote = 30

// SelectedPassage returns the text of the paragraph that a thread's reader selected, for a note
// under the block with a key. In any doubt it returns "", and the note stands under the whole block.
func SelectedPassage(pages *site.Pages, t *threads.Thread, key string) string {
	b := pages.Block(key)
	if b == nil || key != t.Block.Key {
		return ""
	}
	quote := markdown.WithDollars(t.Quote())
	edited := t.Footer.Hash != "" && t.Footer.Hash != b.Hash
	if blocks.Letters(quote) == "" || edited && len(blocks.Letters(quote)) < tellingQuote {
		return ""
	}
	page := pages.Page(b.Page)
	found, err := pages.PassageWith(page, b, quote)
	if errors.Is(err, blocks.ErrQuoteAbsent) && !edited {
		found, err = page.PassageWithProse(b, quote)
	}
	if err != nil || len(page.Passages(b)) == 1 || found.Block != b.Position || linksElsewhere(t, page, b, found) {
		return ""
	}
	return found.Text
}

// linksElsewhere reports whether a thread's link was made for another passage of a block, as when the reader has changed the quote.
func linksElsewhere(t *threads.Thread, page *blocks.Page, b *blocks.Block, quoted blocks.Passage) bool {
	linked, err := page.PassageWith(b, t.LinkedLetters())
	if errors.Is(err, blocks.ErrQuoteRepeated) {
		return !strings.Contains(blocks.Letters(quoted.Text), blocks.Letters(t.LinkedLetters()))
	}
	return err == nil && linked != quoted
}

// sharedPassage is SelectedPassage for all the threads of an Act. Those with no quote have no say.
func (w *acting) sharedPassage(key string) string {
	var passages []string
	for _, t := range w.targets {
		if t.Quote() != "" {
			passages = append(passages, SelectedPassage(w.site, t.Thread, key))
		}
	}
	if len(slices.Compact(passages)) != 1 {
		return ""
	}
	return passages[0]
}
