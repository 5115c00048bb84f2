package browsertest

import (
	"context"
	"sync"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

// windows are those of one Chromium. Each tab has its own, since a hidden tab gets no frames.
// To open one costs more than most tests do, so it passes from test to test. What a test has set
// up belongs to its session of the DevTools protocol, and ends with that.
type windows struct {
	ctx context.Context

	mu   sync.Mutex
	idle []target.ID
}

// lend gives a tab a blank window until it is closed.
func (w *windows) lend(tab *Tab) {
	options := []chromedp.ContextOption{chromedp.WithNewWindow(true), chromedp.WithDetachOnCancel()}
	if id, ok := w.take(); ok {
		options = append(options, chromedp.WithTargetID(id))
	}
	var detach func()
	tab.ctx, detach = chromedp.NewContext(w.ctx, options...)
	cgtest.Must(tab.t, chromedp.Do(tab.ctx))
	id := chromedp.FromContext(tab.ctx).Target.TargetID
	tab.Close = sync.OnceFunc(func() {
		// A failed test's page may hang, and a benchmark times a first visit.
		reusable := !tab.t.Failed() && !cgtest.IsBenchmark(tab.t) && makeBlank(tab) == nil
		detach()
		if reusable {
			w.put(id)
		} else {
			_, _ = chromedp.CallBrowser(w.ctx, target.CloseTarget, target.CloseTargetParams{TargetID: id})
		}
	})
}

// makeBlank leaves the next test no page, no history, and no mouse that points at something.
func makeBlank(tab *Tab) error {
	forget := func(ctx context.Context, t *chromedp.Target) (chromedp.Void, error) {
		_, err := cdp.Call(ctx, t, page.ResetNavigationHistory, cdp.Empty{})
		return chromedp.Void{}, err
	}
	return chromium{tab}.do(chromedp.Navigate("about:blank"), chromedp.MouseEvent("mouseMoved", -1, -1), forget)
}

func (w *windows) take() (id target.ID, ok bool) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if len(w.idle) == 0 {
		return "", false
	}
	id = w.idle[0]
	w.idle = w.idle[1:]
	return id, true
}

func (w *windows) put(id target.ID) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.idle = append(w.idle, id)
}
