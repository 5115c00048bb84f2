package desk

import (
	"fmt"
	"html/template"
	"net/http"
	"net/url"
	"strconv"
	"strings"

	"github.com/cwlin4916/collaborative-generation/assets"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/status"
)

// A Folder is an entry of the side bar. Its name is its address, and its icon.
type Folder struct {
	Name, Title string
	Short       string // where there is little room
	fill        func(*page) error
}

var folders = []Folder{
	{"waiting", "Waiting", "Waiting", (*page).waiting},
	{"settle", "To settle", "Settle", (*page).toSettle},
	{"threads", "All threads", "Threads", (*page).threads},
	{"stale", "Edits", "Edits", (*page).edits},
	{"notes", "All notes", "Notes", (*page).notes},
	{"deploy", "Deploy", "Deploy", (*page).deployment},
	{"stuck", "Where readers get stuck", "Stuck", (*page).stuck},
}

// A page is what the templates draw: the side bar, perhaps a list, and one thing in the pane.
type page struct {
	*project
	Folders []Folder
	Folder  Folder
	Query   url.Values
	PullDue bool  // the threads are old enough to ask GitHub for news
	Chosen  bool  // the address names what is in the pane, so a narrow screen shows that
	Undo    *step // the last thing done that can be taken back
	List    *list

	Thread   *threadView
	Edit     *editView
	Note     *noteView
	NewNote  *noteForm
	Block    *blockView
	Deploy   []deployGroup
	Pictures template.HTML
	Missing  string // the scope of a thread or note that the address names and that is not here
}

// view draws a folder. The script says when what was last read will do.
func (d *desk) view(f Folder) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		project, err := d.read(r.Context(), r.Header.Get("Desk-Reuse") == "")
		if err != nil {
			drawFault(w, err)
			return
		}
		p := &page{project: project, Folders: folders, Folder: f, Query: r.URL.Query(), PullDue: d.puller.due(project.Polls.LastSuccess), Undo: d.history.latest()}
		if err := f.fill(p); err != nil {
			drawFault(w, err)
			return
		}
		w.Header().Set("Content-Security-Policy", project.policy())
		draw(w, http.StatusOK, "page", p)
	}
}

// notesUnread reports whether the notes cannot be read, so that none is known to have gone.
func (p *project) notesUnread() bool { return p.AllNotes == nil && len(p.Warnings) > 0 }

// IsMaintainer reports whether a login is that of whoever sits at the desk.
func (p *project) IsMaintainer(login string) bool {
	return strings.EqualFold(login, p.Config.Comments.Maintainer)
}

func (p *project) katex() assets.KaTeX { return assets.KaTeX(p.Config.Public.KaTeX) }

// policy lets a page load its own files and KaTeX's, and speak to the desk alone. KaTeX sizes
// a few signs by a style attribute, which can load nothing that the rest does not allow.
func (p *project) policy() string {
	const own = noSources + "; connect-src 'self'; img-src 'self' data:"
	if katex := p.katex().Address(); katex != "" {
		return own + fmt.Sprintf("; script-src 'self' %s; style-src 'self' %[1]s; font-src %[1]s; style-src-attr 'unsafe-inline'", katex)
	}
	return own + "; script-src 'self'; style-src 'self'"
}

func drawFault(w http.ResponseWriter, err error) {
	w.Header().Set("Content-Security-Policy", noSources+"; img-src data:; style-src 'self'")
	draw(w, http.StatusInternalServerError, "fault", diag.From(err))
}

// link returns this page's address with some parameters set. An empty value takes one away.
func (p *page) link(pairs ...string) string {
	query := url.Values{}
	for name := range p.Query {
		query.Set(name, p.Query.Get(name))
	}
	for i := 0; i < len(pairs); i += 2 {
		query.Set(pairs[i], pairs[i+1])
	}
	return address(p.Folder.Name, query)
}

func address(folder string, query url.Values) string {
	for name := range query {
		if query.Get(name) == "" {
			delete(query, name)
		}
	}
	if len(query) == 0 {
		return folder
	}
	return folder + "?" + query.Encode()
}

// Count returns the number beside a folder's name, or 0 for none.
func (p *page) Count(f Folder) int {
	switch f.Name {
	case "waiting":
		return len(p.Waiting)
	case "settle":
		return len(p.ToSettle) + len(p.errataWithoutThread())
	case "threads":
		return p.Threads
	case "stale":
		return p.decisions()
	case "notes":
		return p.Notes
	}
	return 0
}

func (p *page) stuck() (err error) {
	p.Pictures, err = p.Snapshot.Pictures(status.Links{Thread: threadLink, Threads: filterLink, Text: plain})
	return err
}

func noteLink(id string) string { return address("notes", url.Values{"note": {id}}) }

func threadLink(number int) string { return "threads?thread=" + strconv.Itoa(number) }
