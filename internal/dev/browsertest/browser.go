// Package browsertest drives a real Chromium, Firefox or WebKit, for tests. The browser reaches
// loopback servers and the folders that a test mounts, and nothing else. In Chromium a test fails
// if a page asks for anything more, or writes to its console; in the others, if a script throws.
package browsertest

import (
	"context"
	"os"
	"os/exec"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

// patience bounds each step. Only a failing test waits it out, so it allows for a busy machine.
const patience = 60 * time.Second

// A Browser is a running browser. Subtests can share one, each with its own Tab.
type Browser struct {
	windows *windows // of Chromium
	remote  *remote  // Firefox or WebKit
}

// InEach runs a subtest in each of Chromium, Firefox and WebKit, side by side. The last
// two have one Tab at a time, which lacks what only the DevTools protocol can do.
func InEach(t *testing.T, test func(t *testing.T, browser *Browser)) {
	t.Helper()
	for name, start := range map[string]func(testing.TB) *Browser{"Chromium": Start, "Firefox": startFirefox, "WebKit": startWebKit} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, start(t))
		})
	}
}

// shared gives the Chromium of all tests, while Main runs them.
var shared func(path string) (*Browser, error)

// Main runs the tests of a package with one Chromium for them all, which starts when the first needs it.
// It is to be called from TestMain.
func Main(m *testing.M) {
	var once sync.Once
	var browser *Browser
	var err error
	stop := func() {}
	shared = func(path string) (*Browser, error) {
		once.Do(func() { browser, stop, err = startChromium(path) })
		return browser, err
	}
	m.Run()
	stop()
}

// Start returns a Chromium that runs at least until the test ends.
func Start(t testing.TB) *Browser {
	t.Helper()
	path, err := exec.LookPath("chromium")
	if err != nil {
		cgtest.Missing(t, "browser", "chromium on PATH")
	}
	if shared != nil {
		browser, err := shared(path)
		cgtest.Must(t, err)
		return browser
	}
	browser, stop, err := startChromium(path)
	t.Cleanup(stop)
	cgtest.Must(t, err)
	return browser
}

func startChromium(path string) (browser *Browser, stop func(), err error) {
	profile, err := os.MkdirTemp(cgtest.TempRoot(), "cg-test-")
	if err != nil {
		return nil, func() {}, err
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path),
		chromedp.StartTimeout(patience),
		chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("hide-scrollbars", true),
		chromedp.Flag("no-startup-window", true),
		chromedp.Env("TMPDIR="+cgtest.TempRoot()), // for the files through which its processes share memory
		chromedp.UserDataDir(profile),
		// Each of these starts processes that no test needs, for every window or every page.
		chromedp.Flag("disable-features", "Translate,BackForwardCache,SpareRendererForSitePerProcess,WebUIOmniboxPopup,WebUIOmniboxAimPopup,CrossOriginOpenerPolicy"),
		chromedp.Flag("disable-site-isolation-trials", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0), // Chromium has no sandbox for root
		// A tab's interception doesn't see preconnects, nor the browser's own requests.
		chromedp.Flag("no-proxy-server", true),
		chromedp.Flag("host-resolver-rules", "MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost, EXCLUDE ::1"),
	)
	ctx, kill := chromedp.NewExecAllocator(context.Background(), options...)
	ctx, closeBrowser := chromedp.NewContext(ctx)
	stop = func() {
		closeBrowser()
		kill()
		_ = os.RemoveAll(profile)
	}
	_, err = chromedp.Targets(ctx)
	return &Browser{windows: &windows{ctx: ctx}}, stop, err
}
