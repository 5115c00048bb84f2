package compose

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/bot/internal/markdown"
	"github.com/cwlin4916/collaborative-generation/internal/model"
)

// needsMaintainer is the only label that the model may ask for. Any other is ignored.
const needsMaintainer = "needs-maintainer"

const (
	labelsField = "labels"
	needField   = "need"
)

// schema has the field `need` only while it would be heeded. It is never required.
func schema(mayWant bool) string {
	need := ""
	if mayWant {
		need = `,"` + needField + `":{"type":["array","null"],"items":{"type":"string"}}`
	}
	return `{"type":"object","additionalProperties":false,"required":["reply","labels","note","summary"],"properties":{` +
		`"reply":{"type":["string","null"]},"labels":{"type":"array","items":{"enum":["` + needsMaintainer + `"]}},` +
		`"note":{"type":["string","null"]},"summary":{"type":["string","null"]}` + need + `}}`
}

// A task is one of the things that the model is asked for.
type task struct {
	name   string // of its file in prompts/
	field  string // of the answer
	check  func(string) (string, error)
	lookUp func(wanted []string) // adds to the material; nil if the model cannot ask for more
}

// An answer is what the model returned for a task.
type answer struct {
	text    string
	flagged bool
	wanted  []string
}

// readAnswer takes a null to say that there is nothing to write. A field that is missing says nothing.
func readAnswer(fields map[string]json.RawMessage, t task) (a answer, err error) {
	var labels []string
	into := map[string]any{t.field: &a.text}
	into[labelsField] = &labels
	if t.lookUp != nil {
		into[needField] = &a.wanted
	}
	for name, value := range into {
		if fields[name] == nil {
			continue
		}
		if err := json.Unmarshal(fields[name], value); err != nil {
			return answer{}, fmt.Errorf("the model's answer has the wrong shape: %w", err)
		}
	}
	a.text, a.flagged = strings.TrimSpace(a.text), slices.Contains(labels, needsMaintainer)
	if a.wanted = slices.DeleteFunc(a.wanted, func(w string) bool { return strings.TrimSpace(w) == "" }); fields[t.field] == nil && len(a.wanted) == 0 {
		return answer{}, fmt.Errorf("the model's answer lacks the field %q", t.field)
	}
	return a, nil
}

// How often the model is asked again, for each cause.
const (
	mostLookUps  = 2
	mostRewrites = 1
)

// ask calls the model until it has a text that passes the checks, at most maxCalls times if that is not 0.
func (c *Composer) ask(ctx context.Context, t task, m *material, maxCalls int) (Result, error) {
	var r Result
	for lookUps, rewrites := 0, 0; ; {
		last := r.Calls+1 >= cmp.Or(maxCalls, math.MaxInt)
		m.mayWant = t.lookUp != nil && lookUps < mostLookUps && !last
		req, err := c.request(t, m)
		if err != nil {
			return r, err
		}
		a, err := c.call(ctx, t, req)
		if _, paused := errors.AsType[*model.Pause](err); paused {
			return r, err
		}
		r.Calls++
		// A later call can mend the text, but not take back a flag.
		r.NeedsMaintainer = r.NeedsMaintainer || a.flagged

		switch wants := a.text == "" && len(a.wanted) > 0; {
		case err != nil && len(m.images) > 0 && !last:
			m.dropImages() // one of them may be the cause
		case err != nil:
			return r, err
		case wants && m.mayWant:
			lookUps++
			t.lookUp(a.wanted)
		case wants:
			return r, errors.New("the model asked for more of the pages when it had to answer")
		case a.text == "":
			return r, nil
		default:
			shown, fault := c.check(t, a.text, req)
			if fault == nil {
				r.Text = shown
				return r, nil
			}
			if rewrites++; rewrites > mostRewrites || last {
				return r, fmt.Errorf("the model's %s was refused: %w", t.name, fault)
			}
			m.addRefusal(shown, fault)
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
func (c *Composer) check(t task, draft string, req model.Request) (string, error) {
	// Secrets come first, since another check's error may quote the text.
	if fault := c.checkSecrets(draft, req); fault != nil {
		return "", fault
	}
	text, fault := t.check(draft)
	if fault != nil {
		return markdown.Redact(draft), fault
	}
	return text, nil
}
