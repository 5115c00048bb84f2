package browsertest

import (
	"bytes"
	"io"
	"log"
	"maps"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
)

// A proxy is all the network that Firefox and WebKit have. It answers from the mounts of
// their tab, under any host's name, and passes nothing on.
type proxy struct {
	address string
	tab     atomic.Pointer[Tab]
}

func startProxy(t testing.TB) *proxy {
	p := &proxy{}
	secure := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		p.answer(w, r, "https://"+r.Host+r.RequestURI)
	}))
	secure.Config.ErrorLog = log.New(io.Discard, "", 0) // a browser's own services refuse the certificate
	secure.StartTLS()
	t.Cleanup(secure.Close)
	plain := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.Method == http.MethodConnect {
			tunnel(w, secure.Listener.Addr().String())
		} else {
			p.answer(w, r, r.RequestURI)
		}
	}))
	t.Cleanup(plain.Close)
	p.address = plain.Listener.Addr().String()
	return p
}

// tunnel joins a browser's connection to our own TLS server, whichever host it asked for.
func tunnel(w http.ResponseWriter, address string) {
	browser, _, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer browser.Close()
	server, err := net.Dial("tcp", address)
	if err != nil {
		return
	}
	_, _ = io.WriteString(browser, "HTTP/1.1 200 OK\r\n\r\n")
	go func() {
		defer server.Close()
		_, _ = io.Copy(server, browser)
	}()
	_, _ = io.Copy(browser, server)
}

// blankURL is an empty page. Firefox runs no script of ours in about:blank. It lies on the host
// of most tests' pages, since a browser starts a new process to go from one host to another.
const blankURL = "https://example.github.io/.blank"

// recordErrors stands in for the console, which WebDriver can't read. It leaves no trace in the page.
const recordErrors = `<script>window.thrown = []; addEventListener("error", e => thrown.push(e.message + " (" + e.filename + ")"));
	addEventListener("unhandledrejection", e => thrown.push(String(e.reason))); document.currentScript.remove()</script>`

func (p *proxy) answer(w http.ResponseWriter, r *http.Request, address string) {
	if address == blankURL {
		_, _ = io.WriteString(w, "<!doctype html><title>blank</title>")
		return
	}
	var handler http.Handler
	var rest string
	if tab := p.tab.Load(); tab != nil {
		handler, rest = tab.route(address)
	}
	if handler == nil {
		http.Error(w, "blocked", http.StatusForbidden)
		return
	}
	answer := httptest.NewRecorder()
	handler.ServeHTTP(answer, httptest.NewRequest(r.Method, "/"+rest, nil))
	body := answer.Body.Bytes()
	if strings.HasPrefix(answer.Header().Get("Content-Type"), "text/html") {
		body = bytes.Replace(body, []byte("<head>"), []byte("<head>"+recordErrors), 1)
	}
	maps.Copy(w.Header(), answer.Header())
	w.Header().Del("Content-Length")
	w.Header().Set("Cache-Control", "no-store") // the next tab has another site at the same address
	w.WriteHeader(answer.Code)
	_, _ = w.Write(body)
}
