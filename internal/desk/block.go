package desk

import (
	"html/template"

	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/internal/status"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site"
)

// A blockView is a block with what it says.
type blockView struct {
	status.Place
	Text           string
	Statement      *blockView // that a proof or a step belongs to
	Quote, Address string     // the words that a reader selected in it, and where
	Passage        string     // that those words lie in, if that is plain and the block has others
	Threads        int
	Notes          []notes.Note
}

// HTML returns the block's text, with the quote marked, or else its passage if its formulas are spelt otherwise.
func (v *blockView) HTML() template.HTML {
	text := passage(v.Text)
	if marked := withQuote(text, markdown(v.Quote), plain(v.Title)); marked != text || v.Passage == "" {
		return marked
	}
	return withQuote(text, passage(v.Passage), "")
}

func (p *project) blockView(pages *site.Pages, key string) *blockView {
	v := &blockView{Place: p.PlaceIn(pages, key)}
	v.Text = status.BlockText(pages, v.Key)
	v.Threads = len(p.Select(status.Filter{Block: key}))
	if v.Place.Statement != "" {
		statement := p.PlaceIn(pages, v.Place.Statement)
		v.Statement = &blockView{Place: statement, Text: status.BlockText(pages, statement.Key)}
	}
	for _, n := range p.AllNotes {
		if n.Key == key && n.Fixed == "" && n.Stale != pin.Orphaned {
			v.Notes = append(v.Notes, n)
		}
	}
	return v
}

// A picker offers blocks to put a note under.
type picker struct {
	Near    string // a page
	Words   string // that were looked for
	Choices []choice
}

type choice struct {
	status.Place
	Words string
}

func (p *project) picker(pages *site.Pages, words, near string) *picker {
	const most = 12
	v := &picker{Near: near, Words: words}
	if near == "" && words == "" {
		return v
	}
	for _, place := range p.Search(pages, words, near, most) {
		v.Choices = append(v.Choices, choice{place, notes.Gist(asNote(status.BlockText(pages, place.Key)))})
	}
	return v
}
