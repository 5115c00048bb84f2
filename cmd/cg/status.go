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
		Long:    "Show the threads that wait or are to settle, the edits to judge, whether a deploy is due, and how the last poll went.\nThreads are as the last poll or pull left them.",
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
			for _, printPart := range []func(*status.Status, bool) error{a.printWaiting, a.printToSettle, a.printEdits, a.printStale} {
				if err := printPart(s, all); err != nil {
					return err
				}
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
	counts := map[bot.Wait]int{}
	drafted := false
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
			phrase.Line(speakers(t), 30), threadBlock(t), phrase.Line(lastWords(t), 60))
	})
	a.printf("  `cg desk` shows them. Or read local/threads/N.md, and answer on GitHub or with `cg note publish N`.")
	if drafted {
		a.printf("  `cg bot drafts` shows what the bot has written, and `cg bot send N` sends it.")
	}
	a.printf("")
	return err
}

func threadBlock(t status.WaitingThread) string {
	return phrase.Line(cmp.Or(notes.Plain(t.Name), "no block"), 50)
}

// printToSettle gives a row to the threads that do not wait, since the others have one above.
func (a *app) printToSettle(s *status.Status, all bool) error {
	if len(s.ToSettle) == 0 {
		return nil
	}
	var waiting []string
	var answered []status.WaitingThread
	for _, t := range s.ToSettle {
		if t.Waits == "" {
			answered = append(answered, t)
		} else {
			waiting = append(waiting, fmt.Sprint("#", t.Issue))
		}
	}
	if waiting == nil {
		a.printf("To settle: %d", len(s.ToSettle))
	} else {
		a.printf("To settle: %d, with %s above", len(s.ToSettle), phrase.Few(waiting))
	}
	err := screenful(a, answered, screenNotes, all, func(t status.WaitingThread) string {
		state := "answered"
		if t.Erratum {
			state = "erratum"
		}
		return fmt.Sprintf("#%d\t%s\t%s\t%s\t%s\t%s", t.Issue, state, phrase.Span(time.Since(t.Since)), phrase.Line(t.Author, 30), threadBlock(t), phrase.Line(t.Subject, 60))
	})
	if slices.ContainsFunc(s.ToSettle, func(t status.WaitingThread) bool { return !t.Erratum }) {
		a.printf("  A claimed error stays here until an author closes it. `cg note publish N --erratum` admits it.")
	}
	if slices.ContainsFunc(s.ToSettle, func(t status.WaitingThread) bool { return t.Erratum }) {
		a.printf("  Once you have published the correction of an erratum, run `cg note fixed N`.")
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

func diffWidth(all bool) int {
	if all {
		return wholeDiff
	}
	return screenDiff
}

func (a *app) printEdits(s *status.Status, all bool) error {
	if len(s.Edits) == 0 {
		return nil
	}
	a.printf("Edits to judge: %d", len(s.Edits))
	err := screenful(a, s.Edits, screenNotes, all, func(e status.Edit) string {
		return fmt.Sprintf("%s\t%s\t%s%s", phrase.Line(notes.Plain(e.Name), 50), e.Key, e.Touches(), below(e.InWords(), diffWidth(all)))
	})
	a.printf("  %s\n", status.HowToJudge)
	return err
}

// printStale lists the notes that no edit above stands for or, if all are asked for, every one.
func (a *app) printStale(s *status.Status, all bool) error {
	stale := s.Unexplained()
	if all {
		stale = s.Stale
	}
	if len(stale) == 0 {
		return nil
	}
	a.printf("Stale notes: %d", len(stale))
	err := screenful(a, stale, screenNotes, all, func(n status.StaleNote) string {
		name := listedName(notes.Note{ID: n.ID, Issue: n.Issue})
		question := ""
		if n.Erratum {
			question = fmt.Sprintf("Did that fix this erratum? If so, run `cg note fixed %s`.", strings.TrimPrefix(name, "#"))
		}
		return fmt.Sprintf("%s\t%s\t%s\t%s%s", name, n.State, phrase.Line(notes.Plain(cmp.Or(n.Title, n.Key)), 50),
			phrase.Line(notes.Plain(n.Why), 100), below(question, wholeDiff))
	})
	a.printf("  %s\n", status.HowToKeep)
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
		a.printf("The last poll failed %s, as has every one so far: %s", when(p.Last), s.PollFailure())
	case p.Failure != "":
		a.printf("The last poll failed %s: %s\nThe last success was %s.", when(p.Last), s.PollFailure(), when(p.LastSuccess))
	case time.Since(p.Last) > overdue:
		a.printf("The last poll succeeded %s. If this machine was awake since, run `cg doctor`.", when(p.Last))
	default:
		a.printf("The last poll succeeded %s. The mode is %s.", when(p.Last), s.Mode)
	}
	if s.Polls.LeftTo != "" {
		a.printf("Another machine, %s, answers your readers. `cg bot poll --take-over` makes this one do it.", s.Polls.LeftTo)
	}
	if b := s.PagesBuild; b != nil {
		a.printf("%s\n  %s says why.", b.Problem, b.URL)
	}
	if p := s.Pause; p != nil && p.Until.After(time.Now()) {
		a.printf("The bot is paused until %s: %s", p.Until.Local().Format("2006-01-02 15:04"), p.Reason)
	} else if p != nil {
		a.printf("The bot is paused until the next poll: %s", p.Reason)
	}
}
