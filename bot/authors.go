package bot

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/bot/internal/journal"
	"github.com/cwlin4916/collaborative-generation/bot/internal/plan"
	"github.com/cwlin4916/collaborative-generation/bot/threads"
	"github.com/cwlin4916/collaborative-generation/internal/github"
)

// catchUp completes what a sync shows of the authors' doings, for the desk as for a poll: who
// closed a thread that was to settle, and the answers that they have asked to have published.
func (s *session) catchUp(ctx context.Context) error {
	for _, t := range s.mirror.All() {
		if t.Incomplete {
			continue
		}
		e := s.journal.Threads[t.Number]
		talk := plan.Read(t, e)
		if talk.ToSettle != nil && t.Closed && !e.CloserKnown {
			_, _, err := s.reread(ctx, t.Number)
			if errors.Is(err, github.ErrGone) {
				continue
			} else if err != nil {
				return err
			}
			talk = plan.Read(t, e)
		}
		if !talk.Pending() || plan.AuthorsAnswer(t, talk.Held) == nil || isBusy(t, e, talk) {
			continue
		}
		if err := s.takeAnswer(t, e, talk.Held); err != nil {
			return err
		}
	}
	return nil
}

// isBusy reports whether a thread's one saved note is the held answer already, or is still needed for an earlier command.
func isBusy(t *threads.Thread, e *journal.Thread, talk plan.Talk) bool {
	switch d := e.Note; {
	case d == nil:
		return false
	case d.To == talk.Held.ID:
		return d.By != "" || d.URL != ""
	default:
		return slices.Contains(talk.Commands, plan.Comment(t, d.To))
	}
}

// takeAnswer saves an author's own words as the note of their /publish. No model has a part in it.
func (s *session) takeAnswer(t *threads.Thread, e *journal.Thread, command *threads.Comment) error {
	words := plan.AuthorsAnswer(t, command)
	text := forNote(t, words)
	if words.Command != "" {
		_, text, _ = strings.Cut(text, "\n")
	}
	return s.saveNote(t, e, &journal.Draft{To: command.ID, By: command.Author.Login, Text: strings.TrimSpace(text)})
}
