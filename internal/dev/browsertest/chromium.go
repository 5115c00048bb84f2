package browsertest

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

// chromium drives a tab through the DevTools protocol. The methods of Tab in this file need it.
type chromium struct{ tab *Tab }

func attachChromium(w *windows, tab *Tab) {
	tab.driver = chromium{tab}
	w.lend(tab)
	messages := chromedp.Console(tab.ctx)
	requests := chromedp.Events(tab.ctx, fetch.RequestPaused)
	go func() {
		for m, err := range messages {
			if err == nil && m.Type != "debug" && !strings.HasSuffix(m.URL, "/favicon.ico") {
				tab.complain(fmt.Sprintf("console: %s (%s)", m.Text, m.URL))
			}
		}
	}()
	go func() {
		for request, err := range requests {
			if err == nil {
				go tab.answer(request)
			}
		}
	}()
	// These inspectors look at every change to the page, which no reader's browser does.
	Call(tab, css.Disable, cdp.Empty{})
	Call(tab, dom.Disable, cdp.Empty{})
	Call(tab, fetch.Enable, fetch.EnableParams{})
	Call(tab, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true})
	tab.Media("screen", "light")
}

func (c chromium) do(steps ...chromedp.Action[chromedp.Void]) error {
	_, err := run(c.tab, chromedp.Steps(steps...))
	return err
}

func (c chromium) open(url string) error { return c.do(chromedp.Navigate(url)) }

func (c chromium) eval(script string) (json.RawMessage, error) {
	return run(c.tab, chromedp.Evaluate[[]byte](script, chromedp.EvalAwaitPromise))
}

func (c chromium) resize(width, height int) error {
	return c.do(chromedp.EmulateViewport(int64(width), int64(height)))
}

func (c chromium) point(x, y float64, click bool) error {
	if err := c.do(chromedp.MouseEvent("mouseMoved", x, y)); err != nil || !click {
		return err
	}
	return c.do(chromedp.MouseClickXY(x, y))
}

func (c chromium) press(key Key) error {
	if key == KeyShiftTab {
		return c.do(chromedp.KeyEvent(kb.Tab, chromedp.KeyModifiers(chromedp.ModifierShift)))
	}
	return c.do(chromedp.KeyEvent(map[Key]string{KeyTab: kb.Tab, KeyEnter: kb.Enter, KeyEscape: kb.Escape}[key]))
}

// Do runs chromedp actions, and stops the test if one fails.
func (tab *Tab) Do(steps ...chromedp.Action[chromedp.Void]) {
	tab.t.Helper()
	_, err := run(tab, chromedp.Steps(steps...))
	cgtest.Must(tab.t, err)
}

// Call sends a command of the DevTools protocol, and stops the test if it fails.
func Call[P, R any](tab *Tab, command cdp.Command[P, R], params P) R {
	tab.t.Helper()
	ctx, cancel := context.WithTimeout(tab.ctx, patience)
	defer cancel()
	result, err := chromedp.Call(ctx, command, params)
	cgtest.Must(tab.t, err)
	return result
}

func run[T any](tab *Tab, action chromedp.Action[T]) (T, error) {
	ctx, cancel := context.WithTimeout(tab.ctx, patience)
	defer cancel()
	return chromedp.Run(ctx, action)
}

// Prepare runs a script in every page opened from now on, before the page's own.
func (tab *Tab) Prepare(script string) {
	tab.t.Helper()
	Call(tab, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: script})
}

// Media sets the medium, "screen" or "print", and the system's theme, "light" or "dark".
func (tab *Tab) Media(medium, theme string) {
	tab.t.Helper()
	Call(tab, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
		Media:    medium,
		Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: theme}},
	})
}

// Phone makes the tab a touch screen of 390 by 760.
func (tab *Tab) Phone() {
	tab.t.Helper()
	tab.Do(chromedp.EmulateViewport(390, 760, chromedp.EmulateMobile, chromedp.EmulateTouch))
}

// Tap touches the screen in the middle of an element.
func (tab *Tab) Tap(selector string) {
	tab.t.Helper()
	tab.Do(chromedp.TapXY(tab.middle(selector)))
}
