package preview

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"io"
	"mime"
	"net"
	"net/http"
	"net/url"
	"os"
	"path"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/cwlin4916/collaborative-generation/site/internal/cache"
	"github.com/cwlin4916/collaborative-generation/site/internal/output"
	"github.com/cwlin4916/collaborative-generation/site/internal/source"
)

const (
	assetPrefix = "/_cg/"
	reloadFile  = "reload.js"
)

func (p *preview) handler() http.Handler {
	mux := http.NewServeMux()
	mux.HandleFunc("GET "+assetPrefix+"events", p.serveEvents)
	mux.HandleFunc("GET "+assetPrefix, p.serveAsset)
	mux.HandleFunc("GET /", p.serveSite)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !p.answersTo(r) {
			http.Error(w, "cg site serve answers only under its own address", http.StatusForbidden)
			return
		}
		w.Header().Set("Cache-Control", "no-cache")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		mux.ServeHTTP(w, r)
	})
}

// answersTo stops another site from reading the preview by pointing its own name at this machine.
func (p *preview) answersTo(r *http.Request) bool {
	host := strings.ToLower((&url.URL{Host: r.Host}).Hostname())
	if ip := net.ParseIP(host); ip != nil {
		local, _ := r.Context().Value(http.LocalAddrContextKey).(*net.TCPAddr)
		isOwn := local != nil && local.IP.Equal(ip)
		return isOwn || ip.IsLoopback() || ip.IsUnspecified()
	}
	given, _, _ := net.SplitHostPort(p.Addr)
	return host != "" && slices.Contains([]string{"localhost", strings.ToLower(given)}, host)
}

// serveEvents tells a page of each build for as long as it listens.
func (p *preview) serveEvents(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	stream := http.NewResponseController(w)
	_ = stream.SetWriteDeadline(time.Time{})
	_ = stream.SetReadDeadline(time.Time{})
	for {
		s := p.latest.Load()
		status, _ := json.Marshal(map[string]any{"build": s.id, "error": s.banner(), "warnings": s.warnings()})
		if _, err := fmt.Fprintf(w, "data: %s\n\n", status); err != nil || stream.Flush() != nil {
			return
		}
		select {
		case <-s.stale:
		case <-r.Context().Done():
			return
		}
	}
}

func (p *preview) serveAsset(w http.ResponseWriter, r *http.Request) {
	s := p.latest.Load()
	name := cmp.Or(strings.TrimPrefix(r.URL.Path, assetPrefix), output.ListFile)
	switch data, ok := s.Files[name]; {
	case name == reloadFile:
		serveBytes(w, r, name, p.reloader)
	case !ok, name[0] == '.':
		s.serveMissing(w)
	case name == output.ListFile:
		serveBytes(w, r, name, s.localList(data))
	default:
		serveBytes(w, r, name, data)
	}
}

func (p *preview) serveSite(w http.ResponseWriter, r *http.Request) {
	s := p.latest.Load()
	name, file := p.locate(s, r.URL.Path)
	switch {
	case file == "" && r.URL.Path == "/" && s.Pages != nil:
		serveBytes(w, r, output.ListFile, s.contents())
	case file == "" && r.URL.Path == "/favicon.ico":
		w.WriteHeader(http.StatusNoContent)
	case file == "":
		s.serveMissing(w)
	case path.Base(name) == output.ListFile && !strings.HasSuffix(r.URL.Path, "/") && !strings.HasPrefix(path.Base(r.URL.Path), "index"):
		http.Redirect(w, r, r.URL.EscapedPath()+"/", http.StatusFound)
	case source.IsPageName(name):
		s.servePage(w, r, name, file)
	default:
		serveFile(w, r, name, file)
	}
}

func (s *snapshot) servePage(w http.ResponseWriter, r *http.Request, name, file string) {
	data, err := os.ReadFile(file)
	if err != nil || len(bytes.TrimSpace(data)) == 0 { // a generator has begun it
		s.serveMissing(w)
		return
	}
	serveBytes(w, r, name, s.localPage(name, data, r.Header.Get("Sec-Fetch-Dest") == "document"))
}

func (s *snapshot) serveMissing(w http.ResponseWriter) {
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(http.StatusNotFound)
	_, _ = w.Write(s.missing())
}

func serveFile(w http.ResponseWriter, r *http.Request, name, file string) {
	in, err := os.Open(file)
	if err != nil {
		http.Error(w, "the file cannot be read", http.StatusForbidden)
		return
	}
	defer in.Close()
	serveContent(w, r, name, cache.Digest(cache.StatOf(file)), in)
}

func serveBytes(w http.ResponseWriter, r *http.Request, name string, data []byte) {
	if source.IsPageName(name) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		if !utf8.Valid(data) { // the page has to say what it is
			w.Header().Set("Content-Type", "text/html")
		}
	}
	sum := sha256.Sum256(data)
	serveContent(w, r, name, fmt.Sprintf("%x", sum[:12]), bytes.NewReader(data))
}

// contentTypes are those that Go leaves to the system's tables, which may lack them.
var contentTypes = map[string]string{".woff": "font/woff", ".woff2": "font/woff2", ".ttf": "font/ttf", ".otf": "font/otf"}

func serveContent(w http.ResponseWriter, r *http.Request, name, version string, content io.ReadSeeker) {
	if ext := strings.ToLower(path.Ext(name)); contentTypes[ext] != "" && mime.TypeByExtension(ext) == "" {
		w.Header().Set("Content-Type", contentTypes[ext])
	}
	w.Header().Set("ETag", `"`+version+`"`)
	http.ServeContent(w, r, name, time.Time{}, content)
}
