// Package public is the public branch: it fetches it, merges its notes with the working ones,
// and pushes one commit.
//
// It never forces a push, and replaces or deletes no file that the branch does not mark as cg's.
package public

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"time"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/git"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site/internal/notestore"
)

// A Plan says what to change on the branch as it is.
type Plan func(*Branch) (*Edit, error)

// Fetch returns the branch as it is, and changes nothing.
func Fetch(ctx context.Context, cfg *config.Config, state *notestore.State) (*Branch, error) {
	e, err := Update(ctx, cfg, state, true, func(b *Branch) (*Edit, error) { return b.Unchanged(), nil })
	if err != nil {
		return nil, err
	}
	return e.From, nil
}

// Peek is Fetch for a look at the branch's files. Its notes cannot be merged.
func Peek(ctx context.Context, cfg *config.Config) (*Branch, error) { return Fetch(ctx, cfg, nil) }

// Update pushes the edit that plan returns. If another writer gets there first, it starts over.
// It returns the edit that went through. state says how the branch was when it was last seen.
func Update(ctx context.Context, cfg *config.Config, state *notestore.State, dryRun bool, plan Plan) (e *Edit, err error) {
	if err := cfg.MakeLocal(); err != nil {
		return nil, err
	}
	// A killed run's git may still be at work in its folder, so each run has its own.
	_ = os.RemoveAll(cfg.Local("deploy"))
	defer os.RemoveAll(cfg.Local("deploy"))
	u := update{cfg: cfg, state: state, dryRun: dryRun, plan: plan, repo: git.Repo{Dir: cfg.Local("deploy", fmt.Sprint(os.Getpid()))}}
	err = u.repo.Afresh(ctx, cfg.Public.Git, func() (err error) {
		e, err = u.run(ctx)
		return err
	})
	return e, err
}

type update struct {
	cfg    *config.Config
	state  *notestore.State
	repo   git.Repo
	dryRun bool
	plan   Plan
}

const attempts = 60

func (u update) run(ctx context.Context) (*Edit, error) {
	var refused error
	var parent string
	for attempt := range attempts {
		b, err := u.fetch(ctx)
		if err != nil {
			return nil, err
		}
		nobodyWasFirst := refused != nil && b.Commit == parent
		if winnerHoldsRef := git.IsRefInUse(refused) && attempt <= attempts/2; nobodyWasFirst && !winnerHoldsRef {
			return nil, diag.Errorf("%s refused the push to %s: %v", git.Redact(u.cfg.Public.Git), u.cfg.Public.Branch, refused).
				Fixf("check that you may push there and that no rule protects the branch; nothing was changed")
		}
		e, err := u.plan(b)
		if err != nil || u.dryRun || e.isEmpty() {
			return e, err
		}
		refused = b.push(ctx, e)
		if !errors.As(refused, new(*git.Error)) || git.IsOtherHash(refused) {
			return e, refused
		}
		parent = b.Commit
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(rand.N(time.Duration(min(attempt+1, 15)) * 60 * time.Millisecond)):
		}
	}
	return nil, diag.TryLater(fmt.Errorf("others pushed to %s first, %d times over; try again", u.cfg.Public.Branch, attempts))
}

func (u update) fetch(ctx context.Context) (*Branch, error) {
	b, err := fetch(ctx, u.cfg, u.repo)
	if err != nil || u.state == nil {
		return b, err
	}
	return b, b.findBase(ctx, u.state)
}

// push commits an edit on top of the branch and pushes it, which succeeds only as a
// fast-forward. The commit bears the maintainer's no-reply address, since it is public.
func (b *Branch) push(ctx context.Context, e *Edit) error {
	_, _, removed := notes.Difference(b.Set.Notes, e.Set.Notes)
	if err := notestore.KeepRemoved(b.cfg, removed); err != nil {
		return err
	}
	login := b.cfg.Comments.Maintainer
	commit, err := b.repo.Commit(ctx, git.Change{
		Parent: b.Commit, Author: login + " <" + login + "@users.noreply.github.com>", Message: e.message(), Write: e.write, Remove: e.remove,
	})
	if err != nil {
		return fmt.Errorf("making the commit: %v", err) //nolint:errorlint // a *git.Error would read as a refused push
	}
	_, err = b.repo.Remote(ctx, b.cfg.Public.Git, "push", "--quiet", "--no-verify", "--no-follow-tags", "origin", commit+":refs/heads/"+b.cfg.Public.Branch)
	if err == nil {
		e.Commit = commit
	}
	return err
}
