package status

import (
	"cmp"
	"fmt"
	"html/template"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/depend"
	"github.com/cwlin4916/collaborative-generation/internal/phrase"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/notes"
)

// EditsThatTouch returns the keys that an edit of a block, or of anything that it rests on, would have.
func EditsThatTouch(g *depend.Graph, b *blocks.Block) []string {
	keys := []string{g.Home(b).Key}
	for d := range g.RestsOn(b) {
		keys = append(keys, pin.EditKey(d.Thing), d.Key) // An equation may be judged with the block that holds it.
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// thingsOf returns what an edit is an edit of, as it is today.
func thingsOf(g *depend.Graph, e pin.Decision) []*depend.Thing {
	things := slices.DeleteFunc(g.Notation(), func(t *depend.Thing) bool { return !slices.Contains(e.Keys, pin.EditKey(t)) })
	for _, key := range e.Keys {
		if b := g.Block(key); b != nil {
			things = slices.Concat(things, []*depend.Thing{g.Of(b)}, g.Defined(b))
		}
	}
	return things
}

// Reach returns the blocks that rest on an edit, however far down, in the order of the site. Copies are left out.
func Reach(g *depend.Graph, e pin.Decision) (list []*blocks.Block) {
	reached := g.Reach(thingsOf(g, e)...)
	for b := range g.All() {
		if reached[b] != nil && b.SameAs == "" {
			list = append(list, b)
		}
	}
	return list
}

// A reachPicture is an edit, the blocks that use it, and those that rest on these.
type reachPicture struct {
	*depend.Graph
	links  Links
	notes  map[*blocks.Block]int  // by the block that is drawn for theirs
	unseen map[*blocks.Block]bool // what the edit reaches, and is not drawn yet
	drawn  neighbourhood
}

// DrawReach returns a small picture of how far an edit reaches, or "" if no statement, proof or note rests on it. It needs Style.
// reached is the result of Reach. The numbers in it count the given notes.
func (s *Snapshot) DrawReach(e pin.Decision, reached []*blocks.Block, marked []notes.Note, links Links) (template.HTML, error) {
	g := s.Working.Graph
	r := &reachPicture{Graph: g, links: links, notes: map[*blocks.Block]int{}, unseen: map[*blocks.Block]bool{}}
	for _, n := range marked {
		if b := g.Block(n.Key); b != nil {
			r.notes[r.whole(b)]++
		}
	}
	for _, b := range reached {
		// Tables of contents and histories link to everything, so prose is drawn only for its notes.
		if !b.IsSection() || r.notes[b] > 0 {
			r.unseen[r.whole(b)] = true
		}
	}
	root := graphNode{Class: "centre", Title: phrase.Line(notes.Plain(e.Name), nodeColumns-2), Tip: notes.Plain(e.Name)}
	if e.Block != nil && e.Block.Key == e.Key {
		root = r.node(e.Block)
		root.Class += " centre"
		delete(r.unseen, r.whole(e.Block))
	}
	if len(r.unseen) == 0 {
		return "", nil
	}
	var users []*blocks.Block
	for _, t := range thingsOf(g, e) {
		users = append(users, g.Users(t)...)
	}
	r.draw(root, users)
	t, err := s.templates(links, time.Now())
	if err != nil {
		return "", err
	}
	var out strings.Builder
	err = t.ExecuteTemplate(&out, "graph", r.drawn)
	return template.HTML(out.String()), err
}

// whole returns the block that is drawn for b: the proof of a step, and the home of a copy.
func (r *reachPicture) whole(b *blocks.Block) *blocks.Block {
	for b.Statement != "" && b.Kind != blocks.Proof && b.Parent >= 0 {
		b = r.Page(b.Page).Blocks[b.Parent]
	}
	return r.Home(b)
}

// take returns the few among some blocks that are best worth drawing next: those with notes, then those that others rest on.
func (r *reachPicture) take(list []*blocks.Block) (taken []*blocks.Block) {
	var candidates []*blocks.Block
	for _, b := range list {
		candidates = append(candidates, r.whole(b))
	}
	slices.SortStableFunc(candidates, func(a, b *blocks.Block) int {
		return cmp.Or(r.notes[b]-r.notes[a], len(r.CitedBy(b))-len(r.CitedBy(a)))
	})
	for _, b := range candidates {
		if r.unseen[b] && len(taken) < nodesInColumn-1 {
			taken = append(taken, b)
			delete(r.unseen, b)
		}
	}
	return taken
}

func (r *reachPicture) draw(root graphNode, users []*blocks.Block) {
	first := r.take(users)
	var otherUsers, onward []*blocks.Block
	for _, b := range users {
		if user := r.whole(b); r.unseen[user] {
			otherUsers = append(otherUsers, user)
			delete(r.unseen, user)
		}
	}
	for _, b := range first {
		onward = append(onward, r.CitedBy(b)...)
	}
	second := r.take(onward)
	columns := [][]graphNode{{root}, r.column(first, otherUsers, "use it"), r.column(second, slices.Collect(maps.Keys(r.unseen)), "rest on these")}

	r.drawn = layOut(root.Title, columns)
	for i := range columns[1] {
		r.drawn.join(columns[0][0], columns[1][i])
	}
	for i, b := range second {
		for j, cited := range first {
			if slices.ContainsFunc(r.CitedBy(cited), func(user *blocks.Block) bool { return r.whole(user) == b }) {
				r.drawn.join(columns[1][j], columns[2][i])
			}
		}
	}
}

// column has a node for each of the blocks that are drawn, and one for all the rest.
func (r *reachPicture) column(drawn, rest []*blocks.Block, relation string) (nodes []graphNode) {
	for _, b := range drawn {
		nodes = append(nodes, r.node(b))
	}
	if len(rest) == 0 {
		return nodes
	}
	marked := 0
	for _, b := range rest {
		marked += r.notes[b]
	}
	return append(nodes, graphNode{Class: "rest", Title: fmt.Sprintf("%d more", len(rest)), Detail: "that " + relation, Count: marked})
}

func (r *reachPicture) node(b *blocks.Block) graphNode {
	name := notes.Plain(b.Name)
	n := graphNode{Class: fmt.Sprint("heat", heat(r.notes[b])), Count: r.notes[b], Tip: name, URL: r.links.to(Filter{Block: b.Key}, "")}
	n.Title = phrase.Line(name, nodeColumns-2)
	n.Detail = phrase.Line(notes.Plain(r.PageTitle(b.Page)), nodeColumns)
	return n
}
