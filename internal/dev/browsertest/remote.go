package browsertest

import (
	"encoding/json"
	"errors"
	"math"
	"testing"
	"time"

	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

type object = map[string]any

// A command is one of WebDriver's, by its name in Marionette and its path over HTTP.
type command struct{ name, method, path string }

var (
	navigate       = command{"WebDriver:Navigate", "POST", "/url"}
	executeAsync   = command{"WebDriver:ExecuteAsyncScript", "POST", "/execute/async"}
	performActions = command{"WebDriver:PerformActions", "POST", "/actions"}
	setWindowRect  = command{"WebDriver:SetWindowRect", "POST", "/window/rect"}
)

// A remote is Firefox or WebKit, driven with WebDriver's commands.
type remote struct {
	proxy *proxy
	// send returns the command's value.
	send func(c command, params object) (json.RawMessage, error)

	inner, frame [2]int // the size of the page's part of the window, and what the window adds to it
}

// capabilities makes a browser trust what the proxy answers.
var capabilities = object{
	"acceptInsecureCerts": true,
	"timeouts":            object{"script": patience.Milliseconds(), "pageLoad": patience.Milliseconds()},
}

func (r *remote) attach(tab *Tab) {
	r.proxy.tab.Store(tab)
	tab.driver = r
	tab.Close = func() { cgtest.Must(tab.t, r.open(blankURL)) }
}

// newRemote returns a browser that shows the blank page, as it does again after each tab.
func newRemote(t testing.TB, p *proxy, send func(command, object) (json.RawMessage, error)) *Browser {
	t.Helper()
	r := &remote{proxy: p, send: send}
	cgtest.Must(t, r.open(blankURL))
	title, err := r.eval("document.title")
	cgtest.Must(t, err)
	if string(title) != `"blank"` {
		t.Fatal("the browser does not use its proxy")
	}
	return &Browser{remote: r}
}

func (r *remote) do(c command, params object) error {
	_, err := r.send(c, params)
	return err
}

func (r *remote) open(url string) error {
	r.collectErrors()
	return r.do(navigate, object{"url": url})
}

// collectErrors passes on what the page's scripts have thrown, as the proxy's line has recorded it.
func (r *remote) collectErrors() {
	var thrown []string
	if data, err := r.eval(`window.thrown?.splice(0) ?? []`); err == nil && json.Unmarshal(data, &thrown) == nil {
		for _, text := range thrown {
			r.proxy.tab.Load().complain("console: " + text)
		}
	}
}

func (r *remote) eval(script string) (json.RawMessage, error) {
	// An indirect eval gives the value of the last expression, and runs among the page's own globals.
	const wrapper = `const [script, done] = arguments;
		(async () => window.eval(script))().then(value => done(JSON.stringify({value})), error => done(JSON.stringify({error: String(error)})))`
	data, err := r.send(executeAsync, object{"script": wrapper, "args": []string{script}})
	if err != nil {
		return nil, err
	}
	var text string
	var result struct {
		Value json.RawMessage
		Error string
	}
	if err := errors.Join(json.Unmarshal(data, &text), json.Unmarshal([]byte(text), &result)); err != nil {
		return nil, err
	}
	if result.Error != "" {
		return nil, errors.New(result.Error)
	}
	return result.Value, nil
}

// resize corrects the window by what the page's part of it is off, since its frame varies.
func (r *remote) resize(width, height int) error {
	for deadline := time.Now().Add(patience); r.inner != [2]int{width, height}; {
		if time.Now().After(deadline) {
			return errors.New("the window never took its size")
		}
		if err := r.do(setWindowRect, object{"width": width + r.frame[0], "height": height + r.frame[1]}); err != nil {
			return err
		}
		data, err := r.eval(`new Promise(done => setTimeout(() => done([innerWidth, innerHeight, outerWidth, outerHeight]), 50))`)
		var size [4]int
		if err := errors.Join(err, json.Unmarshal(data, &size)); err != nil {
			return err
		}
		r.inner = [2]int{size[0], size[1]}
		r.frame = [2]int{size[2] - size[0], size[3] - size[1]}
	}
	return nil
}

func (r *remote) point(x, y float64, click bool) error {
	actions := []object{{"type": "pointerMove", "x": math.Round(x), "y": math.Round(y), "duration": 0}}
	if click {
		actions = append(actions, object{"type": "pointerDown", "button": 0}, object{"type": "pointerUp", "button": 0})
	}
	mouse := object{"type": "pointer", "id": "mouse", "parameters": object{"pointerType": "mouse"}, "actions": actions}
	return r.do(performActions, object{"actions": []object{mouse}})
}

func (r *remote) press(key Key) error {
	const shift, tab, enter, escape = "\ue008", "\ue004", "\ue006", "\ue00c"
	held := map[Key][]string{KeyTab: {tab}, KeyShiftTab: {shift, tab}, KeyEnter: {enter}, KeyEscape: {escape}}[key]
	var actions []object
	for _, event := range []string{"keyDown", "keyUp"} {
		for _, code := range held {
			actions = append(actions, object{"type": event, "value": code})
		}
	}
	return r.do(performActions, object{"actions": []object{{"type": "key", "id": "keyboard", "actions": actions}}})
}
