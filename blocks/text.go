package blocks

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cwlin4916/collaborative-generation/internal/htmltag"
)

// prose is a page's text as a person or a model would read it, with formulas as TeX.
type prose struct{ out []byte }

func (p *prose) len() int { return len(p.out) }

func (p *prose) write(s string) {
	for _, r := range s {
		switch {
		case r >= utf8.RuneSelf && unicode.Is(unicode.Cf, r):
		case !unicode.IsSpace(r):
			p.out = utf8.AppendRune(p.out, r)
		case len(p.out) > 0 && p.out[len(p.out)-1] > ' ':
			p.out = append(p.out, ' ')
		}
	}
}

// separate ends a word.
func (p *prose) separate() {
	if len(p.out) > 0 && isLetter(p.out[len(p.out)-1]) {
		p.out = append(p.out, ' ')
	}
}

func (p *prose) newLine() {
	if last := len(p.out) - 1; last >= 0 && p.out[last] == ' ' {
		p.out[last] = '\n'
	} else if last >= 0 && p.out[last] != '\n' {
		p.out = append(p.out, '\n')
	}
}

// title returns the text from an offset on as one short line.
func (p *prose) title(start int) string {
	const longest = 160
	title := strings.TrimRight(string(bytes.TrimSpace(bytes.ReplaceAll(p.out[start:], []byte("\n"), []byte(" ")))), ".: ")
	if len(title) > longest {
		if runes := []rune(title); len(runes) > longest {
			return string(runes[:longest-1]) + "…"
		}
	}
	return title
}

// Text is what a page says. It costs more than a scan, and is made on demand.
type Text struct {
	Page    string    // all of its readable text, with formulas as TeX
	Source  string    // its HTML, as UTF-8
	Skipped []Skipped // in the order of the page

	blocks, own map[string][]span
}

// Text reads the page at path as Scan does. A fragment gives nil.
func (s *Scanner) Text(path string, data []byte) (*Text, error) {
	w, err := s.walk(path, data, true)
	if w == nil {
		return nil, err
	}
	defer w.release()
	t := &Text{Page: string(w.prose.out), Source: string(w.source), Skipped: w.skipped(), blocks: map[string][]span{}, own: map[string][]span{}}
	for _, c := range w.found {
		if c.block != nil && t.blocks[c.block.Key] == nil {
			t.blocks[c.block.Key] = without(c.prose, c.holes(proseSpan))
			t.own[c.block.Key] = without(c.prose, c.stretches(proseSpan, func(inner *candidate) bool { return inner.block != nil }))
		}
	}
	return t, nil
}

func proseSpan(c *candidate) span { return c.prose }

// without returns what is left of a stretch around some within it, which are in order.
func without(whole span, holes []span) (left []span) {
	for _, hole := range append(holes, span{whole.end, whole.end}) {
		left = append(left, span{whole.start, hole.start})
		whole.start = hole.end
	}
	return left
}

// Block returns the text that a block's hash covers, or "" if the page's HTML has no such block.
func (t *Text) Block(key string) string { return t.join(t.blocks[key]) }

// Own returns a block's text outside the blocks in it.
func (t *Text) Own(key string) string { return t.join(t.own[key]) }

func (t *Text) join(spans []span) string {
	var text strings.Builder
	for _, s := range spans {
		text.WriteString(t.Page[s.start:s.end])
	}
	return strings.TrimSpace(text.String())
}

func (w *walker) skipped() (list []Skipped) {
	for _, found := range w.ids {
		reason := found.muted
		switch in := found.in; {
		case reason != "":
		case in != nil && in.idNode == found.Node && in.block != nil:
			continue
		case in != nil && in.idNode == found.Node:
			reason = "its id is repeated on the page"
		case in.orAround() != nil && in.orAround().block != nil:
			reason = "it is part of " + in.orAround().block.Key
		case w.isAnchorOfBlock(found):
			continue
		default:
			reason = "neither its class, its id nor its heading names a kind of block; data-cg-block or the workspace's blocks would make it one"
		}
		list = append(list, Skipped{Page: w.page.Path, Line: found.line, ID: found.id, Tag: found.Data, Reason: reason})
	}
	slices.SortStableFunc(list, func(a, b Skipped) int { return cmp.Compare(a.Line, b.Line) })
	return list
}

// SkippedInFragment lists the ids in a file for which Scan gives nil.
func SkippedInFragment(path string, data []byte) (list []Skipped) {
	line, counted := 1, 0
	for t := range htmltag.All(data) {
		if id, _, _ := t.Attr("id"); id != "" {
			line, counted = line+bytes.Count(data[counted:t.Start], []byte("\n")), t.Start
			list = append(list, Skipped{path, line, id, string(bytes.ToLower(t.Name)), "its file is a fragment; a doctype and a <title> would make it a page"})
		}
	}
	return list
}

func (w *walker) isAnchorOfBlock(found foundID) bool {
	b := w.page.holder(found.id)
	return b != nil && b.ID == found.id && isBlank(found.Node)
}
