// Package githubtest is a GitHub for tests: one repository with state, a clock that
// moves only when told to, and faults on demand. What it hears and says over loopback is
// checked against GitHub's own OpenAPI description. The cg binary does not include it.
package githubtest

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

// The repository, its owner, and the owner's token. "token-of-LOGIN" is the token of a
// user without access.
const (
	Repo  = "example/comments"
	Owner = "example"
	Token = "token-of-" + Owner
)

// Start is the time at which every Server's clock starts.
var Start = time.Date(2026, time.November, 2, 9, 0, 0, 0, time.UTC)

// A Server is a GitHub. Its methods are what people do in a browser.
type Server struct {
	URL string // for comments.api_url

	t      testing.TB
	routes *http.ServeMux

	mu    sync.Mutex
	now   time.Time
	setup Setup
	hosting
	users     map[string]*user
	issues    []*Issue // issues[n-1] has the number n
	labels    []string
	described map[string]string // the labels' descriptions
	lastID    int64
	requests  []Request
	faults    []Fault
	late      []lateRequest
	intercept func(Request) *Fault
	quota     int
	reset     time.Time

	attachments [][]byte
}

// Setup is how the repository is set up.
type Setup struct {
	Public, Unwatched, Organization bool
	PagesBranch                     string // "" if Pages is off
	PagesByWorkflow                 bool
	PagesURL                        string   // if the site has a domain of its own
	Collaborators                   []string // besides the owner; all can push
	PublicRepo                      string   // if set, a second repository without collaborators has the Pages

	Absent   bool     // neither repository has been created yet
	FreePlan bool     // a private repository cannot have Pages
	Scopes   string   // the tokens' scopes; "" is what gh's login has
	Admins   []string // besides the owner, who can then be an organization
	Nobody   []string // logins that no account has

	// Head returns the commit of the branch that Pages publishes, or "" if there is no such branch.
	Head        func() string
	FailsBuilds int // the first so many builds of Pages fail
	HangsBuilds int // the first so many never end

	Files map[string]string // the files of the default branches, by OWNER/NAME/PATH
}

// Request is an entry in the Server's log.
type Request struct {
	Method, Path string
	Conditional  bool
	Status       int
}

// Writes reports whether the request asks for a change.
func (r Request) Writes() bool { return r.Method != http.MethodGet }

// A Fault replaces one answer.
type Fault struct {
	Method, Path string // which request; Path is how its path ends, and either may be empty
	Status       int    // 0 drops the connection
	Message      string
	Header       http.Header
	After        bool          // The request takes effect before it fails.
	Late         time.Duration // The request takes effect once the clock has moved on by this much.
	Body         string        // in place of GitHub's form of an error, as a captive portal sends
}

type lateRequest struct {
	*http.Request
	at time.Time
}

// New starts a Server on loopback. Its traffic is validated if node_modules is installed.
func New(t testing.TB) *Server {
	s := InProcess(t)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		answer, faulty := s.answer(r, body)
		if answer == nil {
			panic(http.ErrAbortHandler)
		}
		if !cgtest.IsBenchmark(t) && !faulty && !isAttachment(r) {
			if err := Validate(r, body, answer); err != nil {
				t.Errorf("%s %s is not as GitHub describes it: %v", r.Method, r.URL, err)
			}
		}
		maps.Copy(w.Header(), answer.Header())
		w.WriteHeader(answer.Code)
		_, _ = w.Write(answer.Body.Bytes())
	}))
	t.Cleanup(server.Close)
	s.URL = server.URL + "/"
	return s
}

// InProcess returns a Server that listens nowhere, and is used as an http.RoundTripper.
func InProcess(t testing.TB) *Server {
	s := &Server{URL: "http://github.invalid/", t: t, now: Start, lastID: 1000, users: map[string]*user{}, described: map[string]string{}}
	s.Configure(Setup{PagesBranch: "gh-pages"})
	s.route()
	return s
}

// RoundTrip implements http.RoundTripper.
func (s *Server) RoundTrip(r *http.Request) (*http.Response, error) {
	if err := r.Context().Err(); err != nil {
		return nil, err
	}
	var body []byte
	if r.Body != nil {
		body, _ = io.ReadAll(r.Body)
	}
	answer, _ := s.answer(r.Clone(r.Context()), body)
	if answer == nil {
		return nil, errors.New("connection reset")
	}
	resp := answer.Result()
	resp.Request = r
	return resp, nil
}

