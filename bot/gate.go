package bot

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/cwlin4916/collaborative-generation/bot/internal/journal"
	"github.com/cwlin4916/collaborative-generation/bot/threads"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/github"
	"github.com/cwlin4916/collaborative-generation/internal/phrase"
	"github.com/cwlin4916/collaborative-generation/site"
)

// Every write to GitHub or the public branch is in this file, and checks the mode itself,
// so that no mistake in the planner can make the bot do more than it was allowed.

func (s *session) may(mode config.Mode, what string) error {
	if s.dryRun {
		return fmt.Errorf("a dry run may not %s", what)
	} else if !s.mode.AtLeast(mode) {
		return fmt.Errorf("the mode %q does not allow the bot to %s", s.mode, what)
	}
	return nil
}

// setLabel adds or removes a block's label, or needs-maintainer.
func (s *session) setLabel(ctx context.Context, t *threads.Thread, label string, on bool) error {
	mode := config.Mirror
	color := "ededed"
	description := t.Block.Key
	if label == threads.NeedsMaintainer {
		mode = config.Live
		color = "d93f0b"
		description = "Waits for the maintainer's own answer"
	}
	err := s.may(mode, "change the label "+label)
	switch {
	case err != nil, t.HasLabel(label) == on:
		return err
	case !on:
		err = s.hub.RemoveLabel(ctx, t.Number, label)
	default:
		if !slices.ContainsFunc(s.mirror.All(), func(other *threads.Thread) bool { return other.HasLabel(label) }) {
			err = s.hub.CreateLabel(ctx, label, color, description)
		}
		// Somebody who may not create labels may still add them.
		if err == nil || github.Refused(err) {
			err = s.hub.AddLabel(ctx, t.Number, label)
		}
	}
	if err == nil {
		s.mirror.Labelled(t, label, on)
	}
	return err
}

// claimWriting names a machine in the label that says which one writes.
func (s *session) claimWriting(ctx context.Context, m machine, labelExists bool) error {
	if err := s.may(config.Live, "claim the writing"); err != nil {
		return err
	}
	if labelExists {
		return s.hub.DescribeLabel(ctx, writerLabel, m.description())
	}
	return s.hub.CreateLabel(ctx, writerLabel, "ededed", m.description())
}

// lateLanding is how long a comment whose request failed may take to show after all.
const lateLanding = 5 * time.Minute

// post comments on a thread, which the caller has just read again.
func (s *session) post(ctx context.Context, t *threads.Thread, m threads.Marker, text string) error {
	return s.postBody(ctx, t, m.Body(s.forGitHub(t, text)))
}

// postBody notes the comment before it sends it, so that a run which is killed counts as one
// that got no answer.
func (s *session) postBody(ctx context.Context, t *threads.Thread, body string) error {
	if err := s.may(config.Live, "comment"); err != nil {
		return err
	}
	e := s.journal.Threads[t.Number]
	if left := e.Posting.At.Add(lateLanding).Sub(s.hub.Now()); left > 0 {
		left = (left + time.Minute - 1).Truncate(time.Minute)
		return diag.TryLater(&waits{reason: fmt.Sprintf("a comment that was sent to #%d may still arrive, so no other is sent for %s", t.Number, phrase.Span(left))})
	}
	e.Posting = journal.Posting{At: s.hub.Now(), After: t.Last().ID, Words: threads.Words(body)}
	if err := s.remember(); err != nil {
		return err
	}
	posted, err := s.hub.Post(ctx, t.Number, body)
	e.Posting.At = s.hub.Now()
	if !github.MayHaveLanded(err) {
		e.Posting = journal.Posting{}
	}
	if err == nil {
		s.mirror.Posted(t, posted)
	}
	return err
}

// setClosed closes or reopens a thread, and reads it again.
func (s *session) setClosed(ctx context.Context, t *threads.Thread, closed bool) error {
	if err := s.may(config.Live, "close or reopen a thread"); err != nil {
		return err
	}
	// GitHub will not show why it was closed or, once it is reopened, that it ever was.
	if err := s.remember(); err != nil {
		return err
	}
	setState := s.hub.Reopen
	if closed {
		setState = s.hub.Close
	}
	if err := setState(ctx, t.Number); err != nil {
		return err
	}
	_, _, err := s.reread(ctx, t.Number)
	return err
}

// push amends the public branch. A refresh has its own setting, which the mode only defaults.
func (s *session) push(ctx context.Context, add []site.NewNote, refresh bool) (*site.Outcome, error) {
	if len(add) > 0 && !s.dryRun {
		if err := s.may(config.Publish, "publish a note"); err != nil {
			return nil, err
		}
	}
	amendment := site.Amendment{Add: add, DryRun: s.dryRun}
	if refresh && s.cfg.Bot.Refresh {
		amendment.Refresh = s.site
	}
	outcome, err := s.amend(ctx, s.cfg, amendment)
	if err == nil {
		s.report.Warnings = append(s.report.Warnings, outcome.Warnings...)
	}
	return outcome, err
}

// requestBuild is allowed in every mode, since it publishes only what is on the public branch already.
func (s *session) requestBuild(ctx context.Context, repo string) error {
	if err := s.may(config.Mirror, "ask for a build of Pages"); err != nil {
		return err
	}
	return s.hub.RequestBuild(ctx, repo)
}

// pushFixed takes an erratum off its block.
func (s *session) pushFixed(ctx context.Context, id string) error {
	if err := s.may(config.Publish, "mark an erratum as fixed"); err != nil {
		return err
	}
	warnings, err := s.markFixed(ctx, s.cfg, id)
	s.report.Warnings = append(s.report.Warnings, warnings...)
	return err
}
