package main

import (
	"net/http"
	"path/filepath"
)

// The demo's copy of Proposition 8 has an error, which a sample reports and the visitor can mend.
const (
	rightWords = `is <a href="spans.html#def-thick">thick</a>.</p>`
	wrongWords = `is not empty.</p>`
)

func (d *demo) errorFile() string {
	return filepath.Join(d.dir, "site", "spherical", "reflections.html")
}

// mend corrects the error, and deploys.
func (d *demo) mend(w http.ResponseWriter, r *http.Request) {
	d.deployAfter(w, r, replaceIn(d.errorFile(), wrongWords, rightWords))
}

// deployAfter ends an edit, which may have failed, and leads back to the tour.
func (d *demo) deployAfter(w http.ResponseWriter, r *http.Request, err error) {
	if err == nil {
		_, err = d.run(r.Context(), d.cg, "site", "deploy")
	}
	if err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	http.Redirect(w, r, "/", http.StatusSeeOther)
}
