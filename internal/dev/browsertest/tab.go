package browsertest

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

// A Tab shows one page at a time, in a window of 1100 by 800 with a light system theme.
type Tab struct {
	Close func() // before the test ends

	t       testing.TB
	driver  driver
	ctx     context.Context // of Chromium
	prelude string

	mu         sync.Mutex
	mounts     []mount
	requests   []string
	complaints []string // console messages and blocked requests
	tolerated  []*regexp.Regexp
	objected   *regexp.Regexp // if set, all else is tolerated
}

// A driver is what a Tab needs of its browser.
type driver interface {
	open(url string) error
	eval(script string) (json.RawMessage, error)
	resize(width, height int) error
	point(x, y float64, click bool) error
	press(key Key) error
}

// A Key is a key of the keyboard.
type Key string

// The keys that tests press.
const (
	KeyTab      Key = "Tab"
	KeyShiftTab Key = "Shift+Tab"
	KeyEnter    Key = "Enter"
	KeyEscape   Key = "Escape"
)

// Tab opens a tab until the test ends.
func (b *Browser) Tab(t testing.TB) *Tab {
	t.Helper()
	tab := &Tab{t: t}
	if b.remote != nil {
		b.remote.attach(tab)
	} else {
		attachChromium(b.windows, tab)
	}
	t.Cleanup(func() {
		tab.Close()
		tab.reportComplaints()
	})
	tab.Resize(1100, 800)
	return tab
}

// Tolerate lets pass the console messages and blocked requests that match a regular expression.
func (tab *Tab) Tolerate(pattern string) {
	tab.mu.Lock()
	defer tab.mu.Unlock()
	tab.tolerated = append(tab.tolerated, regexp.MustCompile(pattern))
}

// Object lets pass all console messages and blocked requests but those that match a regular expression.
// It is for other people's pages, which have faults of their own.
func (tab *Tab) Object(pattern string) {
	tab.mu.Lock()
	defer tab.mu.Unlock()
	tab.objected = regexp.MustCompile(pattern)
}

func (tab *Tab) complain(text string) {
	tab.mu.Lock()
	defer tab.mu.Unlock()
	tab.complaints = append(tab.complaints, text)
}

func (tab *Tab) reportComplaints() {
	tab.mu.Lock()
	defer tab.mu.Unlock()
	for _, text := range tab.complaints {
		if tab.objected != nil && !tab.objected.MatchString(text) {
			continue
		}
		if !slices.ContainsFunc(tab.tolerated, func(re *regexp.Regexp) bool { return re.MatchString(text) }) {
			tab.t.Error(text)
		}
	}
}

// Open goes to a URL and waits for the page's load event.
func (tab *Tab) Open(url string) {
	tab.t.Helper()
	cgtest.Must(tab.t, tab.driver.open(url))
}

// Define puts declarations before every script that is given to Eval, Run or Wait.
func (tab *Tab) Define(declarations string) {
	tab.prelude += declarations + "\n"
}

// Eval returns the value of a script's last expression, awaited. The script finds args in
// the constants $0, $1 and so on.
func Eval[T any](tab *Tab, script string, args ...any) T {
	tab.t.Helper()
	var value T
	data, err := tab.driver.eval(tab.bind(script, args))
	if err == nil && len(data) > 0 {
		err = json.Unmarshal(data, &value)
	}
	if err != nil {
		tab.t.Fatalf("%s %v: %v", script, args, err)
	}
	return value
}

// Run is Eval for a script whose value is of no interest.
func (tab *Tab) Run(script string, args ...any) {
	tab.t.Helper()
	Eval[any](tab, script, args...)
}

// Wait returns once an expression is truthy. It outlasts a reload of the page.
func (tab *Tab) Wait(expression string, args ...any) {
	tab.t.Helper()
	check := tab.bind("!!("+expression+")", args)
	// The pauses grow, so that asking does not slow a page that is busy.
	for start := time.Now(); ; time.Sleep(min(10*time.Millisecond+time.Since(start)/4, time.Second)) {
		value, err := tab.driver.eval(check)
		if string(value) == "true" {
			return
		}
		if time.Since(start) > patience {
			tab.t.Fatalf("never true: %s %v (last error: %v)", expression, args, err)
		}
	}
}

// Texts returns the text of each element that matches a selector.
func (tab *Tab) Texts(selector string) []string {
	tab.t.Helper()
	return Eval[[]string](tab, `[...document.querySelectorAll($0)].map(e => e.textContent)`, selector)
}

func (tab *Tab) bind(script string, args []any) string {
	var constants strings.Builder
	for i, arg := range args {
		value, err := json.Marshal(arg)
		cgtest.Must(tab.t, err)
		fmt.Fprintf(&constants, "const $%d = %s; ", i, value)
	}
	return "{" + tab.prelude + constants.String() + "{" + script + "\n}}"
}

// Hover moves the mouse to the middle of the first element that matches a selector.
func (tab *Tab) Hover(selector string) {
	tab.t.Helper()
	tab.HoverAt(tab.middle(selector))
}

// HoverAt moves the mouse to a point of the window.
func (tab *Tab) HoverAt(x, y float64) {
	tab.t.Helper()
	cgtest.Must(tab.t, tab.driver.point(x, y, false))
}

// Click presses the mouse in the middle of an element. As for a person, whatever lies on top gets the click.
func (tab *Tab) Click(selector string, options ...chromedp.MouseOption) {
	tab.t.Helper()
	x, y := tab.middle(selector)
	if len(options) > 0 {
		tab.Do(chromedp.MouseEvent("mouseMoved", x, y), chromedp.MouseClickXY(x, y, options...))
		return
	}
	tab.ClickAt(x, y)
}

// ClickAt presses the mouse at a point of the window.
func (tab *Tab) ClickAt(x, y float64) {
	tab.t.Helper()
	cgtest.Must(tab.t, tab.driver.point(x, y, true))
}

// Press presses a key.
func (tab *Tab) Press(key Key) {
	tab.t.Helper()
	cgtest.Must(tab.t, tab.driver.press(key))
}

// Resize sets the size of the page's part of the window. Firefox and WebKit go no narrower than 500.
func (tab *Tab) Resize(width, height int) {
	tab.t.Helper()
	cgtest.Must(tab.t, tab.driver.resize(width, height))
}

func (tab *Tab) middle(selector string) (x, y float64) {
	tab.t.Helper()
	point := Eval[[2]float64](tab, `
		const element = document.querySelector($0);
		const {top, bottom, left, right} = element.getBoundingClientRect(), v = visualViewport;
		const seen = v.offsetTop <= top && bottom <= v.offsetTop + v.height && v.offsetLeft <= left && right <= v.offsetLeft + v.width;
		if (!seen) element.scrollIntoView({block: "center", behavior: "instant"});
		const box = element.getBoundingClientRect();
		const {offsetLeft, offsetTop, height} = visualViewport;
		[box.x + box.width / 2 - offsetLeft, (Math.max(box.top - offsetTop, 0) + Math.min(box.bottom - offsetTop, height)) / 2]`, selector)
	return point[0], point[1]
}

// Screenshot returns what the window shows, as a PNG. It is for Chromium only.
func (tab *Tab) Screenshot() []byte {
	tab.t.Helper()
	png, err := run(tab, chromedp.CaptureScreenshot())
	cgtest.Must(tab.t, err)
	return png
}
