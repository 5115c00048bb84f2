package github

import (
	"context"
	"net/http"
	"strings"

	gh "github.com/google/go-github/v66/github"
)

// A Repository is as go-github reads it.
type Repository struct{ *gh.Repository }

// InOrganization reports whether its owner is an organization, and not a person.
func (r Repository) InOrganization() bool { return r.GetOwner().GetType() == "Organization" }

// ReadOnly reports whether GitHub says that the token may not push to it.
func (r Repository) ReadOnly() bool { return r.Permissions != nil && !r.Permissions["push"] }

// Repository reads the repository OWNER/NAME.
func (c *Client) Repository(ctx context.Context, repo string) (Repository, error) {
	owner, name := split(repo)
	r, _, err := c.api.Repositories.Get(ctx, owner, name)
	return Repository{r}, c.classify(ctx, err)
}

// CreateRepository creates OWNER/NAME, empty. An owner who is not the maintainer is an organization.
func (c *Client) CreateRepository(ctx context.Context, repo string, private bool, description string) error {
	organization, name := split(repo)
	if strings.EqualFold(organization, c.cfg.Comments.Maintainer) {
		organization = ""
	}
	// Issues on a public one would invite readers to ask in public.
	_, resp, err := c.api.Repositories.Create(ctx, organization, &gh.Repository{Name: &name, Description: &description, Private: &private, HasIssues: &private})
	return c.confirm(ctx, err, created(resp))
}

// IsEmpty reports whether the repository OWNER/NAME has no branch.
func (c *Client) IsEmpty(ctx context.Context, repo string) (bool, error) {
	owner, name := split(repo)
	branches, _, err := c.api.Repositories.ListBranches(ctx, owner, name, nil)
	return err == nil && len(branches) == 0, c.classify(ctx, err)
}

// Folder returns the names in a folder of the default branch, and none if there is no such folder or repository.
func (c *Client) Folder(ctx context.Context, repo, path string) ([]string, error) {
	owner, name := split(repo)
	_, entries, _, err := c.api.Repositories.GetContents(ctx, owner, name, path, nil)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.GetName())
	}
	return names, unless(c.classify(ctx, err), http.StatusNotFound)
}

// File returns the text of a file on the default branch, or "" if there is none.
func (c *Client) File(ctx context.Context, repo, path string) (string, error) {
	owner, name := split(repo)
	file, _, _, err := c.api.Repositories.GetContents(ctx, owner, name, path, nil)
	if err != nil || file == nil {
		return "", unless(c.classify(ctx, err), http.StatusNotFound)
	}
	return file.GetContent()
}

// CreateFile commits a new file to the default branch. GitHub refuses if the file exists.
func (c *Client) CreateFile(ctx context.Context, repo, path, text, message string) error {
	owner, name := split(repo)
	_, resp, err := c.api.Repositories.CreateFile(ctx, owner, name, path, &gh.RepositoryContentFileOptions{Message: &message, Content: []byte(text)})
	return c.confirm(ctx, err, created(resp))
}

// DisableActions keeps every workflow of the repository OWNER/NAME from running. That includes the builds of Pages.
func (c *Client) DisableActions(ctx context.Context, repo string) error {
	owner, name := split(repo)
	_, _, err := c.api.Repositories.EditActionsPermissions(ctx, owner, name, gh.ActionsPermissionsRepository{Enabled: new(false)})
	return c.classify(ctx, err)
}

// split returns the two parts of OWNER/NAME.
func split(repo string) (owner, name string) {
	owner, name, _ = strings.Cut(repo, "/")
	return owner, name
}

func created(resp *gh.Response) bool { return resp != nil && resp.StatusCode == http.StatusCreated }