// answer returns nil for a dropped connection, and reports whether a Fault spoke.
func (s *Server) answer(r *http.Request, body []byte) (*httptest.ResponseRecorder, bool) {
	entry := Request{Method: r.Method, Path: r.URL.Path, Conditional: r.Header.Get("If-None-Match") != ""}
	fault := s.faultFor(entry)

	s.mu.Lock()
	defer s.mu.Unlock()
	w := httptest.NewRecorder()
	w.Header().Set("Date", s.now.Format(http.TimeFormat))
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	header := w.Header().Clone()
	r.Body = io.NopCloser(bytes.NewReader(body))
	if fault == nil || fault.After {
		s.serve(w, r)
	} else if fault.Late > 0 {
		s.late = append(s.late, lateRequest{r.Clone(context.WithoutCancel(r.Context())), s.now.Add(fault.Late)})
	}
	if fault != nil {
		w = httptest.NewRecorder()
		maps.Copy(w.Header(), header)
		maps.Copy(w.Header(), fault.Header)
		refuse(w, cmp.Or(fault.Status, http.StatusBadGateway), cmp.Or(fault.Message, "Server Error"))
		if fault.Body != "" {
			w.Body = bytes.NewBufferString(fault.Body)
		}
	}
	entry.Status = w.Code
	s.requests = append(s.requests, entry)
	if fault != nil && fault.Status == 0 {
		return nil, true
	}
	return w, fault != nil
}

func (s *Server) faultFor(r Request) *Fault {
	s.mu.Lock()
	i := slices.IndexFunc(s.faults, func(f Fault) bool {
		return (f.Method == "" || f.Method == r.Method) && strings.HasSuffix(r.Path, f.Path)
	})
	if i >= 0 {
		defer s.mu.Unlock()
		fault := s.faults[i]
		s.faults = slices.Delete(s.faults, i, i+1)
		return &fault
	}
	intercept := s.intercept
	s.mu.Unlock()
	if intercept == nil {
		return nil
	}
	return intercept(r)
}

const hourlyQuota = 5000

func (s *Server) serve(w *httptest.ResponseRecorder, r *http.Request) {
	if !s.now.Before(s.reset) {
		s.quota = hourlyQuota
		s.reset = s.now.Add(time.Hour)
	}
	w.Header().Set("X-Ratelimit-Remaining", strconv.Itoa(max(s.quota-1, 0)))
	w.Header().Set("X-Ratelimit-Reset", strconv.FormatInt(s.reset.Unix(), 10))
	w.Header().Set("X-Oauth-Scopes", cmp.Or(s.setup.Scopes, "gist, read:org, repo"))
	switch login := caller(r); {
	case isAttachment(r):
		s.serveAttachment(w, r)
	case login == "":
		refuse(w, http.StatusUnauthorized, "Bad credentials")
	case s.quota == 0:
		refuse(w, http.StatusForbidden, "API rate limit exceeded")
	case !s.mayAsk(login, r.URL.Path):
		refuse(w, http.StatusNotFound, "Not Found")
	default:
		s.routes.ServeHTTP(w, r)
		if w.Code != http.StatusNotModified {
			s.quota--
		}
	}
}

func caller(r *http.Request) string {
	if login, ok := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer token-of-"); ok {
		return login
	}
	return ""
}

// Fail makes each fault happen once, to the next request that it matches.
func (s *Server) Fail(faults ...Fault) { s.locked(func() { s.faults = append(s.faults, faults...) }) }

// Intercept has f see each request before it is served. f may act as a person would, and
// may return a Fault.
func (s *Server) Intercept(f func(Request) *Fault) { s.locked(func() { s.intercept = f }) }

// Quota sets how many requests are left until the limit is reset, in an hour.
func (s *Server) Quota(left int) {
	s.locked(func() { s.quota, s.reset = left, s.now.Add(time.Hour) })
}

// Configure changes how the repository is set up.
func (s *Server) Configure(setup Setup) {
	s.locked(func() { s.setup, s.hosting = setup, newHosting(setup) })
}

// Requests returns the requests since it was last called.
func (s *Server) Requests() (log []Request) {
	s.locked(func() { log, s.requests = s.requests, nil })
	return log
}

// Now returns the Server's time.
func (s *Server) Now() (now time.Time) {
	s.locked(func() { now = s.now })
	return now
}

// Advance moves the clock.
func (s *Server) Advance(d time.Duration) {
	s.locked(func() {
		s.now = s.now.Add(d).Truncate(time.Second)
		s.late = slices.DeleteFunc(s.late, func(r lateRequest) bool {
			due := !r.at.After(s.now)
			if due {
				s.serve(httptest.NewRecorder(), r.Request)
			}
			return due
		})
	})
}

func (s *Server) locked(f func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	f()
}
