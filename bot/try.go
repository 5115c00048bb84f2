package bot

import (
	"context"
	"errors"
	"strings"

	"github.com/cwlin4916/collaborative-generation/bot/internal/compose"
	"github.com/cwlin4916/collaborative-generation/bot/readers"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/site"
)

// A Question is a comment that exists only on this machine.
type Question struct {
	Key    string // of a block of the working pages
	Text   string
	Reader string // whose summary the model gets; may be ""

	PromptOnly bool // call no model
}

// A Trial is what came of a Question.
type Trial struct {
	Key             string `json:"key"`
	Reply           string `json:"reply"` // "" if the model found none needed
	NeedsMaintainer bool   `json:"needs_maintainer"`

	System string `json:"system,omitempty"` // with PromptOnly
	Prompt string `json:"prompt,omitempty"`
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
	b := pages.Lookup(q.Key)
	if b == nil {
		// The block may be on a page that was left out for its faults.
		return nil, append(pages.Faults.Only(diag.Error), diag.Errorf("no block has the key %q", q.Key).Fixf("see `cg site blocks` for the keys"))
	}

	opening := compose.Post{Author: q.Reader, Role: compose.Reader, Body: q.Text}
	req := compose.ReplyRequest{Thread: compose.Thread{Title: "[" + b.Key + "]", Author: q.Reader, Key: b.Key, Hash: b.Hash, Posts: []compose.Post{opening}}}
	composer := compose.New(cfg, pages)
	if q.PromptOnly {
		prompt, err := composer.ReplyPrompt(req)
		if err != nil {
			return nil, err
		}
		return &Trial{Key: b.Key, System: prompt.System, Prompt: prompt.Input()}, nil
	}
	result, err := composer.Reply(ctx, req)
	if err != nil {
		return nil, err
	}
	return &Trial{Key: b.Key, Reply: result.Text, NeedsMaintainer: result.NeedsMaintainer}, nil
}
