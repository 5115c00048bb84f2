package model

import (
	"context"
	"errors"
	"time"
)

const (
	// askDeadline outlasts the timeout of one request of claude's, so that it can name the cause itself.
	askDeadline = 6 * time.Minute
	// trialDeadline is ample for the trial.
	trialDeadline = time.Minute
)

// trial is the smallest request. It holds nobody's words.
var trial = Request{
	System: "You are being tested for whether you can be reached.", Prompt: "Give an empty object.",
	Schema: `{"type":"object","properties":{}}`,
}

// Try makes one real call, which is the only test that a login or a server can be trusted with.
// It returns the *Pause that any request would meet, or nil.
func Try(ctx context.Context, m Model) error {
	err := m.Ask(ctx, trial, new(struct{}))
	if errors.As(err, new(*Pause)) {
		return err
	}
	return ctx.Err() // Even a poor answer shows that the model can be reached.
}

// errHung means that there was no answer by the deadline.
var errHung = errors.New("the model did not finish in time")

// An asker is Ask with a deadline, after which it returns errHung.
type asker func(ctx context.Context, deadline time.Duration, req Request, answer any) error

// blameHang asks, and finds out whose fault a hang is. If it paused the bot, one request that is
// too hard would hold up all others for good. If it counted against the request, a model that
// has stopped would use up every question. So the trial decides.
func blameHang(ctx context.Context, ask asker, deadline time.Duration, req Request, answer any) error {
	err := ask(ctx, deadline, req, answer)
	if !errors.Is(err, errHung) {
		return err
	}
	switch trialErr := ask(ctx, min(deadline, trialDeadline), trial, new(struct{})); {
	case errors.Is(trialErr, errHung):
		return passing(time.Now().Add(outageWait), "the model answers no request in time; if it runs on a server of yours, restart that")
	case errors.As(trialErr, new(*Pause)):
		return trialErr
	}
	return err
}
