package desk

import (
	"crypto/subtle"
	"net"
	"net/http"
	"strings"
)

// A guard lets through what the desk's own page asks, and nothing else. The secret is in the
// path and not in a cookie, which the browser would give to every other port of this machine.
type guard struct {
	addr   string // the listener's
	secret string
}

// longestRequest has room for the longest note, with every byte escaped.
const longestRequest = 1 << 20

func (g guard) address() string { return "http://" + g.addr + "/" + g.secret + "/" }

func (g guard) protect(inner http.Handler) http.Handler {
	inner = http.MaxBytesHandler(http.StripPrefix("/"+g.secret, inner), longestRequest)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		for name, value := range headers {
			w.Header().Set(name, value)
		}
		if g.ownHost(r) && ownOrigin(r) && g.hasSecret(r) {
			inner.ServeHTTP(w, r)
		} else {
			http.Error(w, "Open the address that `cg desk` printed. It is a new one at each start.", http.StatusForbidden)
		}
	})
}

// noSources is the policy of every answer, and what a page's own policy starts from.
const noSources = "default-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"

var headers = map[string]string{
	"Cache-Control":                "no-store",
	"Content-Security-Policy":      noSources,
	"Cross-Origin-Opener-Policy":   "same-origin",
	"Cross-Origin-Resource-Policy": "same-origin",
	"Referrer-Policy":              "same-origin",
	"X-Content-Type-Options":       "nosniff",
}

// ownHost stops another site from reading the desk by pointing its own name at this machine.
func (g guard) ownHost(r *http.Request) bool {
	_, port, _ := net.SplitHostPort(g.addr)
	return r.Host == g.addr || strings.EqualFold(r.Host, "localhost:"+port)
}

// ownOrigin lets only a read go without an origin, as it does when an address is opened.
func ownOrigin(r *http.Request) bool {
	if origin := r.Header.Get("Origin"); origin != "" {
		return origin == "http://"+r.Host
	}
	return r.Method == http.MethodGet
}

func (g guard) hasSecret(r *http.Request) bool {
	given, _, slash := strings.Cut(strings.TrimPrefix(r.URL.Path, "/"), "/")
	return slash && subtle.ConstantTimeCompare([]byte(given), []byte(g.secret)) == 1
}
