package compose

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"

	"github.com/cwlin4916/collaborative-generation/bot/internal/markdown"
	"github.com/cwlin4916/collaborative-generation/internal/model"
)

// A task is one of the things that the model is asked for.
type task struct {
	name    string // of its file in prompts/
	field   string // of the answer
	looksUp bool   // The model may ask for more of the pages.
	gather  func(*material, attempt)
	check   func(m *material, text string) (string, error)
}

// An attempt is what the calls so far have taught. Each call's material is gathered anew from it.
type attempt struct {
	mayWant  bool       // The model may return `need`.
	wanted   [][]string // what it has asked for, call by call
	noImages bool       // A request with them has failed.
	refused  string     // its last text,
	fault    error      // and what was wrong with it
}

// How often the model is asked again, for each cause.
const (
	mostLookUps = 2
	mostRefits  = 2
)

// prepare returns a request that fits the model's context, and the material in it.
func (c *Composer) prepare(ctx context.Context, t task, a attempt) (model.Request, *material, error) {
	const leastMaterial = 2_000 // A question and a short statement take this much.
	system, err := c.instructions(t)
	if err != nil {
		return model.Request{}, nil, err
	}
	room, err := c.model.Room(ctx)
	if err != nil {
		return model.Request{}, nil, err
	}
	req := model.Request{System: system, Schema: schema(a.mayWant)}
	if least := req.Size() + frameBytes + leastMaterial; room < least {
		return model.Request{}, nil, model.TooSmall(least, room)
	}

	m := newMaterial(min(totalBytes+len(a.wanted)*wantedBytes, room-req.Size()) - frameBytes)
	if a.fault != nil {
		m.add(part{rank: refusal, name: "refused", facts: facts{"because", a.fault.Error()}, text: a.refused}, min(refusalBytes, m.total/3))
	}
	t.gather(m, a)
	req.Prompt = m.render(t, a)
	req.Images = m.images
	return req, m, nil
}

// ask calls the model until it has a text that passes the checks, at most maxCalls times if that is not 0.
func (c *Composer) ask(ctx context.Context, t task, maxCalls int) (Result, error) {
	var r Result
	var next attempt
	refits := 0
	for {
		last := r.Calls+1 >= cmp.Or(maxCalls, math.MaxInt)
		next.mayWant = t.looksUp && len(next.wanted) < mostLookUps && !last
		req, m, err := c.prepare(ctx, t, next)
		if err != nil {
			return r, err
		}
		a, err := c.call(ctx, t, req)
		if _, paused := errors.AsType[*model.Pause](err); paused {
			return r, err
		}
		if errors.Is(err, model.ErrTooLong) && refits < mostRefits {
			refits++ // The model now knows its room better.
			continue
		}
		r.Calls++
		// A later call can mend the text, but not take back a flag.
		r.NeedsMaintainer = r.NeedsMaintainer || a.flagged

		wants := a.text == "" && len(a.wanted) > 0
		switch {
		case err != nil && len(m.images) > 0 && !last:
			next.noImages = true // One of them may be the cause.
		case err != nil:
			return r, err
		case wants && next.mayWant:
			next.wanted = append(next.wanted, a.wanted)
		case wants:
			return r, errors.New("the model asked for more of the pages when it had to answer")
		case a.text == "":
			return r, nil
		default:
			text, fault := c.check(t, m, a.text, req)
			if fault == nil {
				r.Text = text
				return r, nil
			}
			if next.fault != nil || last {
				return r, fmt.Errorf("the model's %s was refused: %w", t.name, fault)
			}
			next.refused = text
			next.fault = fault
		}
	}
}

func (c *Composer) call(ctx context.Context, t task, req model.Request) (answer, error) {
	var fields map[string]json.RawMessage
	if err := c.model.Ask(ctx, req, &fields); err != nil {
		return answer{}, err
	}
	return readAnswer(fields, t)
}

// check returns a draft ready for use, or else its fault and what the model may be shown of it.
func (c *Composer) check(t task, m *material, draft string, req model.Request) (string, error) {
	// Secrets come first, since another check's error may quote the text.
	if fault := c.checkSecrets(draft, req); fault != nil {
		return "", fault
	}
	text, fault := t.check(m, draft)
	if fault != nil {
		return markdown.Redact(draft), fault
	}
	return text, nil
}
