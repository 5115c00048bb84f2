package desk

import (
	"bytes"
	"embed"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/cwlin4916/collaborative-generation/assets"
	"github.com/cwlin4916/collaborative-generation/internal/status"
	"github.com/cwlin4916/collaborative-generation/site"
)

var (
	//go:embed script/*.ts templates
	files embed.FS
	//go:embed desk.css
	style string
)

var script = sync.OnceValues(func() ([]byte, error) { return assets.Program(files, "desk") })

// sideFiles is what a page loads from the desk.
var sideFiles = map[string]func(*project) ([]byte, error){
	"desk.js":     func(*project) ([]byte, error) { return script() },
	"typeset.js":  func(p *project) ([]byte, error) { return p.katex().Script() },
	"macros.json": (*project).macros,
}

func (p *project) macros() ([]byte, error) {
	if p.Published == nil {
		return []byte("{}"), nil
	}
	return site.MacrosFile(p.Published.Graph)
}

func (d *desk) sideFile(name string, content func(*project) ([]byte, error)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		p, err := d.read(r.Context(), false)
		var data []byte
		if err == nil {
			data, err = content(p)
		}
		if err != nil {
			http.Error(w, err.Error(), http.StatusInternalServerError)
			return
		}
		http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(data))
	}
}

// serveStyle needs no project, since the page that says why there is none has it too.
func serveStyle(w http.ResponseWriter, r *http.Request) {
	http.ServeContent(w, r, "desk.css", time.Time{}, strings.NewReader(style+status.Style+assets.DiffCSS()))
}
