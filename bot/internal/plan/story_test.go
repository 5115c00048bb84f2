package plan

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/cwlin4916/collaborative-generation/bot/internal/journal"
	"github.com/cwlin4916/collaborative-generation/bot/threads"
	"github.com/cwlin4916/collaborative-generation/internal/config"
)

var cast = map[string]threads.Person{
	"author": {ID: 1, Login: "author", Maintainer: true},
	"bea":    {ID: 5, Login: "bea", CoAuthor: true},
	"gone":   {ID: 6, Login: "gone", CoAuthor: true, Former: true},
	"ann":    {ID: 2, Login: "ann"},
	"bob":    {ID: 3, Login: "bob"},
	"app":    {ID: 4, Login: "app[bot]", Bot: true},
	"ghost":  {ID: 10137, Login: "ghost"},
}

// A story is one thread, which the journal observes after every event.
type story struct {
	World
	t                    *testing.T
	thread               threads.Thread
	written              int64
	forgotten, described bool
}

func newStory(t *testing.T, mode config.Mode) *story {
	s := &story{t: t, thread: threads.Thread{Number: 1, Block: threads.Block{Key: "ws/a", Label: "ws/a"}, Labels: []string{"ws/a"}}}
	s.Now, s.Journal = time.Date(2026, 11, 2, 9, 0, 0, 0, time.UTC), journal.New()
	s.Settings = config.Bot{Mode: mode, Since: s.Now}
	s.Settings.ReplyAfter.Duration, s.Settings.CloseAfter.Duration = 20*time.Minute, 14*24*time.Hour
	s.Summary = func(threads.Person) (allowed, exists bool) { return !s.forgotten, s.described }
	return s
}

func (s *story) write(c threads.Comment) {
	s.written++
	c.ID, c.Created, c.Updated, s.thread.Updated = id(s.written), s.Now, s.Now, s.Now
	s.thread.Comments = append(s.thread.Comments, c)
}

func id(n int64) int64 {
	if n == 1 {
		return threads.Opening
	}
	return n
}

func (s *story) own(m threads.Marker) {
	e := s.Journal.Threads[1]
	if m.Answers() {
		m.Heard = s.heard(m.To)
		e.Heard = e.Heard.And(m.Heard)
	} else if m.To != 0 {
		e.Done = append(e.Done, m.To)
	}
	s.write(threads.Comment{Author: cast["author"], Marker: m})
}

// heard returns the comments up to one that wait.
func (s *story) heard(to int64) threads.Heard {
	waiting := Read(&s.thread, s.Journal.Threads[1]).Waiting
	return threads.Heard("").With(slices.DeleteFunc(waiting, func(c *threads.Comment) bool { return c.ID > to })...)
}

func (s *story) setClosed(closed bool) {
	t := &s.thread
	t.ClosedBy = threads.Person{}
	t.Closed, t.Reopened, t.ClosedAt, t.Updated = closed, !closed, time.Time{}, s.Now
	if closed {
		t.ClosedAt = s.Now
	}
}

// tell makes one event happen: a name is a comment by that person, a length of time
// passes, "cg ..." is something that the bot did, and the rest are as they say.
func (s *story) tell(event string) {
	t, e := &s.thread, s.Journal.Threads[1]
	words := strings.Fields(event)
	var to int64
	if n, err := strconv.ParseInt(words[len(words)-1], 10, 64); err == nil {
		to, event = id(n), strings.Join(words[:len(words)-1], " ")
	}
	switch event {
	case "no label":
		t.Labels, e.Label = nil, ""
	case "label removed", "unflag":
		t.Labels = t.Labels[:len(t.Labels)-1]
	case "flag":
		t.Labels = append(t.Labels, threads.NeedsMaintainer)
	case "no block":
		t.Block = threads.Block{}
	case "before since":
		s.Settings.Since = s.Now.Add(time.Second)
	case "locked":
		t.Locked = true
	case "incomplete":
		t.Incomplete = true
	case "close", "reopen":
		s.setClosed(event == "close")
	case "author closes", "bea closes":
		s.setClosed(true)
		t.ClosedBy = cast[words[0]]
	case "edit":
		c := Comment(t, to)
		s.Now = s.Now.Add(time.Second)
		c.Body, c.Updated, c.Reworded = c.Body+" edited", s.Now, s.Now
	case "mirror lost":
		for i := range t.Comments {
			c := &t.Comments[i]
			c.Reworded, c.EditedUnseen = time.Time{}, c.Reworded
		}
	case "reviewed":
		e.Reviewed = Basis(t)
	case "declined":
		e.Declined = Basis(t)
	case "old reply":
		s.write(threads.Comment{Author: cast["author"], Marker: threads.Marker{Type: threads.Reply, To: to}})
	case "delete":
		t.Comments = slices.DeleteFunc(t.Comments, func(c threads.Comment) bool { return c.ID == to })
	case "journal lost":
		s.Journal, s.described = journal.New(), false
	case "forgotten":
		s.forgotten = true
	case "summarised":
		e.Summarised, s.described = true, true
	case "no reply":
		e.Heard = e.Heard.And(s.heard(to))
	case "old no reply":
		e.Done = append(e.Done, to)
	case "drafted":
		e.Replies = append(e.Replies, journal.Draft{To: to, Basis: Basis(t)})
	case "noted":
		e.Note = &journal.Draft{To: to, Basis: Basis(t)}
	case "fails":
		e.Failures = map[int64]int{to: e.Failures[to] + 1}
		if e.Failures[to] == MostFailures {
			e.Flag(t, to)
		}
	case "cg reply":
		s.own(threads.Marker{Type: threads.Reply, To: to})
	case "cg flags":
		e.Flag(t, to)
		t.Labels, e.Raised, e.OwnsFlag = append(t.Labels, threads.NeedsMaintainer), e.Flagged, true
		s.own(threads.Marker{Type: threads.Reply, To: to, Flagged: true})
	case "cg refused", "cg held", "cg published", "cg answered", "cg erratum":
		s.own(threads.Marker{Type: threads.Notice, Event: threads.Event(words[1]), To: to})
	case "cg closes", "cg closes after ann":
		e.Closing = journal.Closing{Through: t.Last().ID, Quiet: true}
		if len(words) > 2 {
			s.write(threads.Comment{Author: cast["ann"]})
		}
		s.setClosed(true)
		t.ClosedBy = cast["author"]
	case "cg quiet":
		s.own(threads.Marker{Type: threads.Notice, Event: threads.Quiet, Closed: e.Closing.Through})
		e.Closing = journal.Closing{}
	default:
		var wait config.Duration
		if person, ok := cast[words[0]]; ok {
			command, remark := strings.CutSuffix(strings.Join(words[1:], ""), "asks")
			s.write(threads.Comment{Author: person, Command: command, Remark: remark})
		} else if err := wait.UnmarshalText([]byte(event)); err != nil {
			s.t.Fatalf("there is no event %q", event)
		}
		s.Now = s.Now.Add(wait.Duration)
	}
	s.Journal.Observe(t)
}

func (s *story) plan() string {
	var actions []string
	for _, a := range s.All([]*threads.Thread{&s.thread}) {
		object := ""
		if a.Kind == Summarise {
			object = a.Reader.Login
		} else if a.To != 0 {
			object = fmt.Sprint(max(a.To, 1))
		}
		actions = append(actions, strings.TrimSpace(string(a.Kind)+" "+object))
		if a.Reason == "" {
			s.t.Errorf("%s has no reason", a.Kind)
		}
	}
	return strings.Join(actions, ", ")
}
