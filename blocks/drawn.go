package blocks

import (
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/dom"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/markup"
)

// ForDrawing returns a scanner for what a browser drew from a page.
func (s *Scanner) ForDrawing(static *Page) *Scanner {
	drawing := *s
	drawing.drawn = true
	if id, ok := strings.CutPrefix(static.Signs.Mount, "#"); ok && !markup.IsStatementID(id) {
		drawing.mount = id
	}
	return &drawing
}

// unnameMount keeps an id such as "doc", which every page has, from naming the statement that is drawn first.
// It stays for a heading with no id, since a section's key has the page in it, and where the settings ask for it.
func (s *Scanner) unnameMount(doc *dom.Document) {
	if s.mount == "" {
		return
	}
	for i := range doc.Nodes {
		if n := &doc.Nodes[i]; n.ID == s.mount && !isMarked(n) && !s.settings.Blocks.Match(n.Node) && !opensWithPlainHeading(n) {
			n.ID = ""
		}
	}
}

func isMarked(n *dom.Node) bool {
	_, marked := n.Lookup("data-cg-block")
	return marked || n.Get("data-cg-key") != ""
}

func opensWithPlainHeading(n *dom.Node) bool {
	first := n.FirstShown()
	return first != nil && first.Rank() > 0 && first.ID == "" && !slices.ContainsFunc(strings.Fields(first.AllText()), func(word string) bool {
		return KindNamed(strings.Trim(word, ".:")) != ""
	})
}

// WithDrawing returns the page with the blocks of a scan of what a browser drew from it.
func (p *Page) WithDrawing(drawn *Page, sum string) *Page {
	drawn.Drawing = drawn.Hash
	drawn.DrawingSum = sum
	drawn.static = p
	drawn.Sum, drawn.Signs = p.Sum, p.Signs

	// A line of the drawing is none of the file's.
	lines := make(map[string]int, len(p.Blocks))
	for _, b := range p.Blocks {
		lines[b.Key] = b.Line
	}
	for _, b := range drawn.Blocks {
		line, inFile := lines[b.Key]
		b.Line = line
		if p.Signs.Shell && !inFile && drawn.Path == p.Path && b.HasWorkspaceKey() {
			b.Former = p.Scope + "/" + spell(b.ID) // Stored notes and threads may know it by this key.
		}
	}
	for i := range drawn.Warnings {
		drawn.Warnings[i].Line = 0
	}
	return drawn
}

// Rescanned returns another scan of the same bytes, with all that the page had been given since its own.
func (p *Page) Rescanned(scan *Page) *Page {
	if p.static != nil {
		return p.static.WithDrawing(scan, p.DrawingSum)
	}
	scan.Sum, scan.Unread = p.Sum, p.Unread
	return scan
}

// DiffersFrom reports whether another version of the page may have other blocks: it has other
// bytes, draws something else, or has lost a key to a twin. Of a page that could not be drawn
// in just one of them nothing is known, and its blocks must not seem to have come or gone.
func (p *Page) DiffersFrom(q *Page) bool {
	sameKeys := slices.EqualFunc(p.Blocks, q.Blocks, func(a, b *Block) bool { return a.Key == b.Key })
	return p.Unread == q.Unread && (p.Sum != q.Sum || p.DrawingSum != q.DrawingSum || !sameKeys)
}
