package browser

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"mime"
	"net/http"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"unicode/utf8"

	"github.com/chromedp/cdproto/network"
)

// A visit is the drawing of one page. It decides what each of the page's requests gets.
type visit struct {
	Page
	abort    context.CancelCauseFunc
	site     *url.URL
	address  string
	worker   string // the script that runs first in a worker
	requests *requests
	arrived  atomic.Bool // the page itself has been sent
	ownHosts sync.Map    // those under which it has named a script of the site

	mu               sync.Mutex
	missing, refused map[string]bool
	fetched          map[string]string
}

type response struct {
	status                int
	contentType, location string
	body                  []byte
	immutable             bool // its host promises that it never changes
}

func newVisit(abort context.CancelCauseFunc, p Page, worker string) *visit {
	site, _ := url.Parse(p.SiteURL) // the settings have been checked
	address := *site
	address.Path = site.Path + p.Path
	address.RawPath = ""
	var full string
	if p.Address != "" {
		full = p.SiteURL + p.Address
	}
	return &visit{
		Page: p, abort: abort, site: site, address: cmp.Or(full, address.String()), worker: worker,
		requests: newRequests(), missing: map[string]bool{}, refused: map[string]bool{}, fetched: map[string]string{},
	}
}

func isScriptOrData(kind network.ResourceType) bool {
	return kind == network.ResourceTypeScript || kind == network.ResourceTypeFetch || kind == network.ResourceTypeXHR
}

// respond returns nil for a request that is to fail. Only scripts and data can put text on a
// page, so styles, pictures and frames are not loaded, and a change to them draws nothing again.
func (v *visit) respond(request *network.Request, kind network.ResourceType, inTopFrame bool) *response {
	u, err := url.Parse(request.URL)
	switch {
	case err != nil:
		return nil
	case kind == network.ResourceTypeDocument && inTopFrame:
		if v.arrived.Swap(true) {
			v.redirect(request.URL)
			return nil
		}
		return content(".html", integrity.ReplaceAll(v.HTML, nil))
	case kind == network.ResourceTypeStylesheet:
		return content(".css", nil)
	case u.Query().Has(workerParameter):
		return v.forWorker(u)
	case kind == network.ResourceTypeOther && slices.Contains([]string{".js", ".mjs"}, path.Ext(u.Path)): // A worker imports it.
		kind = network.ResourceTypeScript
	case !isScriptOrData(kind) || request.Method != http.MethodGet:
		return nil
	}
	name, inSite := strings.CutPrefix(u.Path, v.site.Path)
	inSite = inSite && strings.EqualFold(u.Host, v.site.Host)
	if script, ok := standIn(u, inSite); ok && kind == network.ResourceTypeScript {
		return content(".js", []byte(script))
	}
	r := v.load(u, kind, name, inSite)
	if r != nil && isSearchPlugin(u, r.body) {
		return content(".js", nil)
	}
	return r
}

func (v *visit) load(u *url.URL, kind network.ResourceType, name string, inSite bool) *response {
	if inSite {
		return v.fromSite(name)
	}
	if own := v.ownByAnotherAddress(u, kind); own != nil {
		return own
	}
	return v.fromOutside(u)
}

// isSearchPlugin reports whether a script is docsify's search. It draws no text, but reads the date and
// every chapter, so that each route would be drawn again every day and after any edit.
func isSearchPlugin(u *url.URL, script []byte) bool {
	return slices.Contains([]string{"search.js", "search.min.js"}, path.Base(u.Path)) && bytes.Contains(script, []byte("$docsify"))
}

// forWorker returns a worker's script, which is always the site's own, with ours before it.
func (v *visit) forWorker(u *url.URL) *response {
	r := v.fromSite(strings.TrimPrefix(u.Path, v.site.Path))
	if r.status == http.StatusOK {
		r.body = append([]byte(v.worker), r.body...)
	}
	return r
}

// ownByAnotherAddress returns the site's own file for a script that a page names by a full address
// under another host, as when the site has a second domain. It then does so for that host's data too.
func (v *visit) ownByAnotherAddress(u *url.URL, kind network.ResourceType) *response {
	_, isOwnHost := v.ownHosts.Load(u.Host)
	if v.allows(u.Host) || kind != network.ResourceTypeScript && !isOwnHost {
		return nil
	}
	whole := strings.TrimPrefix(path.Clean(u.Path), "/")
	_, inProject, _ := strings.Cut(whole, "/") // The first folder is a repository's name on GitHub Pages.
	for _, name := range []string{whole, inProject} {
		if name == "" {
			continue
		}
		if data, err := v.Read(name); err == nil {
			v.ownHosts.Store(u.Host, true)
			return content(path.Ext(name), data)
		}
	}
	return nil
}

