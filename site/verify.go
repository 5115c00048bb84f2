package site

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site/internal/checks"
	"github.com/cwlin4916/collaborative-generation/site/internal/notestore"
)

// A BlockCheck is a check that a block asks for, and how it stands.
type BlockCheck struct {
	Key    string        `json:"key"`
	Check  string        `json:"check"`
	State  notes.Verdict `json:"state"`
	Why    string        `json:"why"`
	Page   string        `json:"page"` // relative to site.root
	Line   int           `json:"line"`
	Ran    bool          `json:"ran,omitempty"`    // just now
	Output string        `json:"output,omitempty"` // of a run that has just failed; it is stored nowhere

	block  *blocks.Block
	result notes.Result
}

// BlockName returns the name of the checked block, or its key if that is gone.
func (c BlockCheck) BlockName() string {
	if c.block == nil {
		return c.Key
	}
	return c.block.Name
}

// Checks lists the checks that the pages ask for, in their order. It runs none.
func Checks(cfg *config.Config, pages *Pages) ([]BlockCheck, error) {
	list := []BlockCheck{}
	if !slices.ContainsFunc(pages.Pages(), (*blocks.Page).HasChecks) {
		return list, nil
	}
	w, err := notestore.Load(cfg)
	if err != nil {
		return nil, err
	}
	results := map[[2]string]notes.Result{}
	for _, r := range w.PlacedResults(pages.Site) {
		if r.Stale != pin.Orphaned {
			results[[2]string{r.Key, r.Check}] = r
		}
	}
	for _, p := range pages.Pages() {
		if !p.HasChecks() {
			continue
		}
		for _, b := range p.Blocks {
			if b.SameAs != "" {
				continue
			}
			for _, name := range pages.Checks(b) {
				c := BlockCheck{Key: b.Key, Check: name, Page: b.Page, Line: b.Line, block: b, result: results[[2]string{b.Key, name}]}
				c.describe(cfg)
				list = append(list, c)
			}
		}
	}
	return list, nil
}

// UnsoundChecks lists those of Checks that are stale or have failed.
func UnsoundChecks(cfg *config.Config, pages *Pages) ([]BlockCheck, error) {
	list, err := Checks(cfg, pages)
	return slices.DeleteFunc(list, func(c BlockCheck) bool { return c.State == notes.Proven || c.State == notes.Pending }), err
}

func (c *BlockCheck) describe(cfg *config.Config) {
	switch _, exists := cfg.Checks[c.Check]; {
	case !exists:
		c.State = notes.Pending
		c.Why = "cg.toml has no [checks." + c.Check + "]"
	case c.result.ID == "":
		c.State = notes.Pending
		c.Why = "it has never run"
	default:
		c.State = c.result.State
		c.Why = c.result.Why()
	}
}

// VerifyOptions adjusts Verify.
type VerifyOptions struct {
	Confirm  []string              // the keys of blocks whose checks still fit, though the text has changed
	Progress func(done, total int) // of the checks that are due; may be nil
}

// Verify runs the checks of the working pages that are not proven, stores their results in
// gh-pages/, and lists all. Nothing else runs a check.
func Verify(ctx context.Context, cfg *config.Config, opts VerifyOptions) ([]BlockCheck, error) {
	pages, err := sound(Working(ctx, cfg))
	if err != nil {
		return nil, err
	}
	list, err := Checks(cfg, pages)
	if err != nil {
		return nil, err
	}
	confirmed, err := checkedBlocks(pages, opts.Confirm)
	if err != nil {
		return nil, err
	}
	var due []*BlockCheck
	for i, c := range list {
		if _, exists := cfg.Checks[c.Check]; !exists || c.State == notes.Proven && !slices.Contains(confirmed, c.block) {
			continue
		}
		if page := cmp.Or(pages.WaitsFor(c.block), pages.Judge(c.result.Pin).WaitsFor); page != "" {
			list[i].Why = "it was not run, since " + page + " cannot be read now"
			continue
		}
		due = append(due, &list[i])
	}
	var results []notes.Result
	for i, c := range due {
		if opts.Progress != nil {
			opts.Progress(i, len(due))
		}
		c.run(ctx, cfg, pages, slices.Contains(confirmed, c.block))
		if ctx.Err() != nil {
			break
		}
		results = append(results, c.result)
	}
	// The site is not locked while checks run, and an interruption keeps the results so far.
	if err := storeResults(context.WithoutCancel(ctx), cfg, pages, results); err != nil {
		return nil, err
	}
	return list, ctx.Err()
}

func checkedBlocks(pages *Pages, keys []string) (list []*blocks.Block, err error) {
	for _, key := range keys {
		b, err := pages.Lookup(key)
		if err != nil {
			return nil, err
		}
		if len(pages.Checks(b)) == 0 {
			return nil, diag.Errorf("no block %s asks for a check", key).Fixf("`cg site verify` lists the keys of those that do")
		}
		list = append(list, b)
	}
	return list, nil
}

func (c *BlockCheck) run(ctx context.Context, cfg *config.Config, pages *Pages, confirmed bool) {
	check := cfg.Checks[c.Check]
	files, failure := checks.Digest(check)
	output := ""
	if failure == nil {
		output, failure = checks.Run(ctx, cfg, check, c.Key, pages.TextOf(c.block))
	}
	c.result.Record(pages.Site, c.block, notes.Run{Check: c.Check, By: check.By, Files: files, Time: time.Now(), Passed: failure == nil, Confirmed: confirmed})
	c.describe(cfg)
	c.Ran = true
	if failure != nil {
		c.Why = failure.Error()
		c.Output = output
	}
}

func storeResults(ctx context.Context, cfg *config.Config, pages *Pages, results []notes.Result) error {
	if len(results) == 0 {
		return nil
	}
	return changeSet(ctx, cfg, func(set notestore.Set) (notestore.Set, error) {
		set.Results = notes.MergeResults(nil, results, set.Results)
		set.Results = set.PlacedResults(pages.Site)
		return set, nil
	})
}
