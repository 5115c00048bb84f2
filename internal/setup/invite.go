package setup

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/github"
	"github.com/cwlin4916/collaborative-generation/internal/phrase"
)

// Invited is what came of Invite.
type Invited struct {
	Readers  []Reader
	Problems diag.List // an error for each login that could not be invited, and warnings
}

// A Reader is someone who can comment, or can once they accept.
type Reader struct {
	Login string
	State State
}

// State is how far a reader is from commenting.
type State string

// The states, each to be read after a login.
const (
	Sent      State = "is invited"
	Open      State = "was invited before, and has not accepted yet"
	HasAccess State = "can comment already"
)

// Invite gives each login access to the comments repository. One that fails does not stop the
// rest, unless it meets the daily limit. The result is valid beside an error.
func Invite(ctx context.Context, cfg *config.Config, logins []string) (*Invited, error) {
	result := &Invited{}
	if i := slices.IndexFunc(logins, func(login string) bool { return !config.IsLogin(login) }); i >= 0 {
		return result, diag.Usage(fmt.Errorf("%q is not a GitHub login; ask the reader for the name in the address of their profile", logins[i]))
	}
	in, err := newInviter(ctx, cfg)
	if err != nil {
		return result, err
	}
	if strings.EqualFold(cfg.PublicRepo(), cfg.Comments.Repo) && !in.readOnly {
		result.Problems = append(result.Problems, diag.Warnf("each reader can push to %s, and so change the script that runs on your pages", cfg.Comments.Repo).Fixf(otherPublic))
	}
	for i, login := range logins {
		switch state, err := in.invite(ctx, login); {
		case in.reachedLimit(err):
			return result, diag.TryLater(diag.Errorf("GitHub takes no more invitations today, so %s to be invited yet: %v", stillTo(logins[i:]), err).
				Fixf("in 24 hours, run the same command again: it sends only those that are missing"))
		case github.Refused(err):
			result.Problems = append(result.Problems, in.explain(login, err))
		case err != nil:
			return result, err
		default:
			result.Readers = append(result.Readers, Reader{login, state})
		}
	}
	return result, nil
}

type inviter struct {
	cfg       *config.Config
	hub       *github.Client
	readOnly  bool
	open      []github.Invitation
	sentToday int // the open invitations of the last 24 hours, and those that this run has sent
}

func newInviter(ctx context.Context, cfg *config.Config) (*inviter, error) {
	hub, err := github.Connect(ctx, cfg)
	if err != nil {
		return nil, diag.From(err)
	}
	repo, err := hub.Repository(ctx, cfg.Comments.Repo)
	if github.Refused(err) {
		return nil, diag.Errorf("the repository %s does not exist, or the token may not see it", cfg.Comments.Repo).Fixf("run `cg setup`")
	} else if err != nil {
		return nil, err
	}
	in := &inviter{cfg: cfg, hub: hub, readOnly: repo.InOrganization()}
	in.open, err = hub.Invitations(ctx)
	for _, i := range in.open {
		if hub.Now().Sub(i.CreatedAt) < 24*time.Hour {
			in.sentToday++
		}
	}
	return in, unlessRefused(err) // If the list is refused, so is the first invitation, with a better message.
}

// dailyInvitations is how many a repository may send in 24 hours.
const dailyInvitations = 50

var saysLimit = regexp.MustCompile(`(?i)rate.?limit|limit.*invitation|invitation.*limit|too many`)

// reachedLimit goes by the count too, since GitHub does not document its words for this refusal.
func (in *inviter) reachedLimit(err error) bool {
	refusal, ok := errors.AsType[*github.Error](err)
	return ok && github.HasStatus(err, http.StatusForbidden, http.StatusUnprocessableEntity) &&
		(in.sentToday >= dailyInvitations || saysLimit.MatchString(refusal.Message))
}

func stillTo(logins []string) string {
	if len(logins) == 1 {
		return logins[0] + " has"
	}
	return phrase.Few(logins) + " have"
}

func (in *inviter) invite(ctx context.Context, login string) (State, error) {
	if strings.EqualFold(login, in.cfg.Comments.Maintainer) {
		return HasAccess, nil
	}
	if i := slices.IndexFunc(in.open, func(i github.Invitation) bool { return strings.EqualFold(i.Invitee.Login, login) }); i >= 0 {
		if !in.open[i].Expired {
			return Open, nil
		}
		if err := in.hub.Withdraw(ctx, in.open[i]); err != nil {
			return "", err
		}
	}
	if sent, err := in.hub.Invite(ctx, login, in.readOnly); !sent {
		return HasAccess, err
	}
	in.sentToday++
	return Sent, nil
}

func (in *inviter) explain(login string, err error) diag.Diagnostic {
	switch {
	case github.HasStatus(err, http.StatusNotFound):
		return diag.Errorf("GitHub has no account %s", login).Fixf("check the spelling: a login is the name in the address of a person's profile")
	case github.HasStatus(err, http.StatusForbidden):
		return diag.Errorf("you may not invite %s: %v", login, err).
			Fixf("you must be an admin of %s, and an organization must allow outside collaborators; if so, %s", in.cfg.Comments.Repo, refreshRepo)
	}
	return diag.Errorf("cannot invite %s: %v", login, err).Fixf("check that the login is a person's")
}
