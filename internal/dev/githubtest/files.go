package githubtest

import (
	"encoding/base64"
	"fmt"
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"
)

// File returns a file of a default branch, named as OWNER/NAME/PATH, or "".
func (s *Server) File(name string) (text string) {
	s.locked(func() { text = s.files[name] })
	return text
}

// ActionsOff reports whether the Actions of a repository were turned off.
func (s *Server) ActionsOff(repo string) (off bool) {
	s.locked(func() { off = s.actionsOff[repo] })
	return off
}

func (s *Server) setActions(w http.ResponseWriter, r *http.Request) {
	var asked struct{ Enabled bool }
	if read(w, r, &asked) {
		s.actionsOff[repoOf(r)] = !asked.Enabled
		w.WriteHeader(http.StatusNoContent)
	}
}

func (s *Server) filesUnder(folder string) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(s.files)), func(name string) bool { return !strings.HasPrefix(name, folder+"/") })
}

func (s *Server) listBranches(w http.ResponseWriter, r *http.Request) {
	var names []string
	if len(s.filesUnder(repoOf(r))) > 0 {
		names = append(names, "main")
	}
	if s.hasPages(repoOf(r)) {
		names = append(names, s.setup.PagesBranch)
	}
	page(s, w, r, names, func(name string) string {
		return `{"name":` + quote(name) + `,"protected":false,"commit":{"sha":"0"` + links("url") + "}}"
	})
}

func entryJSON(name string) string {
	return fmt.Sprintf(`{"type":"file","size":1,"name":%s,"path":%s,"_links":{"git":null,"html":null,"self":"x:y"}%s}`,
		quote(path.Base(name)), quote(name), links("sha url git_url html_url download_url"))
}

func (s *Server) getContents(w http.ResponseWriter, r *http.Request) {
	name := repoOf(r) + "/" + r.PathValue("path")
	text, isFile := s.files[name]
	switch inside := s.filesUnder(name); {
	case isFile:
		send(w, r, extend(entryJSON(name), `"encoding":"base64","content":`+quote(base64.StdEncoding.EncodeToString([]byte(text)))))
	case len(inside) > 0:
		send(w, r, list(inside, entryJSON))
	default:
		refuse(w, http.StatusNotFound, "Not Found")
	}
}

func (s *Server) createFile(w http.ResponseWriter, r *http.Request) {
	var asked struct{ Content []byte }
	name := repoOf(r) + "/" + r.PathValue("path")
	switch _, exists := s.files[name]; {
	case !read(w, r, &asked):
	case exists:
		invalid(w, "custom")
	default:
		s.files[name] = string(asked.Content)
		reply(w, http.StatusCreated, `{"content":null,"commit":{}}`)
	}
}
