package compose

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/bot/internal/search"
	"github.com/cwlin4916/collaborative-generation/internal/parallel"
)

// A passage is a few paragraphs of one block, as the search takes them.
type passage struct {
	search.Passage
	page  *blocks.Page
	span  blocks.Span
	block *blocks.Block // the innermost around it; may be nil
	next  *blocks.Block // the statement that follows it; may be nil
}

// passagesOf returns all that may be searched. That leaves out solutions and copies, and has a text
// that many pages repeat, such as the legend of a graph, once.
func passagesOf(site *blocks.Index, searched func(*blocks.Page) bool) []passage {
	pages := slices.DeleteFunc(slices.Clone(site.Pages()), func(page *blocks.Page) bool { return page.Unread || !searched(page) || isMap(site, page) })
	all := slices.Concat(parallel.Map(pages, func(page *blocks.Page) []passage { return passagesOn(site, page) })...)
	seen := make(map[string]bool, len(all))
	return slices.DeleteFunc(all, func(p passage) bool {
		repeated := seen[p.Text]
		seen[p.Text] = true
		return repeated
	})
}

func passagesOn(site *blocks.Index, page *blocks.Page) (list []passage) {
	followed := 0 // So many passages know the statement after them.
	for _, s := range stretches(page) {
		b := s.block
		title := page.Title
		if b != nil {
			for b.IsStatement() && followed < len(list) {
				list[followed].next = b
				followed++
			}
			if b.SameAs != "" || solutionAround(page, b) != nil {
				continue
			}
			// A proof goes by its statement's name.
			title = cmp.Or(site.Block(b.Statement), b).Title + " · " + page.Title
		}
		for _, span := range pieces(page.Text, s.span) {
			text := strings.TrimSpace(page.Text[span.Start:span.End])
			onlyHeading := b != nil && strings.Trim(text, "#*_ .") == strings.Trim(b.Title, " .")
			if text != "" && !onlyHeading {
				searched := search.Passage{Title: title, Names: namesIn(page, span), Text: text}
				list = append(list, passage{Passage: searched, page: page, span: span, block: b})
			}
		}
	}
	return list
}

// stretches cuts a page's text wherever a block starts or ends. It sets only their spans and blocks.
func stretches(page *blocks.Page) (list []passage) {
	var open *blocks.Block
	at := 0
	upTo := func(end int) {
		if end > at {
			list = append(list, passage{span: blocks.Span{Start: at, End: end}, block: open})
			at = end
		}
	}
	closeUpTo := func(end int) {
		for open != nil && open.Span.End <= end {
			upTo(open.Span.End)
			open = blockAround(page, open)
		}
		upTo(end)
	}
	for _, b := range page.Blocks {
		closeUpTo(b.Span.Start)
		open = b
	}
	closeUpTo(len(page.Text))
	return list
}

// namesIn returns the words set off in a span, which it may be introducing. A whole sentence in italics is no name.
func namesIn(page *blocks.Page, span blocks.Span) string {
	const longest = 60
	first, _ := slices.BinarySearchFunc(page.SetOff, span.Start, func(s blocks.Span, start int) int { return s.Start - start })
	var names []string
	for _, s := range page.SetOff[first:] {
		if s.Start >= span.End {
			break
		}
		if s.End-s.Start <= longest {
			names = append(names, page.Text[s.Start:s.End])
		}
	}
	return strings.Join(names, "; ")
}

// pieces cuts a span of a text into passages of a few paragraphs.
func pieces(text string, span blocks.Span) (list []blocks.Span) {
	const usual, longest = 1_000, 2_000
	for span.End-span.Start > longest {
		end := runeStart(text, span.Start+longest)
		for _, mark := range []string{"\n\n", "\n", ". ", "。", " "} {
			if at := strings.Index(text[span.Start+usual:span.Start+longest], mark); at >= 0 {
				end = span.Start + usual + at + len(mark)
				break
			}
		}
		list = append(list, blocks.Span{Start: span.Start, End: end})
		span.Start = end
	}
	return append(list, span)
}
