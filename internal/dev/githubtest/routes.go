package githubtest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"
)

const (
	longestBody  = 65536
	longestLabel = 50
)

func (s *Server) route() {
	s.routes = http.NewServeMux()
	s.routes.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) { refuse(w, http.StatusNotFound, "Not Found") })
	s.routes.HandleFunc("GET /user", func(w http.ResponseWriter, r *http.Request) { send(w, r, profileJSON(s.user(caller(r)))) })
	s.routeHosting()
	for pattern, handler := range map[string]http.HandlerFunc{
		"GET %s/labels":                      s.listLabels,
		"POST %s/labels":                     s.createLabel,
		"GET %s/labels/{name}":               s.oneLabel,
		"PATCH %s/labels/{name}":             s.oneLabel,
		"GET %s/issues":                      s.listIssues,
		"GET %s/issues/comments":             s.listAllComments,
		"GET %s/issues/{n}":                  s.onIssue(s.getIssue),
		"GET %s/issues/{kind}/{id}":          s.getComment,
		"PATCH %s/issues/{n}":                s.onIssue(s.editIssue),
		"GET %s/issues/{n}/comments":         s.onIssue(func(w http.ResponseWriter, r *http.Request, i *Issue) { page(s, w, r, i.Comments, s.commentJSON) }),
		"POST %s/issues/{n}/comments":        s.onIssue(s.createComment),
		"POST %s/issues/{n}/labels":          s.onIssue(s.addLabels),
		"DELETE %s/issues/{n}/labels/{name}": s.onIssue(s.removeLabel),
	} {
		s.routes.HandleFunc(fmt.Sprintf(pattern, "/repos/"+Repo), handler)
	}
	s.routes.HandleFunc("GET "+byID+"/issues", s.listIssues)
}

// byID is the repository's path in the links between pages of issues.
const byID = "/repositories/1"

func repoOf(r *http.Request) string { return r.PathValue("owner") + "/" + r.PathValue("repo") }

func (s *Server) onIssue(handler func(http.ResponseWriter, *http.Request, *Issue)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		n, _ := strconv.Atoi(r.PathValue("n"))
		switch {
		case n < 1 || n > len(s.issues):
			refuse(w, http.StatusNotFound, "Not Found")
		case s.issues[n-1].gone != 0:
			w.Header().Set("Location", s.URL+"repos/"+Owner+"/elsewhere/issues/1")
			refuse(w, s.issues[n-1].gone, http.StatusText(s.issues[n-1].gone))
		default:
			handler(w, r, s.issues[n-1])
		}
	}
}

func (s *Server) listIssues(w http.ResponseWriter, r *http.Request) {
	state := cmp.Or(r.FormValue("state"), "open")
	issues := slices.DeleteFunc(slices.Clone(s.issues), func(i *Issue) bool {
		return i.gone != 0 || state != "all" && i.Closed != (state == "closed")
	})
	issues = arrange(r, issues, "desc", func(i *Issue) (time.Time, time.Time) { return i.Created, i.Updated })
	page(s, w, r, issues, s.issueJSON)
}

func (s *Server) listAllComments(w http.ResponseWriter, r *http.Request) {
	var comments []Comment
	for _, i := range s.issues {
		if i.gone == 0 {
			comments = append(comments, i.Comments...)
		}
	}
	slices.SortFunc(comments, func(a, b Comment) int { return cmp.Compare(a.ID, b.ID) })
	comments = arrange(r, comments, "asc", func(c Comment) (time.Time, time.Time) { return c.Created, c.Updated })
	page(s, w, r, comments, s.commentJSON)
}

// arrange applies since, sort and direction to rows in the order of their creation.
func arrange[T any](r *http.Request, rows []T, direction string, times func(T) (created, updated time.Time)) []T {
	updated := func(row T) time.Time { _, t := times(row); return t }
	if since, err := time.Parse(time.RFC3339, r.FormValue("since")); err == nil {
		rows = slices.DeleteFunc(rows, func(row T) bool { return updated(row).Before(since) })
	}
	if r.FormValue("sort") == "updated" {
		slices.SortStableFunc(rows, func(a, b T) int { return updated(a).Compare(updated(b)) })
	}
	if r.FormValue("sort") != "" {
		direction = cmp.Or(r.FormValue("direction"), direction)
	}
	if direction == "desc" {
		slices.Reverse(rows)
	}
	return rows
}

