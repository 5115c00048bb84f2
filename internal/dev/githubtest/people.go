package githubtest

import (
	"slices"
	"strings"
	"time"
)

// Issue is an issue or pull request as the Server holds it.
type Issue struct {
	Number                     int
	Author, Title, Body        string
	ClosedBy                   string // only the request for this one issue gives it
	Labels                     []string
	Comments                   []Comment
	Closed, Locked             bool
	Created, Updated, ClosedAt time.Time

	reason string
	pull   bool
	gone   int // the status with which a deleted or transferred issue answers
}

// Comment is a comment as the Server holds it.
type Comment struct {
	ID               int64
	Author, Body     string
	Created, Updated time.Time

	issue int
}

type user struct {
	id   int64
	json string
}

// Open opens an issue and returns its number. The login "" is a deleted account that
// GitHub gives as null, "ghost" one that it names, and one that ends in "[bot]" an app.
func (s *Server) Open(login, title, body string) (number int) {
	s.locked(func() {
		number = len(s.issues) + 1
		s.issues = append(s.issues, &Issue{Number: number, Author: login, Title: title, Body: body, Created: s.now, Updated: s.now})
	})
	return number
}

// PullRequest opens a pull request, which the lists mix in with the issues.
func (s *Server) PullRequest(login, title string) int {
	number := s.Open(login, title, "")
	s.change(number, func(i *Issue) { i.pull = true })
	return number
}

// Issue returns a copy of an issue.
func (s *Server) Issue(number int) (issue Issue) {
	s.locked(func() {
		issue = *s.issues[number-1]
		issue.Labels = slices.Clone(issue.Labels)
		issue.Comments = slices.Clone(issue.Comments)
	})
	return issue
}

// Issues returns a copy of every issue.
func (s *Server) Issues() (issues []Issue) {
	var count int
	s.locked(func() { count = len(s.issues) })
	for number := range count {
		issues = append(issues, s.Issue(number+1))
	}
	return issues
}

// Comment adds a comment and returns its ID.
func (s *Server) Comment(number int, login, body string) (id int64) {
	s.change(number, func(i *Issue) { id = s.comment(i, login, body).ID })
	return id
}

func (s *Server) comment(i *Issue, login, body string) Comment {
	s.lastID++
	c := Comment{ID: s.lastID, Author: login, Body: body, Created: s.now, Updated: s.now, issue: i.Number}
	i.Comments = append(i.Comments, c)
	i.Updated = s.now
	return c
}

// EditComment changes a comment. Like DeleteComment, it does not move the issue's time.
func (s *Server) EditComment(number int, id int64, body string) {
	s.locked(func() {
		comments := s.issues[number-1].Comments
		c := &comments[slices.IndexFunc(comments, func(c Comment) bool { return c.ID == id })]
		c.Body, c.Updated = body, s.now
	})
}

// DeleteComment deletes a comment.
func (s *Server) DeleteComment(number int, id int64) {
	s.locked(func() {
		i := s.issues[number-1]
		i.Comments = slices.DeleteFunc(i.Comments, func(c Comment) bool { return c.ID == id })
	})
}

// Edit changes an issue's own text.
func (s *Server) Edit(number int, body string) { s.change(number, func(i *Issue) { i.Body = body }) }

// Retitle changes an issue's title.
func (s *Server) Retitle(number int, title string) {
	s.change(number, func(i *Issue) { i.Title = title })
}

// Close has the person who opened an issue close it.
func (s *Server) Close(number int) { s.CloseAs(number, s.Issue(number).Author) }

// CloseAs has somebody close an issue.
func (s *Server) CloseAs(number int, login string) {
	s.change(number, func(i *Issue) { s.setState(i, login, true) })
}

// Reopen reopens an issue.
func (s *Server) Reopen(number int) { s.change(number, func(i *Issue) { s.setState(i, "", false) }) }

func (s *Server) setState(i *Issue, by string, closed bool) {
	switch {
	case closed == i.Closed:
		return
	case closed:
		i.ClosedAt = s.now
		i.ClosedBy = by
		i.reason = "completed"
	default:
		i.ClosedAt = time.Time{}
		i.reason = "reopened"
	}
	i.Closed, i.Updated = closed, s.now
}

// Lock locks a conversation.
func (s *Server) Lock(number int) { s.change(number, func(i *Issue) { i.Locked = true }) }

// Label adds a label to an issue, and to the repository if it is new.
func (s *Server) Label(number int, name string) {
	s.change(number, func(i *Issue) { s.label(i, name) })
}

func (s *Server) label(i *Issue, name string) {
	if known := index(s.labels, name); known >= 0 {
		name = s.labels[known]
	} else {
		s.labels = append(s.labels, name)
	}
	if index(i.Labels, name) < 0 {
		i.Labels = append(i.Labels, name)
		i.Updated = s.now
	}
}

// Unlabel removes a label from an issue.
func (s *Server) Unlabel(number int, name string) {
	s.change(number, func(i *Issue) { s.unlabel(i, name) })
}

func (s *Server) unlabel(i *Issue, name string) bool {
	at := index(i.Labels, name)
	if at >= 0 {
		i.Labels = slices.Delete(i.Labels, at, at+1)
		i.Updated = s.now
	}
	return at >= 0
}

// index finds a label, whose name GitHub takes in any letter case.
func index(labels []string, name string) int {
	return slices.IndexFunc(labels, func(l string) bool { return strings.EqualFold(l, name) })
}

// Delete deletes an issue.
func (s *Server) Delete(number int) { s.change(number, func(i *Issue) { i.gone = 410 }) }

// Transfer moves an issue to another repository.
func (s *Server) Transfer(number int) { s.change(number, func(i *Issue) { i.gone = 301 }) }

// Rename gives an account a new login, and frees the old one. No time moves.
func (s *Server) Rename(old, login string) {
	s.locked(func() {
		id := s.user(old).id
		delete(s.users, old)
		s.users[login] = &user{id, userJSON(id, login)}
		for _, i := range s.issues {
			if i.Author == old {
				i.Author = login
			}
			if i.ClosedBy == old {
				i.ClosedBy = login
			}
			for n := range i.Comments {
				if i.Comments[n].Author == old {
					i.Comments[n].Author = login
				}
			}
		}
	})
}

func (s *Server) user(login string) *user {
	if s.users[login] == nil {
		s.lastID++
		id := s.lastID
		if login == "ghost" {
			id = 10137
		}
		s.users[login] = &user{id, userJSON(id, login)}
	}
	return s.users[login]
}

func (s *Server) change(number int, f func(*Issue)) {
	s.locked(func() {
		f(s.issues[number-1])
		s.issues[number-1].Updated = s.now
	})
}
