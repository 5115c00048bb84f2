package site

import (
	"slices"

	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site/internal/notestore"
	"github.com/cwlin4916/collaborative-generation/site/internal/public"
)

// A Deployment is what a deploy changed on the branch, or would change.
type Deployment struct {
	Commit  string   `json:"commit"` // "" if none was made
	Created bool     `json:"created"`
	Written []string `json:"written"`
	Deleted []string `json:"deleted"`

	// Notes, each as a line of text.
	Added   []string `json:"added"`
	Edited  []string `json:"edited"`
	Removed []string `json:"removed"`
	Pulled  []string `json:"pulled"` // what the branch changed in the working file
	Moves   []Move   `json:"moves"`

	Warnings diag.List `json:"warnings"`
}

// describePulled says what a merge with the branch has changed in the working notes. They must
// not have been placed since, for that changes pins too, and is none of the branch's doing.
func describePulled(local, merged []notes.Note) []string {
	added, edited, removed := notes.Difference(local, merged)
	return slices.Concat(notestore.Describe("new: ", added), notestore.Describe("edited: ", edited), notestore.Describe("removed: ", removed))
}

func newDeployment(e *public.Edit, pulled []string) *Deployment {
	before := e.From.Set.Notes
	after := e.Set.Notes
	added, edited, removed := notes.Difference(before, after)
	return &Deployment{
		Commit: e.Commit, Created: e.From.Commit == "", Written: append([]string{}, e.Written()...), Deleted: append([]string{}, e.Deleted()...),
		Added: notestore.Describe("", added), Edited: notestore.Describe("", edited), Removed: notestore.Describe("", removed),
		Pulled: append([]string{}, pulled...), Moves: append([]Move{}, moves(before, after)...), Warnings: diag.List{},
	}
}
