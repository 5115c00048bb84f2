package site

import (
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

// newDeployment describes an edit that was made with the given working notes.
func newDeployment(e *public.Edit, local []notes.Note) *Deployment {
	before := e.From.Set.Notes
	after := e.Set.Notes
	added, edited, removed := notes.Difference(before, after)
	newHere, editedHere, removedHere := notes.Difference(local, after)
	return &Deployment{
		Commit: e.Commit, Created: e.From.Commit == "", Written: append([]string{}, e.Written()...), Deleted: append([]string{}, e.Deleted()...),
		Added: notestore.Describe("", added), Edited: notestore.Describe("", edited), Removed: notestore.Describe("", removed),
		Pulled: append(append(notestore.Describe("new: ", newHere), notestore.Describe("edited: ", editedHere)...), notestore.Describe("removed: ", removedHere)...),
		Moves:  append([]Move{}, moves(before, after)...), Warnings: diag.List{},
	}
}
