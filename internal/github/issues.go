package github

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"path"
	"regexp"
	"strconv"
	"time"
)

// The types below have only the fields that cg reads: go-github's take several
// kilobytes for each comment.

// User is an account. It is the zero User where GitHub gives none.
type User struct {
	ID    int64  `json:"id"`
	Login string `json:"login"`
	Type  string `json:"type"` // "Bot" for an app
}

// Label is a label of the repository.
type Label struct {
	Name string `json:"name"`
}

// Issue is an issue, or a pull request.
type Issue struct {
	Number      int       `json:"number"`
	Title       string    `json:"title"`
	Body        string    `json:"body"`
	User        User      `json:"user"`
	Labels      []Label   `json:"labels"`
	State       string    `json:"state"`
	StateReason string    `json:"state_reason"`
	Locked      bool      `json:"locked"`
	Comments    int       `json:"comments"`
	CreatedAt   time.Time `json:"created_at"`
	UpdatedAt   time.Time `json:"updated_at"`
	ClosedAt    time.Time `json:"closed_at"`
	ClosedBy    User      `json:"closed_by"` // a list may leave it out
	PullRequest *struct{} `json:"pull_request"`
}

// Comment is a comment on an issue or a pull request.
type Comment struct {
	ID        int64     `json:"id"`
	IssueURL  string    `json:"issue_url"`
	Body      string    `json:"body"`
	User      User      `json:"user"`
	CreatedAt time.Time `json:"created_at"`
	UpdatedAt time.Time `json:"updated_at"`
}

// Issue returns the number of the comment's issue, or 0.
func (c Comment) Issue() int {
	n, _ := strconv.Atoi(path.Base(c.IssueURL))
	return n
}

// Order is the order of a list.
type Order string

// A list that is read to its end is read OldestFirst, in which a change moves no row.
// LatestFirst has its news on the first page, at a URL that stays the same, so that an
// ETag can stand for the whole list.
const (
	OldestFirst Order = "sort=created&direction=asc"
	LatestFirst Order = "sort=updated&direction=desc"
)

// Issues hands each page of the repository's issues to more, until that returns false.
// It returns the ETag of the first page, or ErrNotModified if that is still etag.
func (c *Client) Issues(ctx context.Context, order Order, etag string, more func([]Issue) bool) (string, error) {
	etag, err := pages(ctx, c, c.path("/issues?state=all&per_page=100&%s", order), etag, more)
	return etag, c.explain(err)
}

// Comments is Issues for the comments on all issues.
func (c *Client) Comments(ctx context.Context, order Order, etag string, more func([]Comment) bool) (string, error) {
	etag, err := pages(ctx, c, c.path("/issues/comments?per_page=100&%s", order), etag, more)
	return etag, c.explain(err)
}

// Thread reads one issue and its comments, or returns ErrGone.
func (c *Client) Thread(ctx context.Context, number int) (Issue, []Comment, error) {
	var issue Issue
	var comments []Comment
	err := c.get(ctx, c.path("/issues/%d", number), &issue)
	if err == nil && (issue.Number != number || issue.PullRequest != nil) {
		return Issue{}, nil, ErrGone
	}
	if err == nil {
		comments, err = all[Comment](ctx, c, c.path("/issues/%d/comments?per_page=100", number))
	}
	if HasStatus(err, http.StatusMovedPermanently, http.StatusNotFound, http.StatusGone) {
		if _, err := c.Repository(ctx, c.cfg.Comments.Repo); err != nil {
			return Issue{}, nil, c.explain(err)
		}
		return Issue{}, nil, ErrGone
	}
	return issue, comments, err
}

var nextLink = regexp.MustCompile(`<([^>]+)>\s*;\s*rel="?next\b`)

// pages follows the Link headers as given: they may hold a cursor and no page number.
func pages[T any](ctx context.Context, c *Client, url, etag string, more func([]T) bool) (string, error) {
	var first string
	seen := map[string]bool{}
	for !seen[url] {
		var page []T
		header, err := c.do(ctx, request{method: http.MethodGet, path: url, etag: etag, into: &page})
		if errors.Is(err, ErrNotModified) {
			return etag, err
		} else if err != nil {
			return "", err
		}
		if len(seen) == 0 {
			first = header.Get("ETag")
			etag = ""
		}
		seen[url] = true
		var next []string
		for _, links := range header.Values("Link") {
			if m := nextLink.FindStringSubmatch(links); m != nil {
				next = m
			}
		}
		if !more(page) || next == nil {
			return first, nil
		}
		url = next[1]
	}
	return "", fmt.Errorf("GitHub's list of pages goes round in a circle at %s", url)
}

func all[T any](ctx context.Context, c *Client, url string) ([]T, error) {
	var list []T
	_, err := pages(ctx, c, url, "", func(page []T) bool {
		list = append(list, page...)
		return true
	})
	return list, err
}