// page sends one page of rows. The issues are paged by a cursor alone, on which
// go-github's own loop ends early; other lists by number.
func page[T any](s *Server, w http.ResponseWriter, r *http.Request, rows []T, render func(T) string) {
	query := r.URL.Query()
	size, _ := strconv.Atoi(cmp.Or(query.Get("per_page"), "30"))
	size = min(size, 100)
	number, _ := strconv.Atoi(cmp.Or(strings.TrimPrefix(query.Get("after"), "cursor"), query.Get("page"), "1"))
	path := r.URL.Path
	if strings.HasSuffix(path, "/issues") {
		path = byID + "/issues"
		query.Set("after", fmt.Sprint("cursor", number+1))
	} else {
		query.Set("page", fmt.Sprint(number+1))
	}
	if number*size < len(rows) {
		w.Header().Set("Link", fmt.Sprintf(`<%s%s?%s>; rel="next"`, s.URL, path[1:], query.Encode()))
	}
	send(w, r, list(rows[min((number-1)*size, len(rows)):min(number*size, len(rows))], render))
}

func (s *Server) getIssue(w http.ResponseWriter, r *http.Request, i *Issue) {
	send(w, r, s.rendered(r, extend(s.issueJSON(i), `"closed_by":`+s.user(i.ClosedBy).json), i.Body))
}

func (s *Server) editIssue(w http.ResponseWriter, r *http.Request, i *Issue) {
	var edit struct{ State string }
	if read(w, r, &edit) {
		s.setState(i, caller(r), edit.State == "closed")
		send(w, r, s.issueJSON(i))
	}
}

func (s *Server) createComment(w http.ResponseWriter, r *http.Request, i *Issue) {
	var c struct{ Body string }
	switch {
	case !read(w, r, &c):
	case strings.TrimSpace(c.Body) == "" || utf8.RuneCountInString(c.Body) > longestBody:
		invalid(w, "custom")
	default:
		s.checkFormulas(i, c.Body)
		reply(w, http.StatusCreated, s.commentJSON(s.comment(i, caller(r), c.Body)))
	}
}

func (s *Server) createLabel(w http.ResponseWriter, r *http.Request) {
	var l struct{ Name, Description string }
	switch {
	case !read(w, r, &l):
	case utf8.RuneCountInString(l.Name) > longestLabel || utf8.RuneCountInString(l.Description) > 100:
		invalid(w, "custom")
	case index(s.labels, l.Name) >= 0:
		invalid(w, "already_exists")
	default:
		s.labels = append(s.labels, l.Name)
		s.described[l.Name] = l.Description
		reply(w, http.StatusCreated, labelJSON(l.Name))
	}
}

// oneLabel reads a label, or changes its description.
func (s *Server) oneLabel(w http.ResponseWriter, r *http.Request) {
	at := index(s.labels, r.PathValue("name"))
	if at < 0 {
		refuse(w, http.StatusNotFound, "Not Found")
		return
	}
	name := s.labels[at]
	if r.Method == http.MethodPatch {
		var edit struct{ Description string }
		if !read(w, r, &edit) {
			return
		}
		s.described[name] = edit.Description
	}
	send(w, r, strings.Replace(labelJSON(name), `"description":null`, `"description":`+nullable(s.described[name]), 1))
}

func (s *Server) addLabels(w http.ResponseWriter, r *http.Request, i *Issue) {
	var add struct{ Labels []string }
	switch {
	case !read(w, r, &add):
	case slices.ContainsFunc(add.Labels, func(name string) bool { return utf8.RuneCountInString(name) > longestLabel }):
		invalid(w, "invalid")
	default:
		for _, name := range add.Labels {
			s.label(i, name)
		}
		send(w, r, list(i.Labels, labelJSON))
	}
}

func (s *Server) removeLabel(w http.ResponseWriter, r *http.Request, i *Issue) {
	if s.unlabel(i, r.PathValue("name")) {
		send(w, r, list(i.Labels, labelJSON))
	} else {
		refuse(w, http.StatusNotFound, "Label does not exist")
	}
}

func (s *Server) listLabels(w http.ResponseWriter, r *http.Request) {
	page(s, w, r, s.labels, labelJSON)
}

func read(w http.ResponseWriter, r *http.Request, into any) bool {
	err := json.NewDecoder(r.Body).Decode(into)
	if err != nil {
		refuse(w, http.StatusBadRequest, "Problems parsing JSON")
	}
	return err == nil
}

// send answers 200, or 304 to a caller that has the body already.
func send(w http.ResponseWriter, r *http.Request, body string) {
	etag := fmt.Sprintf(`W/"%x-%x"`, len(body), crc32.ChecksumIEEE([]byte(body)))
	w.Header().Set("ETag", etag)
	if r.Header.Get("If-None-Match") == etag {
		w.WriteHeader(http.StatusNotModified)
	} else {
		reply(w, http.StatusOK, body)
	}
}

func reply(w http.ResponseWriter, status int, body string) {
	w.WriteHeader(status)
	_, _ = w.Write([]byte(body))
}

func refuse(w http.ResponseWriter, status int, message string) {
	reply(w, status, `{"message":`+quote(message)+links("documentation_url")+"}")
}

func invalid(w http.ResponseWriter, code string) {
	reply(w, http.StatusUnprocessableEntity, `{"message":"Validation Failed","errors":[{"code":"`+code+`"}]`+links("documentation_url")+"}")
}
