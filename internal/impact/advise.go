package impact

import (
	"cmp"
	"context"
	_ "embed"
	"errors"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/model"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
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
	Name       string  `json:"name"`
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

// UsualConfidence is the least that an observation must have, unless the author says otherwise.
const UsualConfidence = 0.7

// advise asks the model once, and not at all if nothing was edited.
func advise(ctx context.Context, cfg *config.Config, now *pin.Site, subjects []subject, dependants []*blocks.Block, threshold float64) (*Advice, error) {
	if len(subjects) == 0 {
		return &Advice{Unverified: true, Observations: []Observation{}}, nil
	}
	m := model.New(cfg.Bot)
	var answer struct{ Observations []Observation }
	ask := func() (*adviceRequest, error) {
		question := model.Request{System: advicePrompt, Schema: adviceSchema}
		room, err := m.Room(ctx)
		if err != nil {
			return nil, err
		}
		const frame, least = 50, 2000 // bytes round the excerpts, and for them
		if need := question.Size() + frame + least; room < need {
			return nil, model.TooSmall(need, room)
		}
		request := newAdviceRequest(now, subjects, dependants, min(adviceBudget, room-question.Size()-frame))
		question.Prompt = asPrompt(request)
		return request, m.Ask(ctx, question, &answer)
	}
	request, err := ask()
	if errors.Is(err, model.ErrTooLong) { // The model now knows better how much room it has.
		request, err = ask()
	}
	if err != nil {
		return nil, err
	}
	if answer.Observations == nil {
		return nil, errors.New("its answer has no list of observations")
	}
	advice := request.checked(answer.Observations, threshold)
	return advice, request.store(cfg, subjects, advice.Observations)
}

// checked keeps the observations that are confident enough, and quote a block that the model was shown.
func (r *adviceRequest) checked(observations []Observation, threshold float64) *Advice {
	advice := &Advice{Unverified: true, Observations: []Observation{}, Unread: r.unread}
	slices.SortStableFunc(observations, func(a, b Observation) int { return cmp.Compare(b.Confidence, a.Confidence) })
	seen := map[[2]string]bool{}
	for _, o := range observations {
		b := r.shown[o.Key]
		quote := singleLine(o.Quote)
		if b == nil || quote == "" || !strings.Contains(singleLine(r.site.BlockVersion(b).Text), quote) || o.Confidence < threshold || o.Confidence > 1 ||
			seen[[2]string{o.Key, quote}] || len(advice.Observations) == mostObservations {
			advice.Dropped++
			continue
		}
		seen[[2]string{o.Key, quote}] = true
		if !slices.Contains(observationTypes, o.Type) {
			o.Type = "other"
		}
		o.Name = b.Name
		o.Page = b.Page
		o.Line = b.Line
		o.Quote = shortened(quote, longestObservation)
		o.Message = shortened(singleLine(o.Message), longestObservation)
		advice.Observations = append(advice.Observations, o)
	}
	return advice
}

// shortened cuts text to about size bytes, and marks the cut.
func shortened(text string, size int) string {
	if len(text) <= size {
		return text
	}
	return strings.ToValidUTF8(text[:size], "") + "…"
}
