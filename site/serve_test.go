package site_test

import (
	"bufio"
	"io"
	"net/http"
	"os"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

// serve starts the preview, and checks at the end of the test that it stops cleanly.
func (p *project) serve() (url string) {
	cmd := p.Command("site", "serve", "--addr", "127.0.0.1:0")
	out, err := cmd.StdoutPipe()
	cgtest.Must(p.T, err)
	cgtest.Must(p.T, cmd.Start())
	p.T.Cleanup(func() {
		_ = cmd.Process.Signal(syscall.SIGINT)
		if err := cmd.Wait(); err != nil {
			p.T.Errorf("cg site serve ended with %v", err)
		}
	})
	first, err := bufio.NewReader(out).ReadString('\n')
	cgtest.Must(p.T, err)
	return strings.TrimSuffix(strings.TrimPrefix(first, "Serving "), "/\n")
}

type response struct {
	status int
	header http.Header
	body   string
}

func get(t *testing.T, url string, header ...string) response {
	t.Helper()
	req, err := http.NewRequestWithContext(t.Context(), http.MethodGet, url, nil)
	cgtest.Must(t, err)
	if len(header) > 0 {
		req.Header.Set(header[0], header[1])
		req.Host = req.Header.Get("Host")
	}
	resp, err := http.DefaultClient.Do(req)
	cgtest.Must(t, err)
	defer resp.Body.Close()
	body, err := io.ReadAll(resp.Body)
	cgtest.Must(t, err)
	return response{resp.StatusCode, resp.Header, string(body)}
}

func TestServe(t *testing.T) {
	p := newProject(t)
	p.site.Edit("a.html", "</head>", line+"</head>")
	p.site.Write("style.css", "p {}")
	before := p.site.Files()
	url := p.serve()

	for _, path := range []string{"/a.html", "/a", "/b/", "/b", "/b/index.html", "/site/a.html"} {
		page := get(t, url+path)
		cgtest.Contains(t, page.body, `<script src="/_cg/comments.js" defer>`)
		cgtest.Lacks(t, page.body, "example.github.io")
	}
	cgtest.Contains(t, get(t, url+"/").body, `href="/b/index.html"`)
	for path, want := range map[string]string{"/a.html": "text/html", "/style.css": "text/css", "/_cg/comments.js": "javascript", "/_cg/blocks/a.html.json": "application/json"} {
		r := get(t, url+path)
		cgtest.Contains(t, r.header.Get("Content-Type"), want)
		if again := get(t, url+path, "If-None-Match", r.header.Get("ETag")); again.status != http.StatusNotModified {
			t.Errorf("%s with its ETag: %d", path, again.status)
		}
	}
	wantFiles(t, before, p.site.Files())
}

func TestServeKeepsPrivateThingsPrivate(t *testing.T) {
	p := newProject(t)
	inside := p.another("site/project")
	inside.Edit("cg.toml", "../site", "..")
	inside.Write("local/threads/1.md", "secret")
	p.site.Write(".git/config", "secret")
	p.top.Write("outside.txt", "secret")
	for link, target := range map[string]string{"out.txt": "../outside.txt", "threads": "project/local/threads", "git": ".git"} {
		cgtest.Must(t, os.Symlink(target, p.site.Path(link)))
	}
	url := inside.serve()
	for _, path := range strings.Fields(`/project/local/threads/1.md /project/cg.toml /.git/config /%2egit/config /git/config /threads/1.md
		/out.txt /../outside.txt /..%2foutside.txt /_cg/../project/cg.toml /_cg/.gitattributes /project/`) {
		if r := get(t, url+path); r.status != http.StatusNotFound {
			t.Errorf("%s: %d %s", path, r.status, r.body)
		}
	}
	if r := get(t, url+"/a.html", "Host", "other.example"); r.status != http.StatusForbidden {
		t.Errorf("a foreign Host: %d", r.status)
	}
}

func TestServeRebuildsAndKeepsTheLastGoodBuild(t *testing.T) {
	p := newProject(t)
	url := p.serve()
	stream, err := (&http.Client{Timeout: time.Minute}).Get(url + "/_cg/events")
	cgtest.Must(t, err)
	defer stream.Body.Close()
	events := bufio.NewScanner(stream.Body)
	await := func(status, index string) {
		t.Helper()
		for events.Scan() {
			if strings.Contains(events.Text(), status) && strings.Contains(get(t, url+"/_cg/blocks/a.html.json").body, index) {
				return
			}
		}
		t.Fatalf("no event with %s and an index with %s", status, index)
	}
	await(`"error":""`, "w/def-a")
	p.site.Edit("a.html", "def-a", "def-new")
	await(`"error":""`, "w/def-new")
	p.site.Write("new/c.html", p.site.Read("a.html"))
	await("used twice", "w/def-new")
	p.site.Edit("new/c.html", "def-new", "def-c")
	await(`"error":""`, "w/def-new")
	p.Edit("cg.toml", `name = "w"`, `name = "v"`)
	await(`"error":""`, "v/def-new")
}
