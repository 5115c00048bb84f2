package main

import (
	"bytes"
	"net/http"
	"os"
	"path"
	"path/filepath"
	"slices"

	"github.com/cwlin4916/collaborative-generation/internal/dev/githubtest"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/notes"
)

// A tour is how far the visitor has come.
type tour struct {
	Desk, File string
	Claude     bool
	Thread     int // their latest question
	Answered   bool
	Note       *notes.Note // that came of one
	Edited     bool        // its block has been

	SawNote, SawMark bool

	Erratum            *notes.Note // the sample
	SawErratum, Mended bool
}

func (d *demo) front(w http.ResponseWriter, r *http.Request) { draw(w, "front", d.tour(r)) }

func (d *demo) tour(r *http.Request) tour {
	t := tour{Claude: *claude != ""}
	t.Desk, _ = d.desk.Load().(string)
	data, _ := d.published(r, "notes.json") // without it, there is no note yet
	published, _ := notes.Parse("notes.json", data)
	for _, issue := range d.hub.Issues() {
		if issue.Author != visitor {
			continue
		}
		t.Thread = issue.Number
		t.Answered = t.Answered || slices.ContainsFunc(issue.Comments, func(c githubtest.Comment) bool { return c.Author == githubtest.Owner })
		if i := slices.IndexFunc(published, func(n notes.Note) bool { return n.Issue == issue.Number }); i >= 0 {
			t.Note = &published[i]
		}
	}
	if i := slices.IndexFunc(published, func(n notes.Note) bool { return n.Kind == notes.Erratum }); i >= 0 {
		t.Erratum = &published[i]
	}
	page, _ := os.ReadFile(d.errorFile())
	t.Mended = !bytes.Contains(page, []byte(wrongWords))
	_, t.SawErratum = d.visited.Load("erratum")
	_, t.SawNote = d.visited.Load("note")
	_, t.SawMark = d.visited.Load("mark")
	if t.Note != nil {
		t.File = filepath.Join(d.dir, "site", t.Note.Page)
		t.Edited = t.SawMark || t.Note.Stale != pin.Current
	}
	return t
}

// graphPage is the example's proof graph, which shows the statement that its fragment names.
const graphPage = "spherical/graph.html"

// addressOf returns where to see a note: on the graph, if that has a node for its block.
func (d *demo) addressOf(n *notes.Note) string {
	graph, _ := os.ReadFile(filepath.Join(d.dir, "site", graphPage)) // Without it, the note is on its own page.
	fragment := "#" + path.Base(n.Key)
	if path.Dir(n.Page) == path.Dir(graphPage) && bytes.Contains(graph, []byte(path.Base(n.Page)+fragment+`"`)) {
		return graphPage + fragment
	}
	return n.Page + "#cg-note-" + n.ID
}

// see leads to the erratum or to the visitor's note, and counts the step as done if there is something to see.
func (d *demo) see(w http.ResponseWriter, r *http.Request) {
	target := graphPage + "#def-thick"
	n := d.tour(r).Note
	step := r.PathValue("step")
	switch {
	case step == "erratum":
		target = "spherical/reflections.html#prop-fixed"
		d.visited.Store(step, true)
	case n != nil:
		target = d.addressOf(n)
		if step == "note" || n.Stale != pin.Current {
			d.visited.Store(step, true)
		}
	}
	http.Redirect(w, r, "/site/"+target, http.StatusSeeOther)
}
