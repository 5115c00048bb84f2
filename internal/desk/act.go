package desk

import (
	"context"
	"encoding/json"
	"errors"
	"html/template"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"sync"

	"github.com/cwlin4916/collaborative-generation/bot"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/lock"
	"github.com/cwlin4916/collaborative-generation/site"
)

// An action does what a form asks, and says what came of it.
type action func(context.Context, request) (outcome, error)

// A request is a form, and the settings as they are now.
type request struct {
	form
	desk *desk
	cfg  *config.Config
}

// An outcome is the answer to an action, for the script.
type outcome struct {
	Message  template.HTML   `json:"message"`
	Link     string          `json:"link,omitempty"` // to the result
	Warnings []template.HTML `json:"warnings,omitempty"`
	Ask      *consent        `json:"ask,omitempty"`
	Undo     bool            `json:"undo,omitempty"` // it can be taken back
}

// A consent is a question that has to be answered before the action is carried out.
type consent struct {
	Button string `json:"button"`
	Value  string `json:"value"` // which the form then sends as "agreed"
}

func said(message string, warnings diag.List) outcome {
	o := outcome{Message: advice(message)}
	for _, w := range warnings {
		o.Warnings = append(o.Warnings, advice(w.Error()))
	}
	return o
}

// action runs under the desk's context and not the request's, so that closing the tab does
// not cut a write in two.
func (d *desk) action(ctx context.Context, act action) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		o := outcome{}
		err := r.ParseForm()
		if err == nil {
			o, err = d.perform(ctx, act, r)
		}
		if err != nil {
			o = said(err.Error(), nil)
		}
		w.Header().Set("Content-Type", "application/json")
		w.WriteHeader(statusOf(err))
		_ = json.NewEncoder(w).Encode(o)
	}
}

// inTurn makes an action wait for the others that have the same turn.
func inTurn(turn *sync.Mutex, act action) action {
	return func(ctx context.Context, r request) (outcome, error) {
		r.desk.puller.interrupt()
		turn.Lock()
		defer turn.Unlock()
		return act(ctx, r)
	}
}

// perform waits out a poll for as long as the page does.
func (d *desk) perform(ctx context.Context, act action, r *http.Request) (outcome, error) {
	d.running.RLock()
	defer d.running.RUnlock()
	defer d.latest.Store(nil)
	for {
		cfg, err := config.Load(d.settings)
		if err != nil {
			return outcome{}, err
		}
		o, err := act(ctx, request{form{r.PostForm}, d, cfg})
		if !errors.Is(err, lock.ErrHeld) || r.Context().Err() != nil {
			return o, err
		}
	}
}

func statusOf(err error) int {
	switch {
	case err == nil:
		return http.StatusOK
	case errors.Is(err, bot.ErrMovedOn), errors.Is(err, errNoteMovedOn), errors.Is(err, errEditMovedOn):
		return http.StatusConflict
	case diag.IsTryLater(err):
		return http.StatusServiceUnavailable
	}
	return http.StatusUnprocessableEntity
}

// A form is what the page sent.
type form struct{ url.Values }

func (f form) thread() int {
	number, _ := strconv.Atoi(f.Get("thread")) // there is no thread 0
	return number
}

func (f form) text() string {
	return strings.TrimSpace(strings.ReplaceAll(f.Get("text"), "\r\n", "\n"))
}

func (f form) wording() site.Wording {
	return site.Wording{Text: f.text(), Question: strings.TrimSpace(f.Get("question"))}
}

func (f form) act() bot.Act {
	a := bot.Act{Thread: f.thread(), Seen: bot.Seen(f.Get("seen")), Text: f.text(), Block: f.Get("block"), Question: f.wording().Question}
	a.Erratum = f.Has("erratum")
	a.WholeBlock = f.Has("whole")
	for _, other := range f.Values["also"] {
		number, _ := strconv.Atoi(other)
		a.Also = append(a.Also, bot.Ref{Thread: number, Seen: bot.Seen(f.Get("seen-" + other))})
	}
	return a
}
