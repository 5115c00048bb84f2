package browsertest

import (
	"bytes"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/chromedp"
)

type mount struct {
	prefix  string
	handler http.Handler
}

// Handle answers, within this process, the tab's requests for URLs that start with prefix.
// The handler sees the rest of the path. Of two prefixes that match, the later one wins.
func (tab *Tab) Handle(prefix string, handler http.Handler) {
	tab.mu.Lock()
	defer tab.mu.Unlock()
	tab.mounts = append(tab.mounts, mount{prefix, handler})
}

// Mount publishes a folder at a URL that ends in "/", so that a build's output is tried under
// the addresses it was made for.
func (tab *Tab) Mount(prefix, dir string) { tab.Handle(prefix, Folder(dir)) }

// Folder serves files as GitHub Pages does: a.html for a, and a/index.html for a/.
func Folder(dir string) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Access-Control-Allow-Origin", "*")
		for _, suffix := range []string{"", ".html", "/index.html"} {
			name := filepath.Join(dir, path.Clean("/"+r.URL.Path)) + suffix
			if data, err := os.ReadFile(name); err == nil {
				if strings.HasSuffix(name, ".html") {
					w.Header().Set("Content-Type", "text/html") // the page says which encoding
				}
				http.ServeContent(w, r, name, time.Time{}, bytes.NewReader(data))
				return
			}
		}
		http.NotFound(w, r)
	})
}

// Requests returns every URL that the tab has asked for.
func (tab *Tab) Requests() []string {
	tab.mu.Lock()
	defer tab.mu.Unlock()
	return slices.Clone(tab.requests)
}

// route records a request, and returns the handler for it, if any, and the rest of its URL.
func (tab *Tab) route(address string) (http.Handler, string) {
	tab.mu.Lock()
	defer tab.mu.Unlock()
	tab.requests = append(tab.requests, address)
	for _, m := range slices.Backward(tab.mounts) {
		if rest, ok := strings.CutPrefix(address, m.prefix); ok {
			return m.handler, rest
		}
	}
	return nil, ""
}

// answer ignores errors, which only say that the page no longer wants the answer.
func (tab *Tab) answer(paused fetch.EventRequestPaused) {
	address := paused.Request.URL
	id := paused.RequestID
	handler, rest := tab.route(address)
	switch {
	case handler != nil:
		w := httptest.NewRecorder()
		handler.ServeHTTP(w, httptest.NewRequest(paused.Request.Method, "/"+rest, nil))
		response := fetch.FulfillRequestParams{RequestID: id, ResponseCode: int64(w.Code), Body: w.Body.Bytes()}
		for name := range w.Header() {
			response.ResponseHeaders = append(response.ResponseHeaders, &fetch.HeaderEntry{Name: name, Value: w.Header().Get(name)})
		}
		_, _ = chromedp.Call(tab.ctx, fetch.FulfillRequest, response)
	case onLoopback(address):
		_, _ = chromedp.Call(tab.ctx, fetch.ContinueRequest, fetch.ContinueRequestParams{RequestID: id})
	default:
		if !strings.HasSuffix(address, "/favicon.ico") {
			tab.complain("blocked: " + address)
		}
		_, _ = chromedp.Call(tab.ctx, fetch.FailRequest, fetch.FailRequestParams{RequestID: id, ErrorReason: "BlockedByClient"})
	}
}

func onLoopback(address string) bool {
	u, err := url.Parse(address)
	return err == nil && (u.Hostname() == "localhost" || net.ParseIP(u.Hostname()).IsLoopback())
}
