package threads

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"reflect"
	"slices"
	"time"

	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/github"
)

const (
	resyncEvery = 24 * time.Hour  // deletions and transfers show in no list of changes
	overlap     = 5 * time.Minute // a change may reach the lists later than its time says
	mostRereads = 100             // how many threads one Sync reads singly; the rest stay Incomplete
)

// Sync brings the mirror up to date in memory, after checking that the token is the
// maintainer's. If nothing is new it makes three conditional requests. It reads
// everything if full is set, and once a day. The warnings name threads that it could not read.
func (m *Mirror) Sync(ctx context.Context, hub *github.Client, full bool) (warnings diag.List, err error) {
	if err := m.identify(ctx, hub); err != nil {
		return nil, err
	}
	warnings, err = m.findAuthors(ctx, hub)
	if err != nil {
		return nil, err
	}
	s := &scan{Mirror: m, next: m.state, comments: map[int][]Comment{}}
	start := hub.Now()
	s.full = full || start.Sub(m.state.Resynced).Abs() >= resyncEvery
	if err := s.read(ctx, hub); err != nil {
		return nil, err
	}
	if s.full {
		s.next.Resynced = start
	}
	if s.next != m.state || len(m.changed) > 0 {
		s.next.Cursor = start
	}
	m.state = s.next

	rereads := 0
	for _, t := range m.All() {
		if !t.Incomplete || rereads == mostRereads {
			continue
		}
		rereads++
		if _, err := m.Reread(ctx, hub, t.Number); github.Halts(err) {
			return warnings, err
		} else if err != nil && !errors.Is(err, github.ErrGone) {
			warnings = append(warnings, diag.Warnf("#%d could not be read, and waits for the next poll: %v", t.Number, err))
		}
	}
	return warnings, nil
}

func (m *Mirror) identify(ctx context.Context, hub *github.Client) error {
	user, etag, err := hub.User(ctx, m.state.ETags.User)
	if errors.Is(err, github.ErrNotModified) {
		return hub.CheckMaintainer(m.state.Maintainer)
	} else if err != nil {
		return err
	}
	if err := hub.CheckMaintainer(user); err != nil {
		return err
	}
	if user != m.state.Maintainer {
		// Only the maintainer's markers count, so everything has to be read again.
		m.state = state{Maintainer: user, Remarks: true, Pins: true}
	}
	m.state.ETags.User = etag
	return nil
}

// A scan is one reading of the two lists. It reads the comments first: each then has its
// issue in the second list, whose count shows any comment that came between.
type scan struct {
	*Mirror
	next     state
	full     bool
	comments map[int][]Comment // the comments of each issue that has not been read yet
}

func (s *scan) read(ctx context.Context, hub *github.Client) (err error) {
	// Before a full scan, only the ETags are wanted of the latest changes.
	etags := &s.next.ETags
	etags.Comments, err = hub.Comments(ctx, github.LatestFirst, etags.Comments, func(page []github.Comment) bool {
		return !s.full && s.takeComments(page)
	})
	if err != nil && !errors.Is(err, github.ErrNotModified) {
		return err
	}
	etags.Issues, err = hub.Issues(ctx, github.LatestFirst, etags.Issues, func(page []github.Issue) bool {
		return !s.full && s.takeIssues(page)
	})
	if err != nil && !errors.Is(err, github.ErrNotModified) {
		return err
	}
	if s.full {
		return s.readAll(ctx, hub)
	}
	for number, comments := range s.comments {
		// Comments with no thread are those of a pull request.
		if t := s.threads[number]; t != nil {
			s.upsert(t, comments...)
		}
	}
	return nil
}

func (s *scan) readAll(ctx context.Context, hub *github.Client) error {
	_, err := hub.Comments(ctx, github.OldestFirst, "", func(page []github.Comment) bool { s.takeComments(page); return true })
	// GitHub ends this list near 30,000. The counts show which threads lack the rest.
	if err != nil && !github.HasStatus(err, http.StatusUnprocessableEntity) {
		return err
	}
	listed := map[int]bool{}
	_, err = hub.Issues(ctx, github.OldestFirst, "", func(page []github.Issue) bool {
		for _, issue := range page {
			listed[issue.Number] = true
		}
		s.takeIssues(page)
		return true
	})
	if err != nil {
		return err
	}
	for number, t := range s.threads {
		if !listed[number] {
			// A thread is removed only when GitHub says that this very issue is gone.
			s.doubt(t)
		}
	}
	return nil
}

// takeComments reports whether the next page may hold news too.
func (s *scan) takeComments(page []github.Comment) bool {
	var rows progress
	for _, from := range page {
		c := s.comment(from)
		known := false
		if t := s.threads[from.Issue()]; t != nil {
			if i, found := find(t, c.ID); found && t.Comments[i] == s.successor(t.Comments[i], c, c.Updated) {
				// The old copy is taken, so that the text is in memory only once.
				c, known = t.Comments[i], true
			}
		}
		s.comments[from.Issue()] = append(s.comments[from.Issue()], c)
		rows.add(!known, s.recent(c.Updated))
	}
	return rows.more
}

