package compose

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/bot/internal/search"
	"github.com/cwlin4916/collaborative-generation/site"
)

// searchable returns the pages as the search takes them. The pages' text is all that it ever gets.
func searchable(pages *site.Pages) search.Site {
	versions := make(map[string]string, len(pages.Pages()))
	for _, p := range pages.Pages() {
		// Settings and scripts can change a page's text and keys while its bytes stay.
		keys := fnv.New64a()
		for _, b := range p.Blocks {
			_, _ = keys.Write([]byte(b.Key + b.Title))
		}
		versions[p.Path] = fmt.Sprintf("%s %s %x", p.Sum, p.Hash, keys.Sum64())
	}
	return search.Site{Versions: versions, Passages: func(path string) ([]search.Passage, error) {
		return passagesOf(pages.Index, pages.Page(path)), nil
	}}
}

func passagesOf(x *blocks.Index, page *blocks.Page) (list []search.Passage) {
	followed := 0 // how many passages know the statement after them
	for _, s := range page.Stretches() {
		title, own := page.Title, ""
		if b := x.Block(s.Key); b != nil {
			own = b.Title
			for ; b.IsStatement() && followed < len(list); followed++ {
				list[followed].Next = b.Key
			}
			if b = cmp.Or(x.Block(b.Statement), b); b.Title != "" { // a proof goes by its statement's name
				title = b.Title + " · " + page.Title
			}
		}
		for _, piece := range pieces(s.Text) {
			if piece != own { // a heading alone says nothing
				list = append(list, search.Passage{Page: page.Path, Key: s.Key, Title: title, Names: namesIn(piece, s.SetOff), Text: piece})
			}
		}
	}
	return list
}

// namesIn returns those of the words set off that a piece may be introducing. A whole sentence in italics is no name.
func namesIn(piece string, setOff []string) string {
	const longest = 60
	names := slices.DeleteFunc(slices.Clone(setOff), func(words string) bool { return len(words) > longest || !strings.Contains(piece, words) })
	return strings.Join(names, "; ")
}

// pieces cuts a text into passages of a few paragraphs.
func pieces(text string) (list []string) {
	const usual, longest = 1_000, 2_000
	for len(text) > longest {
		end := runeStart(text, longest)
		for _, mark := range []string{" ", "。", ". ", "\n"} { // the last that there is wins
			if at := strings.Index(text[usual:longest], mark); at >= 0 {
				end = usual + at + len(mark)
			}
		}
		list, text = append(list, strings.TrimSpace(text[:end])), text[end:]
	}
	return append(list, strings.TrimSpace(text))
}
