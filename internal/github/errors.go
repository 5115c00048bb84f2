package github

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	gh "github.com/google/go-github/v66/github"

	"github.com/cwlin4916/collaborative-generation/internal/diag"
)

var (
	// ErrNotModified says that a conditional request found nothing new.
	ErrNotModified = errors.New("not modified")
	// ErrGone says that an issue was deleted or transferred, or never was. It is returned
	// only once the repository itself has answered, so a wrong token cannot cause it.
	ErrGone = errors.New("there is no such issue in the comments repository")
)

// Error is an answer other than the one that was asked for.
type Error struct {
	Request string // such as "POST /repos/o/r/labels"
	Status  int
	Message string
	Codes   []string // the reasons for a 422, such as "already_exists"
}

func (e *Error) Error() string {
	return fmt.Sprintf("GitHub answered %d (%s) to %s", e.Status, e.Message, e.Request)
}

// HasStatus reports whether err is an answer with one of the statuses.
func HasStatus(err error, statuses ...int) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && slices.Contains(statuses, e.Status)
}

// unless returns err, or nil if it is an answer with that status.
func unless(err error, status int) error {
	if HasStatus(err, status) {
		return nil
	}
	return err
}

// Refused reports whether GitHub turned a request down for good, so that it had no
// effect.
func Refused(err error) bool {
	e, ok := errors.AsType[*Error](err)
	return ok && e.Status >= http.StatusBadRequest && e.Status < http.StatusInternalServerError
}

// halt marks a failure that every further request would share.
type halt struct{ error }

func (h halt) Unwrap() error { return h.error }

// Halts reports whether it is useless to go on after err: the network is down, a rate
// limit was reached, the token or the repository is wrong, or time is up.
func Halts(err error) bool { return errors.As(err, new(halt)) }

// unsure marks a failure after which a write may have landed, or may yet.
type unsure struct{ error }

func (u unsure) Unwrap() error { return u.error }

// MayHaveLanded reports whether a write that failed with err can have taken effect.
func MayHaveLanded(err error) bool { return errors.As(err, new(unsure)) }

func succeeded(resp *http.Response) bool { return resp.StatusCode/100 == 2 }

// refusal returns nil for a success.
func refusal(resp *http.Response) *Error {
	if succeeded(resp) {
		return nil
	}
	e := &Error{Request: resp.Request.Method + " " + resp.Request.URL.Path, Status: resp.StatusCode}
	switch parsed := gh.CheckResponse(resp).(type) { //nolint:errorlint // it wraps nothing
	case *gh.ErrorResponse:
		e.Message = parsed.Message
		for _, detail := range parsed.Errors {
			e.Codes = append(e.Codes, detail.Code)
			if detail.Message != "" {
				e.Message += "; " + detail.Message
			}
		}
	case *gh.RateLimitError:
		e.Message = parsed.Message
	case *gh.AbuseRateLimitError:
		e.Message = cmp.Or(parsed.Message, "secondary rate limit")
	}
	e.Message = cmp.Or(strings.Join(strings.Fields(e.Message), " "), http.StatusText(e.Status))
	return e
}

// explain turns the failure of a request for the whole repository into advice.
func (c *Client) explain(err error) error {
	repo := c.cfg.Comments.Repo
	switch {
	case HasStatus(err, http.StatusNotFound, http.StatusForbidden):
		return halt{diag.Errorf("the repository %s does not exist, or the token may not read its issues: %v", repo, err).
			Fixf("check comments.repo, and the account and scopes that `gh auth status` shows")}
	case HasStatus(err, http.StatusMovedPermanently, http.StatusFound, http.StatusTemporaryRedirect, http.StatusPermanentRedirect):
		return halt{diag.Errorf("the repository %s has moved or was renamed", repo).Fixf("write its new name as comments.repo")}
	case HasStatus(err, http.StatusGone):
		return halt{diag.Errorf("%v", err).
			Fixf("turn on the issues of %s; if it is the API's version that was retired, update cg or set comments.api_version", repo)}
	}
	return err
}
