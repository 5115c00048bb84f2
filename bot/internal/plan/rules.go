package plan

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/cwlin4916/collaborative-generation/bot/internal/journal"
	"github.com/cwlin4916/collaborative-generation/bot/threads"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/phrase"
)

const publish = "/publish"

// TurnedDown is why a /publish is refused whose thread was closed after it.
const TurnedDown = "the thread was closed after it; if you still want a note, write the command again"

// rules are applied in order, each from its mode upward.
var rules = []struct {
	mode  config.Mode
	apply func(*planner)
}{
	{config.Live, (*planner).reopen},
	{config.Live, (*planner).flag},
	{config.Shadow, (*planner).reply},
	{config.Live, (*planner).commands},
	{config.Publish, (*planner).redraft},
	{config.Live, (*planner).close},
}

// planner applies the rules to one thread.
type planner struct {
	World
	Talk
	t       *threads.Thread
	e       *journal.Thread
	actions []Action
}

// do adds an action. c, the comment that it deals with, may be nil.
func (p *planner) do(kind Kind, c *threads.Comment, reason string) {
	a := Action{Kind: kind, Thread: p.t.Number, Reason: reason}
	if c != nil {
		a.To, a.Reader = c.ID, c.Author
	}
	p.actions = append(p.actions, a)
}

// label adds a block's label once: if it is missing after that, a person took it off.
func (p *planner) label() {
	if b := p.t.Block; b.Label != "" && b.Label != p.e.Label {
		p.do(Label, nil, "it is about "+b.Key)
	} else if stray := p.t.StrayLabel(); stray != "" {
		p.do(Label, nil, "its label "+stray+" has passed to another block")
	}
}

func (p *planner) reopen() {
	if !p.t.Closed {
		return
	}
	through := p.e.Closes[len(p.e.Closes)-1]
	quiet := p.e.ClosedForSilence(p.t)
	// An author's parting word on a thread that was closed on purpose reopens nothing.
	since := slices.DeleteFunc(SpokenAfter(p.t, through), func(c *threads.Comment) bool {
		return c.Author.SpeaksForSite() && c.Author.ID != p.t.Author().ID && !quiet
	})
	if len(since) > 0 {
		p.do(Reopen, nil, since[0].Author.Login+" wrote after it was closed")
	}
}

func (p *planner) flag() {
	switch {
	case p.Flag != nil && p.Flag.ID == p.e.Flagged && p.e.Raised != p.e.Flagged:
		p.do(Flag, p.Flag, "it waits for the maintainer")
	case p.Flag == nil && !p.Pending() && p.e.OwnsFlag:
		p.do(Unflag, nil, "an author has answered")
	}
}

// reply answers all that waits at once, when people have had their time since the latest of it.
func (p *planner) reply() {
	last := p.Last()
	if last == nil || p.e.Failures[last.ID] >= MostFailures {
		return
	}
	written := func(a, b *threads.Comment) int { return p.t.Written(a).Compare(p.t.Written(b)) }
	if p.Now.Sub(p.t.Written(slices.MaxFunc(p.Waiting, written))) < p.Settings.ReplyAfter.Duration {
		return
	}
	kind := Reply
	basis := Basis(p.t)
	if !p.Settings.Mode.AtLeast(config.Live) {
		kind = Draft
	}
	if drafted := kind == Draft && p.e.Reply().Fits(last.ID, basis); drafted || p.e.Declined == basis {
		return
	}
	first := slices.MinFunc(p.Waiting, written)
	p.do(kind, last, fmt.Sprintf("%s has waited for %s", first.Author.Login, phrase.Span(p.Now.Sub(p.t.Written(first)))))
	p.actions[len(p.actions)-1].Reader = p.payer()
}

// payer returns whose calls a reply counts against. One who has used theirs up holds nobody else back.
func (p *planner) payer() threads.Person {
	for _, c := range p.Waiting {
		if r := p.Journal.Readers[c.Author.ID]; r == nil || r.Spent(p.Now) < p.Settings.CallsPerReader {
			return c.Author
		}
	}
	return p.Waiting[0].Author
}

func (p *planner) commands() {
	publishing := false
	for _, c := range p.Commands {
		switch refusal := p.refusal(c); {
		case p.e.Note != nil && p.e.Note.To == c.ID && p.e.Note.URL != "":
			p.do(Publish, c, c.Author.Login+" asked for a note, which is now on the page")
			publishing = true
		case refusal != "":
			p.do(Refuse, c, refusal)
		case p.e.Failures[c.ID] >= MostFailures, c.Command != publish && p.summaryKeepsFailing(c.Author):
			p.do(Refuse, c, "it failed several times, so the maintainer has been called")
			p.actions[len(p.actions)-1].GaveUp = true
		case c.Command != publish:
			p.do(SendSummary, c, c.Author.Login+" asked for it")
		case publishing: // It is refused once the first is through.
		case !p.Settings.Mode.AtLeast(config.Publish):
			p.do(Hold, c, c.Author.Login+" asked to have their answer published, which this mode leaves to the maintainer")
			publishing = true
		case p.needsRelease(c):
			p.do(Hold, c, c.Author.Login+" asked for a note, but the thread waits for the maintainer")
			publishing = true
		default:
			p.do(Publish, c, c.Author.Login+" asked for a note")
			publishing = true
		}
	}
}

