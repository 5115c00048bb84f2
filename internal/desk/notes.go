package desk

import (
	"cmp"
	"slices"
	"time"

	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/internal/status"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site"
)

// A noteView is one note in the pane.
type noteView struct {
	notes.Note
	Title   string // of its block
	Seen    string
	Mark    *status.StaleNote // nil if it is current, here and as published
	Block   *blockView        // nil for an orphan
	Changes []notes.Change
	Reach   *reachView // of an open erratum
	Preview *preview
	Form    *noteForm // while it is edited
	Picker  *picker   // while it is moved
}

// Keepable reports whether confirming the note would clear a mark.
func (v *noteView) Keepable() bool { return v.Stale == pin.Changed || v.Stale == pin.Upstream }

func (p *page) notes() error {
	latest := slices.SortedStableFunc(slices.Values(p.AllNotes), func(a, b notes.Note) int { return cmp.Compare(b.Date, a.Date) })
	ids := make([]string, len(latest))
	for i, n := range latest {
		ids[i] = n.ID
	}
	open := p.fillList(p.Folder.Title, entriesOf("note", ids), func(i int) row { return p.noteRow(ids[i]) })
	if open.id == newNote {
		p.startNote(p.Query.Get("under"))
		return nil
	}
	return p.open(open)
}

// newNote stands in an address for the id of a note that is still to be written.
const newNote = "new"

// startNote offers a note that answers no thread, under a block or with the means to choose one.
func (p *page) startNote(key string) {
	p.NewNote = &noteForm{ID: "add-" + key, New: true, Preview: p.preview(p.Working, notes.Note{Pin: pin.Pin{Key: key}})}
	if p.NewNote.Preview.Place.URL == "" {
		p.NewNote.Picker = p.picker(p.Working, "", "")
	} else {
		p.Block = p.blockView(p.Working, key)
	}
}

// titleOver returns the title of a note's block. An orphan's key may name another block today.
func (p *project) titleOver(n notes.Note) string {
	if n.Stale == pin.Orphaned {
		return cmp.Or(n.BlockTitle, n.Key)
	}
	return p.PlaceIn(p.Working, n.Key).Name
}

func (p *page) noteRow(id string) row {
	n := p.NoteWith(id)
	if n == nil {
		return row{Who: id}
	}
	r := row{Who: p.titleOver(*n), Subject: n.Question, Words: notes.Gist(n.Text), Place: p.PageTitle(n.Page), Page: n.Page, Scope: "note-" + id}
	switch stale := p.staleNote(n.ID); {
	case n.OpenErratum():
		r.State, r.StateName = "flagged", "erratum"
	case n.Fixed != "":
		r.State, r.StateName = "closed", "fixed"
	case stale != nil:
		r.State = string(stale.State)
		r.StateName = staleNames[stale.State]
	default:
		r.Time, _ = time.ParseInLocation(time.DateOnly, n.Date, time.Local) // a note without a date shows none
	}
	return r
}

var staleNames = map[pin.State]string{pin.Changed: "block edited", pin.Upstream: "rests on an edit", pin.Orphaned: "block gone"}

func (p *project) staleNote(id string) *status.StaleNote {
	if i := slices.IndexFunc(p.Stale, func(n status.StaleNote) bool { return n.ID == id }); i >= 0 {
		return &p.Stale[i]
	}
	return nil
}

func (p *page) openNote(id string) (err error) {
	n := p.NoteWith(id)
	if n == nil {
		p.Missing = "note-" + id
		return nil
	}
	v := &noteView{Note: *n, Seen: p.Version(*n), Mark: p.staleNote(id), Preview: p.preview(p.Working, *n), Title: p.titleOver(*n)}
	if n.Stale != pin.Orphaned {
		v.Block = p.blockView(p.Working, n.Key)
		v.Block.Quote = n.Passage
	}
	for _, e := range n.Edits() {
		v.Changes = append(v.Changes, status.ChangeOf(e))
	}
	switch p.Query.Get("write") {
	case "note":
		v.Form = &noteForm{ID: "edit", Text: n.Text, Question: n.Question, Preview: v.Preview}
	case "block":
		v.Picker = p.picker(p.Working, "", n.Page)
	}
	p.Note = v
	if n.OpenErratum() && v.Block != nil {
		statement := p.Working.Block(cmp.Or(v.Block.Place.Statement, n.Key))
		correction := pin.Edit{Key: statement.Key, Name: statement.Name, Block: statement}
		v.Reach, err = p.reachView(pin.Decision{Edit: correction, Keys: []string{statement.Key}}, nil)
	}
	return err
}

// A preview is a note as readers will see it.
type preview struct {
	notes.Note
	Voice string
	Place status.Place
}

// preview takes a note that has no id as one of today's, and as the author's unless it says whose.
func (p *project) preview(pages *site.Pages, n notes.Note) *preview {
	maintainer := p.Config.Comments.Maintainer
	if n.ID == "" {
		n.By = cmp.Or(n.By, maintainer)
		n.Date = time.Now().Format(time.DateOnly)
	}
	n.Kind = n.ShownKind(maintainer)
	return &preview{Note: n, Voice: n.Voice(maintainer), Place: p.PlaceIn(pages, n.Key)}
}
