package impact

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/internal/model"
)

// Advice is what the model thinks an edit left behind. Only the quotes in it were checked.
type Advice struct {
	Unverified   bool          `json:"unverified"` // always true, so that the label goes wherever the JSON does
	Observations []Observation `json:"observations"`
	Dropped      int           `json:"dropped"` // below the threshold, or without a true quote
	Unread       int           `json:"unread"`  // edited blocks for which the prompt had no room
}

// An Observation is one place that the model would have the author look at.
type Observation struct {
	Key        string  `json:"key"`
	Page       string  `json:"page"`
	Line       int     `json:"line"`
	Type       string  `json:"type"`
	Confidence float64 `json:"confidence"`
	Quote      string  `json:"quote"`
	Message    string  `json:"message"`
}

//go:embed advise_prompt.md
var advicePrompt string

var observationTypes = []string{"undefined-symbol", "outdated-use", "outdated-reference", "contradiction", "other"}

var adviceSchema = `{"type":"object","additionalProperties":false,"required":["observations"],"properties":{"observations":` +
	`{"type":"array","items":{"type":"object","additionalProperties":false,"required":["key","type","confidence","quote","message"],` +
	`"properties":{"key":{"type":"string"},"type":{"type":"string","enum":["` + strings.Join(observationTypes, `","`) + `"]},` +
	`"confidence":{"type":"number","minimum":0,"maximum":1},"quote":{"type":"string"},"message":{"type":"string"}}}}}}`

// These bound what a model that runs on can put in front of the author.
const (
	mostObservations   = 30
	longestObservation = 600 // bytes of a quote or a message
)

// advise asks the model once, and not at all if no block was edited.
func (c *comparison) advise(ctx context.Context, threshold float64) (*Advice, error) {
	request := c.adviceRequest()
	advice := &Advice{Unverified: true, Observations: []Observation{}, Unread: request.unread}
	if len(request.Edits) == 0 {
		return advice, nil
	}
	var answer struct{ Observations []Observation }
	if err := model.New(c.cfg.Bot).Ask(ctx, model.Request{System: advicePrompt, Prompt: request.prompt(), Schema: adviceSchema}, &answer); err != nil {
		return nil, err
	}
	if answer.Observations == nil {
		return nil, errors.New("its answer has no list of observations")
	}
	slices.SortStableFunc(answer.Observations, func(a, b Observation) int { return cmp.Compare(b.Confidence, a.Confidence) })
	seen := map[[2]string]bool{}
	for _, o := range answer.Observations {
		b, quote := request.shown[o.Key], singleLine(o.Quote)
		if b == nil || quote == "" || !strings.Contains(singleLine(c.now.says(b)), quote) || o.Confidence < threshold || o.Confidence > 1 ||
			seen[[2]string{o.Key, quote}] || len(advice.Observations) == mostObservations {
			advice.Dropped++
			continue
		}
		seen[[2]string{o.Key, quote}] = true
		if !slices.Contains(observationTypes, o.Type) {
			o.Type = "other"
		}
		o.Page, o.Line = b.Page, b.Line
		o.Quote, o.Message = shortened(quote, longestObservation), shortened(singleLine(o.Message), longestObservation)
		advice.Observations = append(advice.Observations, o)
	}
	return advice, nil
}

// shortened cuts text to about size bytes, and marks the cut.
func shortened(text string, size int) string {
	if len(text) <= size {
		return text
	}
	return strings.ToValidUTF8(text[:size], "") + "…"
}
