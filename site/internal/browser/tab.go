package browser

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync/atomic"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/storage"
	"github.com/chromedp/chromedp"
)

// A tab draws one page after another. It shares no storage with the other tabs.
type tab struct {
	browser *Browser
	ctx     context.Context
	close   func()
	frame   cdp.FrameID

	script page.ScriptIdentifier // of the one that runs first in each page
	source string                // what that is
	visit  atomic.Pointer[visit]
}

func (b *Browser) newTab() (*tab, error) {
	t := &tab{browser: b}
	t.ctx, t.close = chromedp.NewContext(b.ctx, chromedp.WithNewBrowserContext(), chromedp.WithRuntimeDisabled(), chromedp.WithListener(t.hear))
	if err := chromedp.Do(t.ctx); err != nil {
		return nil, err
	}
	c := chromedp.FromContext(t.ctx)
	t.frame = cdp.FrameID(c.Target.TargetID)
	_, err := chromedp.CallBrowser(t.ctx, cdpbrowser.SetDownloadBehavior,
		cdpbrowser.SetDownloadBehaviorParams{Behavior: cdpbrowser.SetDownloadBehaviorBehaviorDeny, BrowserContextID: c.BrowserContextID})
	return t, errors.Join(err,
		call(t.ctx, fetch.Enable, fetch.EnableParams{}),
		// chromedp would keep a copy of each document, which is of no use here.
		call(t.ctx, css.Disable, cdp.Empty{}), call(t.ctx, dom.Disable, cdp.Empty{}), call(t.ctx, log.Disable, cdp.Empty{}),
	)
}

func call[P, R any](ctx context.Context, command cdp.Command[P, R], params P) error {
	_, err := chromedp.Call(ctx, command, params)
	return err
}

// hear gets the tab's events in order, and must not wait.
func (t *tab) hear(event any) {
	v := t.visit.Load()
	if v == nil {
		return
	}
	switch e := event.(type) {
	case *network.EventRequestWillBeSent:
		if isAwaited(e) {
			v.requests.begin(e.RequestID)
		}
	case *network.EventLoadingFinished:
		v.requests.end(e.RequestID)
	case *network.EventLoadingFailed:
		v.requests.end(e.RequestID)
	case *fetch.EventRequestPaused:
		go t.answer(v, e)
	case *page.EventFrameRequestedNavigation:
		if e.FrameID == t.frame && e.Disposition == page.ClientNavigationDispositionCurrentTab {
			v.redirect(e.URL)
		}
	case *page.EventJavascriptDialogOpening: // a frame's: the script dismisses the page's own
		go call(t.ctx, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{}) //nolint:errcheck // else the page hangs, which is reported
	case *inspector.EventTargetCrashed:
		v.abort(errors.New("it crashed the browser's tab"))
	}
}

// isAwaited reports whether the page may draw with what a request brings. A worker's script has
// no loader, and only the worker hears of its end.
func isAwaited(e *network.EventRequestWillBeSent) bool {
	return isScriptOrData(e.Type) && e.LoaderID != "" || e.Type == network.ResourceTypeStylesheet
}

// answer ignores errors, which only say that the page no longer wants the answer.
func (t *tab) answer(v *visit, e *fetch.EventRequestPaused) {
	r := v.respond(e.Request, e.ResourceType, e.FrameID == t.frame)
	if r == nil {
		_ = call(t.ctx, fetch.FailRequest, fetch.FailRequestParams{RequestID: e.RequestID, ErrorReason: network.ErrorReasonAborted})
		return
	}
	headers := []*fetch.HeaderEntry{
		{Name: "Content-Type", Value: r.contentType},
		{Name: "Access-Control-Allow-Origin", Value: "*"},
		{Name: "Cache-Control", Value: "no-cache"}, // or the next page would load the file unseen
	}
	if r.location != "" {
		headers = append(headers, &fetch.HeaderEntry{Name: "Location", Value: r.location})
	}
	_ = call(t.ctx, fetch.FulfillRequest, fetch.FulfillRequestParams{RequestID: e.RequestID, ResponseCode: int64(r.status), ResponseHeaders: headers, Body: r.body})
}

var errHung = errors.New("time ran out")

func (t *tab) draw(p Page) *Drawing {
	ctx, cancel := context.WithTimeoutCause(t.ctx, t.browser.Patience, errHung)
	defer cancel()
	ctx, abort := context.WithCancelCause(ctx)
	defer abort(nil)
	v := newVisit(abort, p, t.browser.scripts.worker)
	t.visit.Store(v)
	d, err := t.load(ctx, v)
	if ctx.Err() != nil {
		err = context.Cause(ctx)
	}
	switch {
	case errors.Is(err, errHung):
		d = &Drawing{Failure: fmt.Sprintf("its script was still running after %v", t.browser.Patience), Hung: true}
	case err != nil:
		d = &Drawing{Failure: err.Error(), Passing: !errors.As(err, new(redirected))}
	}
	v.describe(d)
	return d
}

// load goes to the page, and lets it work until neither a request nor a timer is left.
func (t *tab) load(ctx context.Context, v *visit) (*Drawing, error) {
	if strings.Contains(v.address, "#") { // The last page may have been the same file, which would not be loaded again.
		if err := call(ctx, page.Navigate, page.NavigateParams{URL: "about:blank"}); err != nil {
			return nil, err
		}
	}
	if err := t.prepare(ctx, v); err != nil {
		return nil, err
	}
	if err := call(ctx, page.Navigate, page.NavigateParams{URL: v.address}); err != nil {
		return nil, err
	}
	for quiet := false; ; {
		before := v.requests.await(ctx)
		d, err := chromedp.Run(ctx, chromedp.Evaluate[*Drawing](fmt.Sprintf("cgDrawing.step(%t)", quiet), chromedp.EvalAwaitPromise))
		quiet = v.requests.await(ctx) == before
		if d != nil || err != nil {
			return d, err
		}
	}
}

// prepare leaves nothing of the last page, so that a drawing does not depend on the order of pages.
func (t *tab) prepare(ctx context.Context, v *visit) error {
	if source := t.browser.scripts.forPage(v.Page); source != t.source {
		if t.script != "" {
			if err := call(ctx, page.RemoveScriptToEvaluateOnNewDocument, page.RemoveScriptToEvaluateOnNewDocumentParams{Identifier: t.script}); err != nil {
				return err
			}
		}
		added, err := chromedp.Call(ctx, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: source})
		if err != nil {
			return err
		}
		t.script = added.Identifier
		t.source = source
	}
	origin := url.URL{Scheme: v.site.Scheme, Host: v.site.Host}
	return call(ctx, storage.ClearDataForOrigin, storage.ClearDataForOriginParams{Origin: origin.String(), StorageTypes: "cookies,local_storage,indexeddb,cache_storage,file_systems"})
}

// redirected is the failure of a page that leaves for this address.
type redirected string

func (r redirected) Error() string { return "it redirects to " + string(r) }

func (v *visit) redirect(to string) { v.abort(redirected(strings.TrimPrefix(to, v.SiteURL))) }
