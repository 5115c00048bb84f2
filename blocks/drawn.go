package blocks

import (
	"cmp"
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
// It stays as dynamic as it was, for the blocks that only a click draws.
func (p *Page) WithDrawing(drawn *Page, sum string) *Page {
	drawn.Drawing, drawn.DrawingSum, drawn.static = drawn.Hash, sum, p
	drawn.Sum, drawn.Dynamic, drawn.Signs = p.Sum, p.Dynamic, p.Signs

	// A line of the drawing is none of the file's.
	lines := make(map[string]int, len(p.Blocks))
	for _, b := range p.Blocks {
		lines[b.Key] = b.Line
	}
	for _, b := range drawn.Blocks {
		line, inFile := lines[b.Key]
		if b.Line = line; p.Dynamic && !inFile && drawn.Path == p.Path && b.HasWorkspaceKey() {
			b.Former = p.Scope + "/" + spell(b.ID) // as the script keys it where no build has seen it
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

// fileHash is the hash of a block that only the script sees on a dynamic page.
func (p *Page) fileHash() string { return cmp.Or(p.static, p).Hash }

// HidesBlocks reports whether a script seems to draw blocks that neither the page's file nor a drawing shows.
func (p *Page) HidesBlocks() bool {
	showsItsBlocks := p.Drawing != "" && len(p.Blocks) > 0 && (p.static == nil || len(p.Blocks) > len(p.static.Blocks))
	return p.Dynamic && !showsItsBlocks
}

// MayHide reports whether a block that had a hash may be on a dynamic page though no scan has it.
// Once a drawing shows the page's blocks, that is believed only of one that had the page's own hash.
func (p *Page) MayHide(hash string) bool {
	return p.HidesBlocks() || hash == "" || hash == p.fileHash()
}

// DiffersFrom reports whether another version of the page may have other blocks: it has other
// bytes, draws something else, or has lost a key to a twin. Of a page that could not be drawn
// in just one of them nothing is known, and its blocks must not seem to have come or gone.
func (p *Page) DiffersFrom(q *Page) bool {
	sameKeys := slices.EqualFunc(p.Blocks, q.Blocks, func(a, b *Block) bool { return a.Key == b.Key })
	return p.Unread == q.Unread && (p.Sum != q.Sum || p.DrawingSum != q.DrawingSum || !sameKeys)
}
