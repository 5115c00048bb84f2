package impact

import (
	"context"
	"encoding/json"
	"os"
	"slices"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/atomicfile"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/internal/status"
	"github.com/cwlin4916/collaborative-generation/site"
)

// adviceFile holds the latest advice on each edit, for the desk to show. It can be made again, so a damaged one counts as empty.
const adviceFile = "advice.json"

type storedAdvice struct {
	After        string        `json:"after"` // a digest of the text on which it was given
	Observations []Observation `json:"observations"`
}

// AdviceOn returns what the model has said of an edit, or nil if it has not been asked since the text last changed.
func AdviceOn(cfg *config.Config, e pin.Edit) *Advice {
	data, _ := os.ReadFile(cfg.Local(adviceFile))
	stored, ok := parseAdvice(data)[e.Key]
	if !ok || stored.After != blocks.Digest(e.After) {
		return nil
	}
	return &Advice{Unverified: true, Observations: stored.Observations}
}

// AskAdvice asks the model about one edit of the given pages, and stores the answer for AdviceOn.
func AskAdvice(ctx context.Context, cfg *config.Config, pages *site.Pages, e pin.Edit) error {
	_, err := advise(ctx, cfg, pages.Site, []subject{subjectOf(e)}, status.Reach(pages.Graph, pin.Decision{Edit: e, Keys: []string{e.Key}}), UsualConfidence)
	return err
}

func parseAdvice(data []byte) map[string]storedAdvice {
	var all map[string]storedAdvice
	if json.Unmarshal(data, &all) != nil || all == nil {
		return map[string]storedAdvice{}
	}
	return all
}

// store files the observations under each edit that the model has seen. Of several edits, one gets
// those on its own page and on what rests on it.
func (r *adviceRequest) store(cfg *config.Config, subjects []subject, observations []Observation) error {
	if err := cfg.MakeLocal(); err != nil {
		return err
	}
	read := map[string]bool{}
	for _, e := range r.Edits {
		read[e.Key] = true
	}
	restsOn := map[string][]string{}
	for _, o := range observations {
		restsOn[o.Key] = status.EditsThatTouch(r.site.Graph, r.shown[o.Key])
	}
	_, err := atomicfile.Update(cfg.Local(adviceFile), 0o600, func(old []byte) ([]byte, error) {
		all := parseAdvice(old)
		for _, s := range subjects {
			if !read[s.Key] || s.Role == "added" {
				continue
			}
			all[s.Key] = storedAdvice{blocks.Digest(s.After), slices.DeleteFunc(slices.Clone(observations), func(o Observation) bool {
				return len(subjects) > 1 && o.Page != s.Page && !slices.Contains(restsOn[o.Key], s.Key)
			})}
		}
		return json.Marshal(all)
	})
	return err
}
