package impact

import (
	"cmp"
	"slices"

	"github.com/cwlin4916/collaborative-generation/internal/parallel"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/internal/status"
	"github.com/cwlin4916/collaborative-generation/site"
)

// An Edit is one statement, equation, macro or figure that differs between the two versions.
type Edit struct {
	status.Edit
	Affects int `json:"affects"` // the affected blocks whose nearest cause it is

	// EarlierDiff is what confirming the edit would pass, if that is not Diff: a note or a check was made for another text.
	EarlierDiff string `json:"earlier_diff,omitempty"`

	earlier *status.Edit
}

// addEdits lists each edit once, with the notes and checks that it has marked and that are still to be judged.
func (c *comparison) addEdits(im *Impact, unjudged []site.Edit, threads map[string][]int) {
	affects := map[string]int{}
	for _, a := range im.Affected {
		affects[a.dependant.edit.Key]++
	}
	inner := map[string]bool{}
	for _, b := range im.Changed {
		inner[b.Key] = b.Inner
	}
	decisions := map[string]site.Edit{}
	for _, d := range unjudged {
		decisions[d.Key] = d
	}
	described := parallel.Map(withMarks(c.edits(threads), decisions), func(found site.Edit) Edit {
		e := Edit{Edit: status.NewEdit(found, threads)}
		if d := decisions[e.Key]; d.Before != "" && d.Before != found.Before {
			if earlier := status.NewEdit(d, nil); earlier.Diff != e.Diff {
				e.EarlierDiff = earlier.Diff
				e.earlier = &earlier
			}
		}
		for _, key := range found.Keys {
			e.Affects += affects[key]
		}
		return e
	})
	for _, e := range described {
		// The edit of a step stands for that of its proof, unless that has notes of its own.
		if !inner[e.Key] || e.Touches() != "" {
			im.Edits = append(im.Edits, e)
		}
	}
	slices.SortStableFunc(im.Edits, func(a, b Edit) int { return cmp.Or(len(b.Notes)-len(a.Notes), b.Affects-a.Affects) })
}

// edits returns one for each key. A block that went is an edit only if something that stays rests on it, or a thread is about it.
func (c *comparison) edits(threads map[string][]int) (list []pin.Edit) {
	seen := map[string]bool{}
	add := func(e pin.Edit) {
		if !seen[e.Key] {
			seen[e.Key] = true
			list = append(list, e)
		}
	}
	for _, p := range c.pairings {
		if p.changed() {
			add(p.placed.Edits()[0])
		}
	}
	for _, p := range c.pairings {
		for _, e := range p.placed.Edits() {
			if p.block != nil || len(threads[e.Key]) > 0 {
				add(e)
			}
		}
	}
	return list
}

// withMarks gives edits the notes and checks of the decisions that they ask for. It leaves out one that is judged with another.
func withMarks(edits []pin.Edit, decisions map[string]site.Edit) (list []site.Edit) {
	judgedWithAnother := map[string]bool{}
	for _, e := range edits {
		marked, isUnjudged := decisions[e.Key]
		if !isUnjudged {
			marked.Keys = []string{e.Key}
		}
		marked.Edit = e
		list = append(list, marked)
		for _, key := range marked.Keys {
			judgedWithAnother[key] = judgedWithAnother[key] || key != e.Key
		}
	}
	return slices.DeleteFunc(list, func(e site.Edit) bool { return judgedWithAnother[e.Key] })
}
