package drawn

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
)

// scan returns nil if there is no drawing, or if it is past a page's limits.
func (p *Page) scan(html string) *blocks.Page {
	page, _ := p.Scanner.ScanDrawing(p.Static.Path, []byte(html))
	return page
}

// judge returns the blocks of a drawing, or gives it a Failure if it is not to be believed.
// A page that has lost its blocks to a broken script must not orphan their notes.
func judge(p *Page, d *drawing, last drawing) *blocks.Page {
	if d.Failure != "" {
		return nil
	}
	page, err := p.Scanner.ScanDrawing(p.Static.Path, []byte(d.HTML))
	if page == nil {
		d.Failure = cameOutEmpty
		if err != nil {
			d.Failure = diag.From(err)[0].Message
		}
		return nil
	}
	d.MoreBlocks = len(page.Blocks) - len(p.Static.Blocks)
	d.MoreText = page.Signs.Text - p.Static.Signs.Text
	d.Failure = d.shortfall(p.Static, last)
	if d.Failure != "" {
		return nil
	}
	return page
}

// apology is the length of a text such as "The data could not be loaded."
const apology = 80

// shortfall says why a drawing has less than it should, or "" if that may be the author's doing.
func (d *drawing) shortfall(static *blocks.Page, last drawing) string {
	hasMount := static.Signs.Mount != ""
	neverFilled := last.HTML == "" && hasMount && static.SeemsDrawn() && d.MoreBlocks <= 0 && d.MoreText < apology
	lostBlocks := last.MoreBlocks > 0 && d.MoreBlocks < last.MoreBlocks
	lostText := last.MoreText > 0 && d.MoreText < last.MoreText/2
	if trouble := d.newTrouble(last.Attempt); trouble != "" {
		if neverFilled || lostBlocks || lostText {
			return trouble
		}
		return ""
	}
	drewNothing := d.MoreBlocks <= 0 && d.MoreText <= 0
	becameStatic := !hasMount && len(static.Blocks) > 0
	if wasExpected := neverFilled || lostBlocks; drewNothing && wasExpected && !becameStatic {
		return cameOutEmpty
	}
	return ""
}

const cameOutEmpty = "it came out empty"

// addsText reports whether a later drawing of a page has more blocks than an earlier one, or more text than a counter gains.
// One that has lost more than a placeholder is an interruption, such as the end of a session. While its timers go on,
// a longer paragraph is only one turn of a slide show or a ticker. Either drawing may be nil.
func addsText(early, late *blocks.Page, goesOn bool) bool {
	const fewWords = 12
	if early == nil || late == nil {
		return late != nil
	}
	moreText := late.Signs.Text - early.Signs.Text
	switch {
	case len(late.Blocks) < len(early.Blocks), lostLength(early.Text, late.Text) > max(apology, moreText/4):
		return false
	case len(late.Blocks) > len(early.Blocks):
		return true
	}
	return moreText > fewWords && (!goesOn || len(late.Passages(nil)) > len(early.Passages(nil)))
}

// lostLength returns the length of the words of one text that a later one lacks.
func lostLength(early, late string) (length int) {
	left := map[string]int{}
	for word := range strings.FieldsSeq(late) {
		left[word]++
	}
	for word := range strings.FieldsSeq(early) {
		left[word]--
		if left[word] < 0 {
			length += len(word)
		}
	}
	return length
}

// differingBlock names a block that two drawings of a page do not share, the innermost if it can; or "".
func differingBlock(a, b *blocks.Page) string {
	if a == nil || b == nil {
		return ""
	}
	if len(a.Blocks) < len(b.Blocks) {
		a, b = b, a
	}
	for i, block := range slices.Backward(a.Blocks) {
		if i >= len(b.Blocks) || block.Hash != b.Blocks[i].Hash || block.Key != b.Blocks[i].Key {
			return strconv.Quote(cmp.Or(block.Title, block.Key))
		}
	}
	return ""
}
