package journal

import (
	"os"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/cwlin4916/collaborative-generation/bot/threads"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

var (
	start      = time.Date(2026, 11, 2, 9, 0, 0, 0, time.UTC)
	maintainer = threads.Person{ID: 1, Login: "ada", Maintainer: true}
	reader     = threads.Person{ID: 2, Login: "ann"}
)

func minute(n int) time.Time { return start.Add(time.Duration(n) * time.Minute) }

// thread has an opening at minute 0, and the comments 1 to n at those minutes.
func thread(n int) *threads.Thread {
	t := &threads.Thread{Number: 1, Comments: []threads.Comment{{ID: threads.Opening, Author: reader, Created: start}}}
	for i := 1; i <= n; i++ {
		t.Comments = append(t.Comments, threads.Comment{ID: int64(i), Author: reader, Created: minute(i)})
	}
	return t
}

func TestAJournalIsReadBackOnlyForItsRepository(t *testing.T) {
	cfg := &config.Config{Dir: t.TempDir(), Comments: config.Comments{Repo: "ada/comments"}}
	cgtest.Must(t, cfg.MakeLocal())
	j := New()
	j.Threads[1] = &Thread{Flagged: 7, Settled: []int64{5}, Replies: []Draft{{To: 7, Text: "A reply.", Time: start}}}
	cgtest.Must(t, j.Save(cfg))
	read, err := Open(cfg)
	cgtest.Must(t, err)
	if diff := cmp.Diff(j, read); diff != "" {
		t.Error(diff)
	}

	cfg.Comments.Repo = "ada/other"
	if other, err := Open(cfg); err != nil || len(other.Threads) > 0 {
		t.Errorf("got %+v, %v", other, err)
	}
	cgtest.Must(t, os.WriteFile(cfg.Local(file), []byte(`{"v":99}`), 0o600))
	if _, err := Open(cfg); err == nil {
		t.Error("a later format was taken for a damaged one")
	}
}

func TestCallsCountForOneDay(t *testing.T) {
	r := New().Reader(reader.ID)
	r.Charge(start, 2)
	r.Charge(start.Add(time.Hour), 1)
	for after, want := range map[time.Duration]int{time.Hour: 3, 24 * time.Hour: 1, 25 * time.Hour: 0} {
		if got := r.Spent(start.Add(after)); got != want {
			t.Errorf("after %v: %d calls, want %d", after, got, want)
		}
	}
}

func TestAClosingSettlesOnlyWhatCameBeforeIt(t *testing.T) {
	closed := thread(3)
	closed.Closed, closed.ClosedAt = true, minute(2)
	j := New()
	j.Observe(closed)
	if got := j.Observe(closed).Closes; !cmp.Equal(got, []int64{2}) {
		t.Errorf("a person's closing settles %v", got)
	}

	// Comment 2 slipped in between cg's last reading and its request.
	j = New()
	j.Observe(thread(1)).Closing = Closing{Through: 1}
	if got := j.Observe(closed).Closes; !cmp.Equal(got, []int64{1}) {
		t.Errorf("cg's own closing settles %v", got)
	}
}

func TestWhoseClosingSettlesAFlag(t *testing.T) {
	for name, c := range map[string]struct {
		by      threads.Person
		closing Closing
		settles bool
	}{
		"a reader's":              {by: reader},
		"the maintainer's":        {by: maintainer, settles: true},
		"a co-author's":           {by: threads.Person{ID: 3, CoAuthor: true}, settles: true},
		"the bot's":               {by: maintainer, closing: Closing{Through: 1}},
		"one made at the desk":    {closing: Closing{Through: 1, ByHand: true}, settles: true},
		"one by nobody knows who": {},
	} {
		j, flagged := New(), thread(1)
		e := j.Observe(flagged)
		e.Flag(flagged, 1)
		e.Closing = c.closing
		flagged.Closed, flagged.ClosedAt = true, minute(2)
		j.Observe(flagged) // A list does not say who closed it.
		flagged.ClosedBy = c.by
		if j.Observe(flagged).Unsettled() == c.settles {
			t.Errorf("%s: settles is %t", name, !c.settles)
		}
	}
}

func TestACommentOfUnknownFateIsKnownByItsWords(t *testing.T) {
	j, asked := New(), thread(1)
	e := j.Observe(asked)
	e.Posting = Posting{At: minute(2), After: 1, Words: threads.Words("The reply.")}
	for _, c := range []threads.Comment{{ID: 2, Author: reader, Body: "The reply."}, {ID: 3, Author: maintainer, Body: "Another."}} {
		asked.Comments = append(asked.Comments, c)
		if j.Observe(asked).Posting.At.IsZero() {
			t.Fatalf("comment %d was taken for it", c.ID)
		}
	}
	asked.Comments = append(asked.Comments, threads.Comment{ID: 4, Author: maintainer, Body: "The reply."})
	if !j.Observe(asked).Posting.At.IsZero() {
		t.Error("it still waits for the comment")
	}
}
