package status

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/phrase"
	"github.com/cwlin4916/collaborative-generation/notes"
)

// The citation graph of a book is a hairball in any one picture. So each block of interest
// gets a small one of its own, whose size does not grow with the site's.
const (
	mostGraphs    = 120
	nodesInColumn = 5

	nodeWidth, nodeHeight = 240, 42
	columnStep, rowStep   = 310, 48
	strokeRoom            = 2  // on either side; the viewBox starts that far to the left
	nodeColumns           = 30 // of text
)

// A neighbourhood is a block between what it rests on and what rests on it.
type neighbourhood struct {
	Title         string
	Width, Height int
	Nodes         []graphNode
	Edges         []string // SVG paths
}

type graphNode struct {
	X, Y, Width, Height int
	Class               string
	Title, Detail       string
	Tip, URL            string
	Count               int // of threads or of notes
}

// TextWidth leaves room for the count.
func (n graphNode) TextWidth() int { return n.Width - 28 }

type citationGraph struct {
	*Snapshot
	links    Links
	activity map[string]BlockActivity
}

// drawNeighbourhoods also returns how many blocks it had no room for.
func (s *Snapshot) drawNeighbourhoods(active []BlockActivity, links Links) (drawn []neighbourhood, undrawn int) {
	index := s.index
	g := citationGraph{Snapshot: s, links: links, activity: map[string]BlockActivity{}}
	var centres []*blocks.Block
	for _, a := range active {
		g.activity[a.Key] = a
		if b := index.Find(a.Key); b != nil {
			centres = append(centres, b)
		}
	}
	// A picture of a block with no neighbours says least.
	linked := func(b *blocks.Block) int { return min(1, len(index.Cited(b))+len(index.CitedBy(b))) }
	slices.SortStableFunc(centres, func(a, b *blocks.Block) int { return cmp.Or(linked(b)-linked(a), g.weight(b)-g.weight(a)) })
	for _, b := range centres[:min(len(centres), mostGraphs)] {
		drawn = append(drawn, g.draw(b))
	}
	return drawn, len(centres) - len(drawn)
}

// weight counts a stale note as two threads, since readers can see it.
func (g citationGraph) weight(b *blocks.Block) int {
	return g.activity[b.Key].Threads + 2*g.activity[b.Key].Stale
}

func (g citationGraph) draw(centre *blocks.Block) neighbourhood {
	columns := [][]graphNode{g.column(g.index.Cited(centre)), {g.node(centre)}, g.column(g.index.CitedBy(centre))}
	columns[1][0].Class += " centre"
	n := layOut(notes.Plain(centre.Name), columns)
	for _, cited := range columns[0] {
		n.join(cited, columns[1][0])
	}
	for _, user := range columns[2] {
		n.join(columns[1][0], user)
	}
	return n
}

// layOut gives each node of three columns its place.
func layOut(title string, columns [][]graphNode) neighbourhood {
	n := neighbourhood{Title: title, Width: 2*columnStep + nodeWidth + 2*strokeRoom}
	for _, column := range columns {
		n.Height = max(n.Height, rowStep*len(column))
	}
	for i, column := range columns {
		for j := range column {
			node := &column[j]
			middle := (n.Height-rowStep*len(column))/2 + j*rowStep + rowStep/2
			node.X = i * columnStep
			node.Y = middle - nodeHeight/2
			node.Width = nodeWidth
			node.Height = nodeHeight
		}
		n.Nodes = append(n.Nodes, column...)
	}
	return n
}

// join draws a curve from one node to another on its right, and ends it in an arrowhead.
func (n *neighbourhood) join(from, to graphNode) {
	x1 := from.X + nodeWidth
	y1 := from.Y + nodeHeight/2
	x2 := to.X
	y2 := to.Y + nodeHeight/2
	bend := (x1 + x2) / 2
	n.Edges = append(n.Edges, fmt.Sprintf("M%d %dC%d %d %d %d %d %dh6m-5-4l5 4l-5 4", x1, y1, bend, y1, bend, y2, x2-8, y2))
}

// column keeps the neighbours that readers asked about, and puts the rest into one node.
func (g citationGraph) column(list []*blocks.Block) (nodes []graphNode) {
	list = slices.Clone(list)
	slices.SortStableFunc(list, func(a, b *blocks.Block) int { return g.weight(b) - g.weight(a) })
	for i, b := range list {
		if rest := list[i:]; i == nodesInColumn-1 && len(rest) > 1 {
			var names []string
			threads := 0
			for _, b := range rest {
				names = append(names, notes.Plain(b.Name))
				threads += g.activity[b.Key].Threads
			}
			return append(nodes, graphNode{Class: "rest", Title: fmt.Sprintf("%d more blocks", len(rest)), Detail: "with " + diag.Count(threads, "thread"), Tip: phrase.Few(names)})
		}
		nodes = append(nodes, g.node(b))
	}
	return nodes
}

func (g citationGraph) node(b *blocks.Block) graphNode {
	a := g.activity[b.Key]
	n := graphNode{Class: fmt.Sprint("heat", heat(a.Threads)), Count: a.Threads, URL: g.links.to(Filter{Block: b.Key}, g.cfg.Site.URL+b.Href())}
	title := notes.Plain(b.Name)
	n.Title = phrase.Line(title, nodeColumns-2)
	n.Tip = fmt.Sprintf("%s\n%s\n%s", title, b.Key, diag.Count(a.Threads, "thread"))
	n.Detail = phrase.Line(notes.Plain(g.PageTitle(b.Page)), nodeColumns)
	if a.Stale > 0 {
		n.Class += " stale"
		n.Tip += ", " + diag.Count(a.Stale, "stale note")
	}
	return n
}