func (v *visit) allows(host string) bool {
	return slices.ContainsFunc(v.Hosts, func(allowed string) bool { return strings.EqualFold(allowed, host) })
}

// integrity matches the attribute by which a page would turn down a stand-in.
var integrity = regexp.MustCompile(`integrity=["']?sha\d{3}-[\w+/=]{40,}["']?`)

var (
	mathJaxFile  = regexp.MustCompile(`/MathJax\.js$|/(tex|mml|tex-mml)-(chtml|svg)[\w.-]*\.js$|(?i:mathjax).*/(startup|latest)\.js$`)
	katexFile    = regexp.MustCompile(`(?i)/(katex|auto-render)(\.min)?\.m?js$`)
	mathJaxAddOn = regexp.MustCompile(`(?i)mathjax`)
	katexAddOn   = regexp.MustCompile(`(?i)katex@|/katex/`)
)

// standIn returns the script that takes the place of a typesetter, or of cg's own.
func standIn(u *url.URL, inSite bool) (script string, ok bool) {
	is := func(file, addOn *regexp.Regexp) bool {
		return file.MatchString(u.Path) || !inSite && addOn.MatchString(u.Path)
	}
	switch {
	case path.Base(u.Path) == "comments.js":
		return "", true
	case is(mathJaxFile, mathJaxAddOn):
		return "cgDrawing.mathJax()", true
	case !is(katexFile, katexAddOn):
		return "", false
	case path.Ext(u.Path) == ".js":
		return "cgDrawing.katex()", true
	case strings.Contains(u.Path, "auto-render"):
		return "export default () => {}", true
	}
	return "cgDrawing.katex(); export default katex; export const {render, renderToString, ParseError} = katex", true
}

// fromSite finds a file as GitHub Pages does.
func (v *visit) fromSite(name string) *response {
	names := []string{name}
	if path.Ext(name) == "" {
		names = append(names, name+".html", path.Join(name, "index.html"))
	}
	for _, name := range names {
		if data, err := v.Read(path.Clean(name)); err == nil {
			return content(path.Ext(name), data)
		}
	}
	v.note(v.missing, name)
	return &response{status: http.StatusNotFound, contentType: "text/plain"}
}

// bystanders are the hosts of counters, comment boxes and the like, whose scripts draw none of the author's text.
var bystanders = regexp.MustCompile(`(?i)(^|\.)(googletagmanager\.com|google-analytics\.com|plausible\.io|gc\.zgo\.at|cloudflareinsights\.com|` +
	`statcounter\.com|hm\.baidu\.com|disqus\.com|giscus\.app|utteranc\.es|polyfill\.io|kit\.fontawesome\.com)$`)

func (v *visit) fromOutside(u *url.URL) *response {
	if !v.allows(u.Host) {
		if !bystanders.MatchString(u.Host) {
			v.note(v.refused, u.Host)
		}
		return nil
	}
	r, err := v.Outside.get(u.String())
	if err != nil {
		v.abort(fmt.Errorf("%s could not be reached: %w", u.Host, err))
		return nil
	}
	if r.status >= http.StatusBadRequest {
		v.note(v.missing, u.String())
	}
	if !r.immutable {
		v.mu.Lock()
		defer v.mu.Unlock()
		v.fetched[u.String()] = r.digest()
	}
	return r
}

func content(extension string, body []byte) *response {
	kind, _, _ := strings.Cut(cmp.Or(mime.TypeByExtension(extension), "text/plain"), ";")
	if utf8.Valid(body) { // else the file says what it is
		kind += "; charset=utf-8"
	}
	return &response{status: http.StatusOK, contentType: kind, body: body}
}

func (v *visit) note(set map[string]bool, name string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	set[name] = true
}

// describe enters in a drawing what came of the page's requests.
func (v *visit) describe(d *Drawing) {
	v.mu.Lock()
	defer v.mu.Unlock()
	d.Missing = slices.Sorted(maps.Keys(v.missing))
	d.Refused = slices.Sorted(maps.Keys(v.refused))
	d.Fetched = maps.Clone(v.fetched)
}
