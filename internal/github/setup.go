package github

import (
	"context"
	"net/http"
	"strings"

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

// Repository is what `cg doctor` asks of one.
type Repository struct {
	FullName  string `json:"full_name"`
	Private   bool   `json:"private"`
	Archived  bool   `json:"archived"`
	HasIssues bool   `json:"has_issues"`
	Owner     User   `json:"owner"` // its Type is "User" or "Organization"
}

// Repository reads the repository OWNER/NAME.
func (c *Client) Repository(ctx context.Context, repo string) (Repository, error) {
	var r Repository
	err := c.get(ctx, "repos/"+repo, &r)
	return r, err
}

// Watching reports whether the user is told of every new issue in the comments repository.
func (c *Client) Watching(ctx context.Context) (bool, error) {
	var s struct{ Subscribed, Ignored bool }
	err := c.get(ctx, c.path("/subscription"), &s)
	if HasStatus(err, http.StatusNotFound) {
		return false, nil
	}
	return s.Subscribed && !s.Ignored, err
}

// Pages is a repository's GitHub Pages site.
type Pages struct {
	URL    string `json:"html_url"`
	Status string `json:"status"` // "built", "building", "errored" or ""
	Source struct {
		Branch string `json:"branch"`
		Path   string `json:"path"`
	} `json:"source"`
}

// Pages returns the site of the repository OWNER/NAME, or nil if it has none.
func (c *Client) Pages(ctx context.Context, repo string) (*Pages, error) {
	var p Pages
	if err := c.get(ctx, "repos/"+repo+"/pages", &p); HasStatus(err, http.StatusNotFound) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	return &p, nil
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
