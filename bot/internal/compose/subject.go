package compose

import (
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/bot/internal/markdown"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site"
)

// The methods in this file add the thread's own block, and what stands around it.

// quote returns the first passage that the opening quotes: the reader's selection.
func (r *reading) quote() string {
	if len(r.thread.Posts) == 0 {
		return ""
	}
	var lines []string
	for line := range strings.Lines(markdown.Unquoted(r.thread.Posts[0].Body)) {
		if text, ok := strings.CutPrefix(line, ">"); ok {
			lines = append(lines, text)
		} else if lines != nil {
			break
		}
	}
	return strings.Join(lines, "")
}

func (r *reading) addBlock() {
	p := r.take(aboutBlock, "block", "the thread is about it", r.block)
	p.text = window(p.text, locate(p.text, r.quote()), blockBytes)
	r.m.add(p, totalBytes)

	if r.pages.Page(r.block.Page).HidesBlocks() {
		data, _ := r.pages.HTML(r.block.Page) // A faulty page must not stop a reply.
		source := string(data)
		r.addFact("A script draws this page after it loads, so what follows is its source, around the reader's quote where that was found. " +
			"The script may take more of its text from files that you cannot see.")
		at := locate(source, r.quote())
		if at < 0 {
			at = strings.Index(source, r.block.ID)
		}
		r.m.add(part{rank: aboutBlock, name: "page-source", why: "a script draws the page", text: window(source, at, pageBytes)}, totalBytes)
	}
}

func (r *reading) addChange() {
	switch t, rev := r.thread, r.pages.Page(r.block.Page).Rev; {
	case t.Hash == r.block.Hash:
		r.addFact("The block is as it was when the thread was opened.")
	case t.Hash != "":
		r.addFact("The block has changed since the thread was opened. You see today's text; the reader may quote the earlier one.")
	case t.Rev != "" && rev > t.Rev:
		r.addFact("The page has been revised since the thread was opened, and the block may have changed with it.")
	}
}

// addCited adds the statement that a proof rests on, and what the block cites.
func (r *reading) addCited() {
	var cited []part
	for _, key := range append([]string{r.block.Statement}, r.block.Cites...) {
		if b := r.pages.Find(key, ""); key != "" && b != nil && !r.given[b.Key] {
			name, why := "cited-block", "the block cites it"
			if key == r.block.Statement {
				name, why = "statement-being-proved", "the block proves it"
			}
			cited = append(cited, r.take(aboutBlock, name, why, b))
		}
		if len(cited) == mostLinks {
			break
		}
	}
	room := citedBytes
	for i, p := range cited {
		room -= r.m.add(p, min(room, max(room/(len(cited)-i), citedBytes/8)))
	}
}

// mostLinks bounds the pages that are parsed for one prompt.
const mostLinks = 50

var staleness = map[notes.State]string{
	notes.Changed:  "written for an earlier version of the block",
	notes.Upstream: "something that the block depends on has changed since",
}

func (r *reading) addNotes() {
	all, _ := site.Notes(r.cfg, r.pages) // `cg status` reports a broken file; a reply can do without
	room := notesBytes
	for _, n := range slices.Backward(all) {
		if n.Key != r.block.Key || n.Stale == notes.Orphaned {
			continue
		}
		from := "a reader, unchecked"
		if n.ShownKind(r.cfg.Comments.Maintainer) == notes.Answer {
			from = "the author"
		}
		room -= r.m.add(part{rank: aboutBlock, name: "note", why: "it stands under the block", facts: facts{"from", from, "stale", staleness[n.Stale]}, text: markdown.Unquoted(n.Text)}, min(room, notesBytes/2))
	}
}

func (r *reading) addPage() {
	text := r.page(r.block.Page)
	if text.Text == "" {
		return
	}
	at := -1
	if own := text.TextOf(r.block); own != "" {
		at = strings.Index(text.Text, own[:min(len(own), leastBytes)])
	}
	if at < 0 {
		at = locate(text.Text, text.TextOf(r.block))
	}
	p := r.pagePart("page", "the block is on it", r.pages.Page(r.block.Page))
	p.text = window(p.text, at, min(pageBytes, max(r.m.room-othersBytes-lookupBytes, excerptBytes)))
	r.given[r.block.Page] = p.text == text.Text
	r.m.add(p, totalBytes)
}

// addLinked adds the sections and whole pages that the block links to, and any block that
// addCited has not.
func (r *reading) addLinked() {
	const why = "the block links to it"
	links, room := r.pages.Links(r.block), min(linksBytes, r.m.room-lookupBytes)
	for _, link := range links[:min(len(links), mostLinks)] {
		switch page, b := r.pages.Target(link.ToPath, link.ToID); {
		case room < leastBytes:
			return
		case page == nil, r.given[page.Path], b == nil && r.hasMostOf(page):
		case b == nil:
			room -= r.m.add(r.pagePart("linked-page", why, page), min(room, linkedBytes))
		case !r.given[b.Key]:
			room -= r.m.add(r.take(background, "linked-block", why, b), min(room, linkedBytes))
		}
	}
}

// hasMostOf reports whether a page is little more than a statement that is given.
func (r *reading) hasMostOf(page *blocks.Page) bool {
	b := page.SoleStatement()
	return b != nil && r.given[b.Key] && 3*len(r.textOf(b)) > 2*len(r.page(b.Page).Text)
}
