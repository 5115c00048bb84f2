package bot

import (
	"fmt"

	"github.com/cwlin4916/collaborative-generation/bot/internal/plan"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
)

// A Report is what a pull or a poll did.
type Report struct {
	Threads  int       `json:"threads"`           // how many the mirror holds
	Changed  int       `json:"changed"`           // how many changed or went
	Backlog  int       `json:"backlog"`           // threads that later polls will label or close
	LeftTo   string    `json:"left_to,omitempty"` // the other machine that does the writing, if one does
	Steps    []Step    `json:"steps"`
	Warnings diag.List `json:"-"`
}

// A Step is one action of a poll.
type Step struct {
	Action  string  `json:"action"`
	Thread  int     `json:"thread,omitempty"`
	Reader  string  `json:"reader,omitempty"`
	Reason  string  `json:"reason"`
	Outcome Outcome `json:"outcome"`
	Detail  string  `json:"detail,omitempty"` // why it was not done, or what came of it
}

// Outcome is what came of a Step.
type Outcome string

// The outcomes.
const (
	Planned Outcome = "planned" // a dry run found it due
	Done    Outcome = "done"
	Dropped Outcome = "dropped" // it is no longer needed
	Waits   Outcome = "waits"   // a pause or a cap has to end first
	Failed  Outcome = "failed"
)

func step(a plan.Action, r result) Step {
	return Step{Action: string(a.Kind), Thread: a.Thread, Reader: a.Reader.Login, Reason: a.Reason, Outcome: r.outcome, Detail: r.detail}
}

func (s Step) subject() string {
	switch {
	case s.Thread != 0:
		return fmt.Sprintf("%s #%d", s.Action, s.Thread)
	case s.Reader != "":
		return s.Action + " " + s.Reader
	}
	return s.Action
}

func (s Step) String() string {
	text := fmt.Sprintf("%-7s %s: %s", s.Outcome, s.subject(), s.Reason)
	if s.Detail != "" {
		text += " (" + s.Detail + ")"
	}
	return text
}

// Totals says in one line what the mirror holds.
func (r *Report) Totals() string {
	text := fmt.Sprintf("%s mirrored, %d changed", diag.Count(r.Threads, "thread"), r.Changed)
	if r.Backlog > 0 {
		text += fmt.Sprintf(", %d left for later polls", r.Backlog)
	}
	return text
}

func (r *Report) lines() []string {
	var lines []string
	for _, w := range r.Warnings {
		lines = append(lines, "warning: "+w.Error())
	}
	for _, s := range r.Steps {
		lines = append(lines, s.String())
	}
	if r.Threads > 0 || len(lines) == 0 {
		lines = append(lines, r.Totals())
	}
	return lines
}