// needsRelease reports whether the note of a /publish has to wait for the maintainer. A reader's
// does until a claimed error is settled, since it could make public what an author admitted in private.
func (p *planner) needsRelease(c *threads.Comment) bool {
	draftIsFlagged := p.e.Note != nil && p.e.Note.To == c.ID && p.e.Note.Flagged
	return p.Flag != nil || draftIsFlagged || p.ToSettle != nil && !IsAuthorsCommand(p.t, c)
}

func (p *planner) summaryKeepsFailing(reader threads.Person) bool {
	_, exists := p.Summary(reader)
	return !exists && p.gaveUpOn(reader)
}

// refusal returns why a command may not run, in words for its author.
func (p *planner) refusal(c *threads.Comment) string {
	switch {
	case IsAuthorsCommand(p.t, c):
		return cmp.Or(authorsRefusal(p.t, c), p.noteRefusal(c, c.ID))
	case c.Author.ID != p.t.Author().ID:
		return "only the person who opened a thread can give commands in it"
	case c.Edited():
		return "the comment was edited, and any collaborator can edit one; write the command in a new comment"
	case c.Command != publish:
		if allowed, _ := p.Summary(c.Author); !allowed {
			return "no summary is kept of you"
		}
	case !p.Settings.Mode.AtLeast(config.Publish):
		return "readers' notes are not turned on for this site"
	default:
		return p.noteRefusal(c, c.ID-1)
	}
	return ""
}

// noteRefusal returns why a /publish can make no note of the comments up to one.
func (p *planner) noteRefusal(c *threads.Comment, through int64) string {
	switch {
	case p.t.Block.Key == "":
		return "a note needs a block, and this thread names none on the site; write the block's key or address in a comment, then ask again"
	case p.Pending() && p.Held.ID < c.ID:
		return "a note from this thread is already waiting for the maintainer"
	case p.published != nil && !slices.ContainsFunc(SpokenAfter(p.t, p.published.Marker.To), func(s *threads.Comment) bool { return s.ID <= through }):
		return "this thread has its note already"
	case reaches(p.settled, c.ID):
		return TurnedDown
	}
	return ""
}

func (p *planner) redraft() {
	c := p.Held
	if !p.Pending() || IsAuthorsCommand(p.t, c) {
		return
	}
	if (p.e.Note == nil || p.e.Note.To != c.ID) && p.e.Failures[c.ID] < MostFailures {
		p.do(Redraft, c, "the text of its held note was lost")
	}
}

func (p *planner) close() {
	if p.t.Closed {
		if c := p.e.Closing; c.Quiet && p.t.Last().ID <= c.Through {
			p.do(SayClosed, nil, "it was closed without a word")
		}
		return
	}
	if p.Waiting != nil || p.Commands != nil || p.ToSettle != nil || p.Pending() {
		return
	}
	if p.concluded() {
		p.do(Conclude, nil, "it has its note, and nothing waits")
		return
	}
	since, closable := p.quietSince()
	quiet := p.Now.Sub(since)
	if quiet < p.Settings.CloseAfter.Duration {
		return
	}
	reason := "it has been quiet for " + phrase.Span(quiet)
	if p.e.Reviewed != Basis(p.t) {
		p.actions = append(p.actions, Action{Kind: Review, Thread: p.t.Number, To: p.t.Last().ID, Reader: p.t.Author(), Reason: reason})
	}
	// A thread that cannot be closed is reviewed all the same, since it may hide a promise.
	if closable {
		p.do(Close, nil, reason)
	}
}

// concluded reports whether a reader's note left its thread open only for comments that then
// needed no answer.
func (p *planner) concluded() bool {
	notice := p.published
	if notice == nil || notice.ID != p.t.Last().ID || reaches(p.settled, notice.Marker.To) {
		return false
	}
	return !p.t.Reopened && SpokenAfter(p.t, notice.Marker.To) == nil
}

// quietSince returns when the thread last stirred, or false if it is open because a person reopened it.
func (p *planner) quietSince() (time.Time, bool) {
	var last time.Time
	for i := range p.t.Comments {
		if c := &p.t.Comments[i]; !c.Author.Bot && p.t.Written(c).After(last) {
			last = p.t.Written(c)
		}
	}
	if !p.t.Reopened && p.settled == 0 {
		return last, true
	}
	if p.t.Updated.After(last) {
		last = p.t.Updated
	}
	return last, p.settled != 0 && SpokenAfter(p.t, p.settled) != nil
}
