package github

import (
	"context"
	"net/http"
	"slices"
	"strings"

	gh "github.com/google/go-github/v66/github"

	"github.com/cwlin4916/collaborative-generation/internal/diag"
)

// User returns the account that the token belongs to, and its ETag; or ErrNotModified,
// if that is still etag.
func (c *Client) User(ctx context.Context, etag string) (User, string, error) {
	var user User
	header, err := c.do(ctx, request{method: http.MethodGet, path: "user", etag: etag, into: &user})
	if HasStatus(err, http.StatusForbidden) {
		err = halt{diag.Errorf("%v", err).Fixf("use a token of the maintainer's own account; the one that a workflow is given is no person's")}
	} else if HasStatus(err, http.StatusGone) {
		err = c.explain(err)
	}
	return user, header.Get("ETag"), err
}

// CheckMaintainer fails unless user is the maintainer, under whose login cg must write.
func (c *Client) CheckMaintainer(user User) error {
	maintainer := c.cfg.Comments.Maintainer
	if strings.EqualFold(user.Login, maintainer) {
		return nil
	}
	return halt{diag.Errorf("the GitHub token is %s's, but the maintainer is %s", user.Login, maintainer).
		Fixf("run `gh auth switch --user %s` or correct GH_TOKEN; if you are the maintainer, write maintainer = %q under [comments]", maintainer, user.Login)}
}

// IsOrganization reports whether the account is one, and not a person.
func (u User) IsOrganization() bool { return u.Type == "Organization" }

// Account reads a person or an organization.
func (c *Client) Account(ctx context.Context, login string) (User, error) {
	var u User
	err := c.get(ctx, "users/"+login, &u)
	return u, err
}

// Watching reports whether the user is told of every new issue in the comments repository.
func (c *Client) Watching(ctx context.Context) (bool, error) {
	owner, name := split(c.cfg.Comments.Repo)
	subscription, _, err := c.api.Activity.GetRepositorySubscription(ctx, owner, name)
	err = c.classify(ctx, err)
	if !HasStatus(err, http.StatusNotFound, http.StatusForbidden) {
		return subscription.GetSubscribed() && !subscription.GetIgnored(), err
	}
	if slices.Contains(c.scopes, WatchScope) {
		return false, nil
	}
	// Without the scope, a watcher gets that answer too. The list of watchers needs none.
	watchers, err := all[User](ctx, c, c.path("/subscribers?per_page=100"))
	return slices.ContainsFunc(watchers, func(u User) bool { return strings.EqualFold(u.Login, c.cfg.Comments.Maintainer) }), err
}

// WatchScope is what Watch needs, and gh's login does not ask for.
const WatchScope = "notifications"

// Watch has the user told of every new issue in the comments repository.
func (c *Client) Watch(ctx context.Context) error {
	owner, name := split(c.cfg.Comments.Repo)
	subscription, _, err := c.api.Activity.SetRepositorySubscription(ctx, owner, name, &gh.Subscription{Subscribed: new(true)})
	return c.confirm(ctx, err, subscription.GetSubscribed())
}

// Collaborator is someone with access to a repository.
type Collaborator struct {
	User
	Permissions struct {
		Push bool `json:"push"`
	} `json:"permissions"`
}

// Collaborators lists those of the repository OWNER/NAME, its owner included.
func (c *Client) Collaborators(ctx context.Context, repo string) ([]Collaborator, error) {
	return all[Collaborator](ctx, c, "repos/"+repo+"/collaborators?per_page=100")
}

// Labels lists the labels of the comments repository.
func (c *Client) Labels(ctx context.Context) ([]Label, error) {
	return all[Label](ctx, c, c.path("/labels?per_page=100"))
}
