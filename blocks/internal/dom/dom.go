// Package dom parses the bytes of a page into a tree that is also a list, with a line for
// each node. It knows HTML, and nothing of mathematics or of generators.
package dom

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cwlin4916/collaborative-generation/internal/diag"
)

// The limits of a page. They are far above real use, and bound the work that one page can cause.
const (
	MaxSize       = 32 << 20
	maxNesting    = 512 // the HTML parser's own limit
	maxParagraphs = 250_000
)

// A Document is a parsed page.
type Document struct {
	Path     string
	Source   []byte // as UTF-8
	Nodes    []Node // in the order of the page; the first is the root
	Warnings diag.List
}

// documents keeps one page's list of nodes for the next, since it is half the size of the parser's own tree.
var documents = sync.Pool{New: func() any { return new(Document) }}

// Parse reads the page at path. A fragment that is no whole page gives nil, and an error
// is a diagnostic. Unless allLines is set, the line of a tag that is seldom a block is counted from one before it, and may be a little off.
func Parse(path string, data []byte, allLines bool) (*Document, error) {
	source, warnings, err := decode(path, data)
	if err != nil || !isWholePage(path, source) {
		return nil, err
	}
	stamped, paragraphs := stampLines(source, allLines)
	defer buffers.Put(stamped)
	if paragraphs > maxParagraphs {
		return nil, diag.Errorf("the page has more than %d paragraphs, boxes and headings", maxParagraphs).At(path, 0).Fixf("split it, or add it to exclude in cg.toml")
	}
	tree, err := goquery.NewDocumentFromReader(bytes.NewReader(*stamped))
	if err != nil {
		return nil, unparsable(path, err)
	}
	d := documents.Get().(*Document)
	d.Path = path
	d.Source = source
	d.Warnings = warnings
	d.Nodes = slices.Grow(d.Nodes, count(tree.Get(0))) // the nodes point at one another, so the list must never move
	d.add(tree.Get(0), nil)
	return d, nil
}

func unparsable(path string, err error) error {
	d := diag.Errorf("the page cannot be parsed: %v", err).At(path, 0)
	if strings.Contains(err.Error(), "open stack") {
		d.Message = fmt.Sprintf("elements are nested more than %d deep", maxNesting)
	}
	return d.Fixf("look for end tags that are missing, or add the page to exclude in cg.toml")
}

// Release hands the document's memory to the next Parse. None of its nodes may be used afterwards.
func (d *Document) Release() {
	clear(d.Nodes)
	*d = Document{Nodes: d.Nodes[:0]}
	documents.Put(d)
}

// Root returns the node around all others.
func (d *Document) Root() *Node { return &d.Nodes[0] }

// Within returns the nodes in n, at any depth and in order.
func (d *Document) Within(n *Node) []Node { return d.Nodes[n.Pos+1 : n.End] }

// Warn notes something about a line of the page.
func (d *Document) Warn(line int, warning diag.Diagnostic) {
	d.Warnings = append(d.Warnings, warning.At(d.Path, line))
}

func count(parsed *html.Node) int {
	nodes := 1
	for child := parsed.FirstChild; child != nil; child = child.NextSibling {
		nodes += count(child)
	}
	return nodes
}

func (d *Document) add(parsed *html.Node, parent *Node) {
	pos := len(d.Nodes)
	d.Nodes = d.Nodes[:pos+1]
	n := &d.Nodes[pos]
	n.Node = parsed
	n.Type = parsed.Type
	n.DataAtom = parsed.DataAtom
	n.Pos = pos
	n.Line = 1
	if parent != nil {
		n.Line = d.Nodes[pos-1].lastLine()
		parent.adopt(n)
	}
	n.readAttributes()
	for child := parsed.FirstChild; child != nil; child = child.NextSibling {
		d.add(child, n)
	}
	n.End = len(d.Nodes)
}

// lastLine returns the line on which n's own tag or text ends.
func (n *Node) lastLine() int {
	if n.IsElement() {
		return n.Line
	}
	return n.Line + strings.Count(n.Data, "\n")
}

func (n *Node) adopt(child *Node) {
	if n.LastChild == nil {
		n.FirstChild = child
	} else {
		n.LastChild.NextSibling = child
	}
	child.Parent = n
	child.PrevSibling = n.LastChild
	n.LastChild = child
}

func (n *Node) readAttributes() {
	for _, a := range n.Attr {
		switch a.Key {
		case lineAttr:
			n.Line, _ = strconv.Atoi(a.Val)
		case "id":
			n.ID = a.Val
		case "class":
			n.Class = a.Val
		case "name":
			if n.ID == "" && n.DataAtom == atom.A {
				n.ID = a.Val
			}
		case "hidden", "style", "role", "aria-hidden":
			n.Styled = true
		}
	}
}
