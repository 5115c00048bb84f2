package main

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/cwlin4916/collaborative-generation/bot"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/phrase"
	"github.com/cwlin4916/collaborative-generation/internal/status"
	"github.com/cwlin4916/collaborative-generation/notes"
)

// With these, the status fits one screen.
const (
	screenThreads = 7
	screenNotes   = 3
	screenDiff    = 160 // characters
)

func statusCommand(a *app) *cobra.Command {
	var all, asJSON bool
	cmd := &cobra.Command{
		Use:     "status",
		Short:   "Show what waits for you, offline",
		Long:    "Show the threads that wait, the stale notes, whether a deploy is due, and how the last poll went.\nThreads are as the last poll or pull left them.",
		Example: "  cg status\n  cg bot pull && cg status --all",
		Args:    cobra.NoArgs,
		RunE: a.configured(func(cmd *cobra.Command, cfg *config.Config, _ []string) error {
			s, err := status.Read(cmd.Context(), cfg)
			if err != nil {
				return err
			}
			a.report(s.Warnings)
			if asJSON {
				return a.printJSON(s)
			}
			if err := a.printWaiting(s, all); err != nil {
				return err
			}
			if err := a.printStale(s.Stale, all); err != nil {
				return err
			}
			if err := a.printChecks(s.Checks, all); err != nil {
				return err
			}
			if len(s.DeployDue) > 0 {
				a.printf("A deploy is due: %s. Run `cg site deploy`.", strings.Join(s.DeployDue, "; "))
			}
			a.printPolling(s)
			return nil
		}),
	}
	cmd.Flags().BoolVar(&all, "all", false, "list everything, also if it takes more than one screen")
	cmd.Flags().BoolVar(&asJSON, "json", false, "print everything as JSON")
	return cmd
}

// screenful prints a table of the first rows, and says how many it left out.
func screenful[T any](a *app, rows []T, most int, all bool, format func(T) string) error {
	if all || len(rows) == most+1 {
		most = len(rows)
	}
	err := a.table(func(t *app) {
		for _, row := range rows[:min(most, len(rows))] {
			t.printf("  %s", format(row))
		}
	})
	if len(rows) > most {
		a.printf("  and %d more, which `cg status --all` lists", len(rows)-most)
	}
	return err
}

func (a *app) printWaiting(s *status.Status, all bool) error {
	switch {
	case s.Threads == 0 && s.Polls.LastSuccess.IsZero():
		a.printf("No threads on this machine. `cg bot pull` fetches them.")
		return nil
	case len(s.Waiting) == 0:
		a.printf("No thread waits for you (%s, %d open).", diag.Count(s.Threads, "thread"), s.Open)
		return nil
	}
	counts, drafted := map[bot.Wait]int{}, false
	for _, t := range s.Waiting {
		counts[t.Waits]++
		drafted = drafted || t.Drafted
	}
	var parts []string
	for _, wait := range []bot.Wait{bot.HeldNote, bot.Flagged, bot.Unanswered} {
		if counts[wait] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[wait], wait))
		}
	}
	a.printf("Threads that wait: %s", strings.Join(parts, ", "))
	err := screenful(a, s.Waiting, screenThreads, all, func(t status.WaitingThread) string {
		state := string(t.Waits)
		if t.Waits == bot.HeldNote {
			state += " note"
		} else if t.Drafted {
			state += ", draft"
		}
		return fmt.Sprintf("#%d\t%s\t%s\t%s\t%s\t%s", t.Issue, state, phrase.Span(time.Since(t.Since)),
			phrase.Line(speakers(t), 30), phrase.Line(cmp.Or(t.Key, "no block"), 50), phrase.Line(lastWords(t), 60))
	})
	a.printf("  `cg desk` shows them. Or read local/threads/N.md, and answer on GitHub or with `cg note publish N`.")
	if drafted {
		a.printf("  `cg bot drafts` shows what the bot has written, and `cg bot send N` sends it.")
	}
	a.printf("")
	return err
}

// speakers names those whose comments wait, and at the end who spoke last.
func speakers(t status.WaitingThread) string {
	var names []string
	for _, c := range t.Comments {
		if c.By != t.Last.By && !slices.Contains(names, c.By) {
			names = append(names, c.By)
		}
	}
	if len(names) > 1 {
		names = []string{fmt.Sprintf("%s +%d", names[0], len(names)-1)}
	}
	return strings.Join(append(names, t.Last.By), ", ")
}

// lastWords leaves out what the speaker quotes. The subject stands in for an opening with no text.
func lastWords(t status.WaitingThread) string {
	return cmp.Or(notes.Plain(notes.Gist(t.Last.Text)), t.Subject)
}

func (a *app) printStale(stale []status.StaleNote, all bool) error {
	if len(stale) == 0 {
		return nil
	}
	a.printf("Stale notes: %d", len(stale))
	width := screenDiff
	if all {
		width = wholeDiff
	}
	err := screenful(a, stale, screenNotes, all, func(n status.StaleNote) string {
		return fmt.Sprintf("%s\t%s\t%s\t%s%s", listedName(notes.Note{ID: n.ID, Issue: n.Issue}), n.State, phrase.Line(n.Key, 50), phrase.Line(n.Why, 100), below(n.Diff, width))
	})
	a.printf("  `cg note confirm N` keeps a note for today's text, and `cg note rm N` removes it.\n")
	return err
}

func (a *app) printPolling(s *status.Status) {
	const overdue = time.Hour
	when := func(t time.Time) string {
		return fmt.Sprintf("%s ago (%s)", phrase.Span(time.Since(t)), t.Local().Format("2006-01-02 15:04"))
	}
	switch p := s.Polls; {
	case p.Last.IsZero():
		a.printf("No poll has run here yet. `cg bot poll` runs one, and `cg bot install` one every few minutes.")
	case p.Failure != "" && p.LastSuccess.IsZero():
		a.printf("The last poll failed %s, as has every one so far: %s", when(p.Last), p.Failure)
	case p.Failure != "":
		a.printf("The last poll failed %s: %s\nThe last success was %s.", when(p.Last), p.Failure, when(p.LastSuccess))
	case time.Since(p.Last) > overdue:
		a.printf("The last poll succeeded %s. If this machine was awake since, run `cg doctor`.", when(p.Last))
	default:
		a.printf("The last poll succeeded %s. The mode is %s.", when(p.Last), s.Mode)
	}
	if p := s.Pause; p != nil && p.Until.After(time.Now()) {
		a.printf("The bot is paused until %s: %s", p.Until.Local().Format("2006-01-02 15:04"), p.Reason)
	} else if p != nil {
		a.printf("The bot is paused until the next poll: %s", p.Reason)
	}
}
