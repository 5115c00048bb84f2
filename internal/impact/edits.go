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
}

// addEdits lists each edit once, with the notes and checks that it has marked and that are still
// to be judged. A block that went is an edit only if something that stays rests on it.
func (c *comparison) addEdits(im *Impact, unjudged []site.Edit, threads map[string][]int) {
	var found []pin.Edit
	seen := map[string]bool{}
	add := func(e pin.Edit) {
		if !seen[e.Key] {
			found, seen[e.Key] = append(found, e), true
		}
	}
	for _, f := range c.fates {
		if f.changed() {
			add(f.placed.Edits()[0])
		}
	}
	for _, f := range c.fates {
		for _, e := range f.placed.Edits() {
			if f.block != nil || len(threads[e.Key]) > 0 {
				add(e)
			}
		}
	}
	marks := map[string]site.Edit{}
	for _, e := range unjudged {
		marks[e.Key] = e
	}
	affects := map[string]int{}
	for _, a := range im.Affected {
		affects[a.dependant.edit.Key]++
	}
	inner := map[string]bool{}
	for _, b := range im.Changed {
		inner[b.Key] = b.Inner
	}
	for _, e := range parallel.Map(found, func(e pin.Edit) Edit {
		marked := marks[e.Key]
		marked.Edit = e
		return Edit{status.NewEdit(marked, threads[e.Key]), affects[e.Key]}
	}) {
		// The edit of a step stands for that of its proof, unless that has notes of its own.
		if !inner[e.Key] || e.Touches() != "" {
			im.Edits = append(im.Edits, e)
		}
	}
	slices.SortStableFunc(im.Edits, func(a, b Edit) int { return cmp.Or(len(b.Notes)-len(a.Notes), b.Affects-a.Affects) })
}
