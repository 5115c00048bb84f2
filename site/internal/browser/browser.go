// Package browser draws pages in a headless Chrome, Chromium or Edge, and returns their HTML
// as their scripts left it.
//
// The browser has no network and a profile that is thrown away. This package answers each of
// its requests, from the site's files or from a host that the caller allows. It knows nothing
// of blocks, and keeps nothing on disk.
package browser

import (
	"context"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/phrase"
)

// A Page is a page to draw, and all that it may reach.
type Page struct {
	SiteURL string // ends in a slash
	Path    string // relative to it
	Address string // of the page or one of its routes, escaped and relative to SiteURL; "" is that of Path
	HTML    []byte
	Now     time.Time                         // the date that it is told
	Read    func(path string) ([]byte, error) // the site's other files; called from several goroutines
	Hosts   []string                          // those outside the site that it may load from
	Outside *Outside                          // fetches from them

	// Second draws it with other random numbers, and for longer.
	// What then comes out otherwise is not the same for every reader.
	Second bool

	// Patient lets ten minutes of the page's time pass, and not ten seconds.
	Patient bool
}

// A Drawing is what came of a page.
type Drawing struct {
	HTML    string // "" with a Failure
	Failure string // why there is no drawing, as in "it redirects to b.html"
	Hung    bool   // the Failure is that time ran out
	Passing bool   // the Failure is the network's or the browser's, and may not come again

	Thrown     []string // the first few errors of its scripts
	Missing    []string // the scripts and data that it asked the site for in vain, sorted
	Refused    []string // the hosts that it was not allowed to ask, sorted
	Dialog     bool     // It opened one, which was dismissed.
	Dated      bool     // It asked for the date.
	Unfinished bool     // A worker or the storage was still busy when it was read.
	Waiting    bool     // It has a timer left for the next ten minutes.

	Fetched map[string]string // by address, the digest of what it got from other hosts and may change there

	// Chance is "" unless the page asked for random numbers, or never came to
	// rest. Two pages have the same if they asked at the same places in the same scripts.
	Chance string
}

// A Browser is a running browser. Several goroutines may draw with it, each in a tab of its own.
type Browser struct {
	Patience time.Duration // how long one page may take

	ctx     context.Context
	stop    func()
	scripts scripts

	mu   sync.Mutex
	idle []*tab
}

const (
	pagePatience  = 20 * time.Second
	startPatience = time.Minute
)

// Start runs a browser until Close or the end of ctx. It also ends when this process is killed,
// since it is driven through a pipe and quits when that closes.
func Start(ctx context.Context, program string) (_ *Browser, err error) {
	b := &Browser{Patience: pagePatience}
	b.scripts, err = bundleScripts()
	if err != nil {
		return nil, err
	}
	scratch, err := makeScratch()
	if err != nil {
		return nil, err
	}
	allocator, stop := chromedp.NewExecAllocator(ctx, options(program, scratch)...)
	quiet := func(string, ...any) {}
	b.ctx, _ = chromedp.NewContext(allocator, chromedp.WithLogf(quiet), chromedp.WithErrorf(quiet))
	b.stop = func() {
		stop()
		_ = os.RemoveAll(scratch)
	}
	if _, err := chromedp.Targets(b.ctx); err != nil {
		b.Close()
		const longest = 300
		return nil, diag.Errorf("the browser %s does not start: %s", program, phrase.Line(lastLine(err.Error()), longest)).
			Fixf("check that it opens, or name another with browser = \"PATH\" under [site] in cg.toml")
	}
	return b, nil
}

// lastLine is where a program says why it ends.
func lastLine(text string) string {
	text = strings.TrimSpace(text)
	return text[strings.LastIndexByte(text, '\n')+1:]
}

// makeScratch makes the folder for the browser's own temporary files, which it leaves behind when it
// is stopped. One is a socket, and the browser does not start if that one's path is long.
func makeScratch() (string, error) {
	const longest = 40
	if len(os.TempDir()) > longest {
		return os.MkdirTemp("/tmp", "cg-")
	}
	return os.MkdirTemp("", "cg-")
}

var disabledFeatures = []string{
	"Translate",
	// On a Mac, Chrome would make a clone of itself at each start, and leave it behind when it is stopped.
	"MacAppCodeSignClone",
	// A tab keeps its frame and its process from page to page, which spares making them again.
	"BackForwardCache", "RenderDocument", "ProactivelySwapBrowsingInstance", "SpareRendererForSitePerProcess",
	// Each window would load two pages of its own, for the suggestions of its address bar.
	"WebUIOmniboxPopup", "WebUIOmniboxAimPopup",
}

func options(program, scratch string) []chromedp.ExecAllocatorOption {
	var env []string // the rest may hold tokens
	for _, name := range []string{"PATH", "HOME", "LD_LIBRARY_PATH"} {
		if value, ok := os.LookupEnv(name); ok {
			env = append(env, name+"="+value)
		}
	}
	return append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(program),
		chromedp.StartTimeout(startPatience),
		chromedp.NoInheritEnv,
		chromedp.Env(append(env, "TZ=UTC", "TMPDIR="+scratch)...),
		chromedp.DisableGPU,
		chromedp.WindowSize(1280, 800),
		chromedp.Flag("accept-lang", "en-US"),
		chromedp.Flag("blink-settings", "imagesEnabled=false"),
		chromedp.Flag("disable-popup-blocking", false),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("no-startup-window", true), // Each tab opens its own.
		chromedp.Flag("disable-features", strings.Join(disabledFeatures, ",")),
		// These stop what a tab's interception does not see: sockets, preconnects and the browser's own requests.
		chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND"),
		chromedp.Flag("disable-quic", true),
	)
}

// Close ends the browser, waits for that, and removes its profile.
func (b *Browser) Close() { b.stop() }

// Draw loads a page and waits until it has nothing left to do. What goes wrong with the page is
// in the Drawing. An error means that the browser has ended.
func (b *Browser) Draw(p Page) (*Drawing, error) {
	t, err := b.takeTab()
	if err != nil {
		return nil, err
	}
	d := t.draw(p)
	if d.Failure != "" {
		t.close() // it may still be in its loop
		return d, b.ctx.Err()
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	b.idle = append(b.idle, t)
	return d, nil
}

func (b *Browser) takeTab() (*tab, error) {
	b.mu.Lock()
	if last := len(b.idle) - 1; last >= 0 {
		defer b.mu.Unlock()
		t := b.idle[last]
		b.idle = b.idle[:last]
		return t, nil
	}
	b.mu.Unlock()
	return b.newTab()
}
