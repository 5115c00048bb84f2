package desk

import (
	"cmp"
	"net/http"

	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site"
)

// fragments are the parts of a form that follow what is typed in it, by the names of their
// templates. They change nothing.
var fragments = map[string]func(*project, form) any{
	"markdown": func(_ *project, f form) any { return f.text() },
	"preview":  previewOf,
	"choices":  func(p *project, f form) any { return p.picker(p.pagesOf(f), f.Get("find"), f.Get("near")) },
}

// pagesOf returns the pages that a form's note is pinned to: a thread's note goes out at once,
// and the others with the author's copy.
func (p *project) pagesOf(f form) *site.Pages {
	if f.Has("thread") {
		return p.Published
	}
	return p.Working
}

func previewOf(p *project, f form) any {
	n := notes.Note{Issue: f.thread(), By: f.Get("by"), Kind: notes.Kind(f.Get("kind"))}
	if stored := p.NoteWith(f.Get("note")); stored != nil {
		n = *stored
	} else if f.Has("erratum") {
		n.Kind = notes.Erratum
	}
	n.Key = cmp.Or(f.Get("block"), n.Key)
	n.Text = f.text()
	n.Question = f.wording().Question
	return p.preview(p.pagesOf(f), n)
}

func (d *desk) fragment(name string, data func(*project, form) any) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		p, err := d.read(r.Context(), false)
		if err := cmp.Or(err, r.ParseForm()); err != nil {
			http.Error(w, err.Error(), http.StatusBadRequest)
			return
		}
		draw(w, http.StatusOK, name, data(p, form{r.PostForm}))
	}
}