// takeIssues reports whether the next page may hold news too.
func (s *scan) takeIssues(page []github.Issue) bool {
	var rows progress
	for _, issue := range page {
		if recent := s.recent(issue.UpdatedAt); issue.PullRequest != nil || issue.Number < 1 {
			// A pull request has no copy to compare it with, so a recent one counts as news.
			rows.add(recent, recent)
			continue
		}
		t := s.takeIssue(issue)
		comments := s.comments[issue.Number]
		delete(s.comments, issue.Number)
		if s.full && len(comments) == issue.Comments-t.Hidden {
			s.replace(t, comments)
		} else {
			s.upsert(t, comments...)
		}
		if len(t.Comments)-1 != issue.Comments-t.Hidden {
			s.doubt(t)
		}
		rows.add(s.changed[t.Number], s.recent(issue.UpdatedAt))
	}
	return rows.more
}

// progress decides whether to read on after a page of the latest changes: if its last row
// is news, or if it held any news and has not got back to the cursor.
type progress struct{ news, more bool }

func (p *progress) add(news, recent bool) {
	p.news = p.news || news
	p.more = news || recent && p.news
}

func (s *scan) recent(t time.Time) bool { return !t.Before(s.state.Cursor.Add(-overlap)) }

func (m *Mirror) doubt(t *Thread) {
	if !t.Incomplete {
		t.Incomplete = true
		m.changed[t.Number] = true
	}
}

// Reread reads one thread afresh. If it is gone, so is its copy, and the error is
// github.ErrGone. The mirror must have been synced.
func (m *Mirror) Reread(ctx context.Context, hub *github.Client, number int) (*Thread, error) {
	issue, listed, err := hub.Thread(ctx, number)
	if errors.Is(err, github.ErrGone) && m.threads[number] != nil {
		delete(m.threads, number)
		m.changed[number] = true
	}
	if err != nil {
		return nil, err
	}
	comments := make([]Comment, len(listed))
	for i, c := range listed {
		comments[i] = m.comment(c)
	}
	t := m.takeIssue(issue)
	m.replace(t, comments)
	if t.Closed && t.ClosedBy.ID == 0 { // The issue itself names nobody, so there is no more to find out.
		t.ClosedBy, m.changed[number] = ghost, true
	}
	if hidden := issue.Comments - len(comments); t.Incomplete || t.Hidden != hidden {
		t.Incomplete = false
		t.Hidden = hidden
		m.changed[number] = true
	}
	m.place(t)
	return t, nil
}

// takeIssue copies all but the comments.
func (m *Mirror) takeIssue(issue github.Issue) *Thread {
	t := m.threads[issue.Number]
	if t == nil {
		t = &Thread{Number: issue.Number}
		m.threads[t.Number] = t
	}
	before := *t
	t.Title = issue.Title
	t.Locked = issue.Locked
	t.Updated = issue.UpdatedAt.UTC()
	t.Closed = issue.State == "closed"
	t.Reopened = issue.StateReason == "reopened"
	t.ClosedAt = time.Time{}
	if t.Closed {
		t.ClosedAt = cmp.Or(issue.ClosedAt, issue.UpdatedAt).UTC()
	}
	if !t.ClosedAt.Equal(before.ClosedAt) {
		t.ClosedBy = Person{}
	}
	if t.Closed && issue.ClosedBy.ID != 0 {
		t.ClosedBy = m.person(issue.ClosedBy, 0)
	}
	t.Labels = nil
	for _, label := range issue.Labels {
		t.Labels = append(t.Labels, label.Name)
	}
	slices.Sort(t.Labels)
	opening := m.opening(issue)
	if len(t.Comments) == 0 && t.mayBeEdited(opening.Created) {
		opening.EditedUnseen = t.Updated
	}
	t.Footer, _ = readFooter(opening.Body)
	if !reflect.DeepEqual(before, *t) {
		m.changed[t.Number] = true
	}
	m.upsert(t, opening)
	return t
}

func find(t *Thread, id int64) (int, bool) {
	return slices.BinarySearchFunc(t.Comments, id, func(c Comment, id int64) int { return cmp.Compare(c.ID, id) })
}

func (m *Mirror) upsert(t *Thread, comments ...Comment) {
	changed := false
	for _, c := range comments {
		i, found := find(t, c.ID)
		if !found {
			t.Comments = slices.Insert(t.Comments, i, c)
			changed = true
			continue
		}
		at := c.Updated
		if c.ID == Opening {
			// GitHub keeps no time for the edit of an issue's own text.
			at = t.Updated
		} else if at.Before(t.Comments[i].Updated) {
			continue
		}
		c = m.successor(t.Comments[i], c, at)
		if c != t.Comments[i] {
			t.Comments[i], changed = c, true
		}
	}
	if changed {
		m.commentsChanged(t)
	}
}

func (m *Mirror) replace(t *Thread, comments []Comment) {
	slices.SortFunc(comments, func(a, b Comment) int { return cmp.Compare(a.ID, b.ID) })
	comments = slices.CompactFunc(comments, func(a, b Comment) bool { return a.ID == b.ID })
	for n, c := range comments {
		if i, found := find(t, c.ID); found {
			comments[n] = m.successor(t.Comments[i], c, c.Updated)
		}
	}
	if !slices.Equal(t.Comments[1:], comments) {
		t.Comments = slices.Concat(t.Comments[:1], comments)
		m.commentsChanged(t)
	}
}

func (m *Mirror) commentsChanged(t *Thread) {
	t.findRemarks()
	m.changed[t.Number] = true
}
