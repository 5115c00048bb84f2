package desk_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/cwlin4916/collaborative-generation/internal/dev/browsertest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

func request(t *testing.T, method, address, body string, header map[string]string) (status int, text, policy string) {
	t.Helper()
	r, err := http.NewRequestWithContext(t.Context(), method, address, strings.NewReader(body))
	cgtest.Must(t, err)
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for name, value := range header {
		r.Header.Set(name, value)
	}
	r.Host = header["Host"]
	response, err := http.DefaultTransport.RoundTrip(r)
	cgtest.Must(t, err)
	defer response.Body.Close()
	data, err := io.ReadAll(response.Body)
	cgtest.Must(t, err)
	return response.StatusCode, string(data), response.Header.Get("Content-Security-Policy")
}

func TestOnlyTheDesksOwnPageGetsAnything(t *testing.T) {
	t.Parallel()
	p := newProject(t, "mirror")
	p.ask("ann", "Private words", "?")
	p.poll()
	address, _ := p.serve()
	u, err := url.Parse(address)
	cgtest.Must(t, err)
	origin := "http://" + u.Host

	status, page, policy := request(t, http.MethodGet, address, "", nil)
	if status != http.StatusOK {
		t.Fatalf("%d %s", status, page)
	}
	cgtest.Contains(t, page, "Private words")
	cgtest.Contains(t, policy, "default-src 'none'", "frame-ancestors 'none'", "connect-src 'self';", "script-src 'self' https://cdn.jsdelivr.net/npm/katex@")
	_, seen, _ := strings.Cut(page, `data-seen="`)
	seen, _, _ = strings.Cut(seen, `"`)
	reply := url.Values{"thread": {"1"}, "seen": {seen}, "text": {"A reply."}}.Encode()

	p.hub.Requests()
	for name, c := range map[string]struct {
		base   string
		header map[string]string
	}{
		"no secret":        {origin + "/", map[string]string{"Origin": origin}},
		"a wrong secret":   {address[:len(address)-2] + "!/", map[string]string{"Origin": origin}},
		"a longer secret":  {address[:len(address)-1] + "x/", map[string]string{"Origin": origin}},
		"another site":     {address, map[string]string{"Origin": "https://other.test"}},
		"another port":     {address, map[string]string{"Origin": "http://127.0.0.1:1"}},
		"a hidden origin":  {address, map[string]string{"Origin": "null"}},
		"a name that lies": {address, map[string]string{"Host": "other.test:" + u.Port(), "Origin": "http://other.test:" + u.Port()}},
	} {
		for _, route := range []string{"GET ", "GET threads?thread=1", "GET stuck", "GET desk.js", "GET macros.json", "POST show/preview", "POST do/reply", "OPTIONS do/reply"} {
			method, path, _ := strings.Cut(route, " ")
			if status, text, _ := request(t, method, c.base+path, reply, c.header); status != http.StatusForbidden || len(text) > 100 {
				t.Errorf("%s, with %s: %d %s", route, name, status, text)
			}
		}
	}
	if status, _, _ := request(t, http.MethodPost, address+"do/reply", reply, nil); status != http.StatusForbidden {
		t.Errorf("a write without an origin: %d", status)
	}
	if status, _, _ := request(t, http.MethodGet, address+"do/reply?"+reply, "", nil); status != http.StatusMethodNotAllowed {
		t.Errorf("a write by a link: %d", status)
	}
	if requests := p.hub.Requests(); len(requests) > 0 {
		t.Errorf("GitHub was asked: %v", requests)
	}

	for range 2 {
		if status, text, _ := request(t, http.MethodPost, address+"do/reply", reply, map[string]string{"Origin": origin}); status != http.StatusOK {
			t.Errorf("the page's own request: %d %s", status, text)
		}
	}
	if count := p.comments("A reply."); count != 1 {
		t.Errorf("the reply was posted %d times", count)
	}
}

func TestAnotherPageOfThisMachineGetsNothingEvenWithTheSecret(t *testing.T) {
	t.Parallel()
	p := newProject(t, "mirror")
	p.ask("ann", "Private words", "?")
	p.poll()
	s := p.openDesk()
	s.Tolerate(regexp.QuoteMeta(s.host()))
	s.visit("")
	seen := s.value("[name=seen]")
	other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<!doctype html><p>") }))
	defer other.Close()
	s.Open(other.URL)
	read := browsertest.Eval[string](s.Tab, `fetch($0).then(response => response.text(), () => "")`, s.address)
	s.Run(`fetch($0 + "do/close", {method: "POST", mode: "no-cors", body: new URLSearchParams({thread: 1, seen: $1})}).catch(() => 0).then(() => 0)`, s.address, seen)
	if read != "" || p.hub.Issue(1).Closed {
		t.Errorf("it read %q, and the thread is %+v", read, p.hub.Issue(1))
	}
}

func TestStarting(t *testing.T) {
	t.Parallel()
	p := newProject(t, "mirror")
	for _, addr := range []string{":0", "0.0.0.0:0", "nonsense"} {
		cgtest.Contains(t, p.Exits(2, "desk", "--addr", addr).Stderr, "on this machine alone")
	}
	for _, opener := range []string{"open", "xdg-open"} {
		p.Write("openers/"+opener, "#!/bin/sh\necho \"$1\" >opening && mv opening opened\n")
	}
	p.Env = append(p.Env, strings.Replace(p.Env[1], "PATH=", "PATH="+p.Path("openers")+":", 1))
	first, _ := p.serve("--addr", "127.0.0.1:0")
	for _, err := os.Stat(p.Path("opened")); err != nil; _, err = os.Stat(p.Path("opened")) {
		time.Sleep(10 * time.Millisecond)
	}
	if opened := strings.TrimSpace(p.Read("opened")); opened != first {
		t.Errorf("the browser got %s, and the desk is at %s", opened, first)
	}
	cgtest.Contains(t, p.Exits(1, "desk", "--no-open", "--addr", strings.Split(first, "/")[2]).Stderr, "--addr")
	if second, _ := p.serve(); strings.Split(second, "/")[3] == strings.Split(first, "/")[3] {
		t.Error("two desks have one secret")
	}

	p.Edit("cg.toml", `"mirror"`, `"mirrored"`)
	_, page, _ := request(t, http.MethodGet, first, "", nil)
	cgtest.Contains(t, page, "The desk cannot be shown", "cg.toml")
}
