package compose

import (
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/bot/internal/prose"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site"
)

// A subject is a thread's block. Its methods add what the pages say of it to the material.
type subject struct {
	*Composer
	m      *material
	thread Thread
	block  *blocks.Block

	texts map[string]*blocks.Text // by page
	given map[string]bool         // the keys and pages that are in the material
}

// subject returns nil, and tells the model so, if the thread has no block on today's pages.
func (c *Composer) subject(m *material, t Thread) *subject {
	s := &subject{Composer: c, m: m, thread: t, texts: map[string]*blocks.Text{}, given: map[string]bool{}}
	if t.Key == "" {
		s.addFact("No block is known for this thread.")
		return nil
	}
	if s.block = c.pages.Find(t.Key, t.Hash); s.block == nil {
		s.addFact("The block that this thread names is not on today's pages, so no block is known.")
		return nil
	}
	return s
}

func (s *subject) addFact(text string) {
	s.m.add(part{rank: aboutBlock, name: "fact", text: text}, blockBytes)
}

// text gives a page that can't be read as an empty one: a faulty page must not stop a reply.
func (s *subject) text(page string) *blocks.Text {
	if s.texts[page] == nil {
		if s.texts[page], _ = s.pages.Text(page); s.texts[page] == nil {
			s.texts[page] = &blocks.Text{}
		}
	}
	return s.texts[page]
}

func (s *subject) blockPart(r rank, name string, b *blocks.Block) part {
	s.given[b.Key] = true
	return part{rank: r, name: name, facts: facts{"key", b.Key, "kind", b.Kind, "title", b.Title, "address", s.pages.URL(b)}, text: s.text(b.Page).Block(b.Key)}
}

// quote returns the first passage that the opening quotes: the reader's selection.
func (s *subject) quote() string {
	if len(s.thread.Posts) == 0 {
		return ""
	}
	var lines []string
	for line := range strings.Lines(prose.Unquoted(s.thread.Posts[0].Body)) {
		if text, ok := strings.CutPrefix(line, ">"); ok {
			lines = append(lines, text)
		} else if lines != nil {
			break
		}
	}
	return strings.Join(lines, "")
}

func (s *subject) addBlock() {
	p := s.blockPart(aboutBlock, "block", s.block)
	p.text = window(p.text, locate(p.text, s.quote()), blockBytes)
	s.m.add(p, totalBytes)

	switch source := s.text(s.block.Page).Source; {
	case source == "":
		s.addFact("The block's page cannot be read just now.")
	case s.pages.Page(s.block.Page).Dynamic:
		s.addFact("A script draws this page after it loads, so what follows is its source, around the reader's quote where that was found. " +
			"The script may take more of its text from files that you cannot see.")
		at := locate(source, s.quote())
		if at < 0 {
			at = strings.Index(source, s.block.ID)
		}
		s.m.add(part{rank: aboutBlock, name: "page-source", text: window(source, at, pageBytes)}, totalBytes)
	}
}

func (s *subject) addChange() {
	switch t, rev := s.thread, s.pages.Page(s.block.Page).Rev; {
	case t.Hash == s.block.Hash:
		s.addFact("The block is as it was when the thread was opened.")
	case t.Hash != "":
		s.addFact("The block has changed since the thread was opened. You see today's text; the reader may quote the earlier one.")
	case t.Rev != "" && rev > t.Rev:
		s.addFact("The page has been revised since the thread was opened, and the block may have changed with it.")
	}
}

// addCited adds the statement that a proof rests on, and what the block cites.
func (s *subject) addCited() {
	var cited []part
	for _, key := range append([]string{s.block.Statement}, s.block.Cites...) {
		if b := s.pages.Find(key, ""); key != "" && b != nil && !s.given[b.Key] {
			name := "cited-block"
			if key == s.block.Statement {
				name = "statement-being-proved"
			}
			cited = append(cited, s.blockPart(aboutBlock, name, b))
		}
		if len(cited) == mostLinks {
			break
		}
	}
	room := citedBytes
	for i, p := range cited {
		room -= s.m.add(p, min(room, max(room/(len(cited)-i), citedBytes/8)))
	}
}

// mostLinks bounds the pages that are parsed for one prompt.
const mostLinks = 50

var staleness = map[notes.State]string{
	notes.Changed:  "written for an earlier version of the block",
	notes.Upstream: "something that the block depends on has changed since",
}

func (s *subject) addNotes() {
	all, _ := site.Notes(s.cfg, s.pages) // `cg status` reports a broken file; a reply can do without
	room := notesBytes
	for _, n := range slices.Backward(all) {
		if n.Key != s.block.Key || n.Stale == notes.Orphaned {
			continue
		}
		from := "a reader, unchecked"
		if n.ShownKind(s.cfg.Comments.Maintainer) == notes.Answer {
			from = "the author"
		}
		room -= s.m.add(part{rank: aboutBlock, name: "note", facts: facts{"from", from, "stale", staleness[n.Stale]}, text: prose.Unquoted(n.Text)}, min(room, notesBytes/2))
	}
}

func (s *subject) addPage() {
	text := s.text(s.block.Page)
	if text.Page == "" {
		return
	}
	at := -1
	if own := text.Block(s.block.Key); own != "" {
		at = strings.Index(text.Page, own[:min(len(own), leastBytes)])
	}
	if at < 0 {
		at = locate(text.Page, text.Block(s.block.Key))
	}
	p := s.pagePart("page", s.pages.Page(s.block.Page))
	p.text = window(p.text, at, min(pageBytes, s.m.room-othersBytes))
	s.given[s.block.Page] = p.text == text.Page
	s.m.add(p, totalBytes)
}

func (s *subject) pagePart(name string, page *blocks.Page) part {
	s.given[page.Path] = true
	return part{rank: background, name: name, facts: facts{"path", page.Path, "title", page.Title}, text: s.text(page.Path).Page}
}

// addLinked adds the sections and whole pages that the block links to, and any block that
// addCited has not.
func (s *subject) addLinked() {
	links := s.pages.Links(s.block)
	for _, link := range links[:min(len(links), mostLinks)] {
		switch page, b := s.pages.Target(link.ToPath, link.ToID); {
		case s.m.room < leastBytes:
			return
		case page == nil, s.given[page.Path]:
		case b == nil:
			s.m.add(s.pagePart("linked-page", page), linkedBytes)
		case !s.given[b.Key]:
			s.m.add(s.blockPart(background, "linked-block", b), linkedBytes)
		}
	}
}
