package main

import (
	"bytes"
	"cmp"
	_ "embed"
	"html/template"
	"log"
	"net/http"
	"path/filepath"
	"regexp"
	"time"

	"github.com/cwlin4916/collaborative-generation/assets"
	"github.com/cwlin4916/collaborative-generation/internal/dev/githubtest"
	"github.com/cwlin4916/collaborative-generation/notes"
)

//go:embed pages.html
var source string

// hidden matches what GitHub does not show, such as cg's markers.
var hidden = regexp.MustCompile(`(?s)<!--.*?-->`)

var templates = template.Must(template.New("").Funcs(template.FuncMap{
	"markdown": func(text string) template.HTML { return template.HTML(notes.HTML(hidden.ReplaceAllString(text, ""))) },
	"visitor":  func() string { return visitor },
	"repo":     func() string { return githubtest.Repo },
}).Parse(source))

func draw(w http.ResponseWriter, name string, data any) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	if err := templates.ExecuteTemplate(w, name, data); err != nil {
		log.Print(err)
	}
}

// handler answers only this machine's own pages: the front page has the desk's secret, and
// a question may cost a call of the user's Claude Code.
func (d *demo) handler() http.Handler {
	mux := http.NewServeMux()
	d.hub.route(mux)
	mux.HandleFunc("GET /{$}", d.front)
	mux.HandleFunc("GET /see/{step}", d.see)
	mux.HandleFunc("GET /typeset.js", serveTypesetter)
	mux.HandleFunc("POST /edit", d.edit)
	mux.HandleFunc("POST /mend", d.mend)
	mux.Handle("GET /site/", http.StripPrefix("/site", http.FileServer(http.Dir(filepath.Join(d.dir, "site")))))
	mux.HandleFunc("GET /public/{name...}", d.servePublic)
	return http.NewCrossOriginProtection().Handler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Cache-Control", "no-store")
		if r.Host == d.host {
			mux.ServeHTTP(w, r)
		} else {
			http.Error(w, "The demo is at "+d.url, http.StatusForbidden)
		}
	}))
}

func serveTypesetter(w http.ResponseWriter, r *http.Request) {
	if script, err := assets.KaTeX("").Script(); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
	} else {
		http.ServeContent(w, r, "typeset.js", time.Time{}, bytes.NewReader(script))
	}
}

// servePublic is GitHub Pages: it serves what was pushed to the branch, and nothing else.
func (d *demo) servePublic(w http.ResponseWriter, r *http.Request) {
	name := cmp.Or(r.PathValue("name"), "index.html")
	if data, err := d.published(r, name); err != nil {
		http.NotFound(w, r)
	} else {
		http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(data))
	}
}

func (d *demo) published(r *http.Request, name string) ([]byte, error) {
	return d.run(r.Context(), "git", "--git-dir=public.git", "cat-file", "blob", "gh-pages:"+name)
}
