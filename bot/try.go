package bot

import (
	"context"
	"errors"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/bot/internal/compose"
	"github.com/cwlin4916/collaborative-generation/bot/readers"
	"github.com/cwlin4916/collaborative-generation/bot/threads"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/site"
)

// A Question is a comment that exists only on this machine.
type Question struct {
	Key    string // the key or name of a block of the working pages
	Text   string
	Reader string // the login whose summary the model gets, or ""

	PromptOnly bool // call no model
}

// A Trial is what came of a Question.
type Trial struct {
	Key             string `json:"key"`
	Reply           string `json:"reply"` // "" if the model found none needed
	NeedsMaintainer bool   `json:"needs_maintainer"`

	System string `json:"system,omitempty"` // set only with PromptOnly, like the next two
	Prompt string `json:"prompt,omitempty"`
	Parts  []Part `json:"parts,omitempty"`

	Warnings diag.List `json:"warnings,omitempty"`
}

// A Part is one piece of a prompt.
type Part struct {
	Name  string `json:"name"`           // the name of its tag
	What  string `json:"what,omitempty"` // a key, a page or a file
	Why   string `json:"why"`
	Bytes int    `json:"bytes"`
}

// Try answers a question as a poll would, in any mode. It uses no GitHub, saves no answer,
// and counts against no cap.
func Try(ctx context.Context, cfg *config.Config, q Question) (*Trial, error) {
	if strings.TrimSpace(q.Text) == "" {
		return nil, diag.Usage(errors.New("the question is empty"))
	}
	if q.Reader != "" {
		if _, err := readers.Open(cfg).Need(q.Reader); err != nil {
			return nil, err
		}
	}
	pages, err := site.Working(ctx, cfg)
	if err != nil {
		return nil, err
	}
	b, err := pages.Lookup(q.Key)
	if err != nil {
		// The block may be on a page that was left out for its faults.
		return nil, append(pages.Faults.Only(diag.Error), diag.From(err)...)
	}

	composer := compose.New(cfg, pages)
	if cfg.Site.Git != "" { // A poll searches only what is published.
		published, err := site.LastPublished(ctx, cfg)
		if err != nil {
			return nil, err
		}
		composer.SearchOnly(func(p *blocks.Page) bool {
			return published.Page(p.Path) != nil && published.Page(p.Path).Text == p.Text
		})
	}
	trial := &Trial{Key: b.Key}
	opening := compose.Post{Author: q.Reader, Role: compose.Reader, Body: q.Text}
	req := compose.ReplyRequest{
		Thread: compose.Thread{Title: "[" + b.Key + "]", Author: q.Reader, Key: b.Key, Hash: b.Hash, Quote: threads.QuoteIn(q.Text), Posts: []compose.Post{opening}},
		Warn:   func(format string, args ...any) { trial.Warnings = append(trial.Warnings, diag.Warnf(format, args...)) },
	}
	if q.PromptOnly {
		err = trial.show(composer.ReplyPrompt(ctx, req))
	} else {
		err = trial.answer(composer.Reply(ctx, req))
	}
	if err != nil {
		return nil, err
	}
	return trial, nil
}

func (t *Trial) show(prompt compose.Prompt, err error) error {
	t.System = prompt.System
	t.Prompt = prompt.Prompt
	for _, r := range prompt.Reasons {
		t.Parts = append(t.Parts, Part{r.Part, r.What, r.Why, r.Bytes})
	}
	return err
}

func (t *Trial) answer(result compose.Result, err error) error {
	t.Reply = result.Text
	t.NeedsMaintainer = result.NeedsMaintainer
	return err
}
