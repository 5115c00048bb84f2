package github

import (
	"context"
	"net/http"
	"time"

	gh "github.com/google/go-github/v66/github"
)

// An Invitation to the comments repository is open until its invitee accepts it.
// go-github's own type does not say whether it has expired.
type Invitation struct {
	ID        int64     `json:"id"`
	Invitee   User      `json:"invitee"`
	CreatedAt time.Time `json:"created_at"`
	Expired   bool      `json:"expired"`
}

// Invitations lists those that have not been accepted.
func (c *Client) Invitations(ctx context.Context) ([]Invitation, error) {
	return all[Invitation](ctx, c, c.path("/invitations?per_page=100"))
}

// Invite reports whether it sent an invitation; one who has access needs none. readOnly counts
// only in an organization: on a person's repository, every collaborator may write.
func (c *Client) Invite(ctx context.Context, login string, readOnly bool) (sent bool, err error) {
	options := &gh.RepositoryAddCollaboratorOptions{}
	if readOnly {
		options.Permission = "pull"
	}
	owner, name := split(c.cfg.Comments.Repo)
	invitation, resp, err := c.api.Repositories.AddCollaborator(ctx, owner, name, login, options)
	sent = invitation.GetID() != 0
	return sent, c.confirm(ctx, err, sent || noContent(resp))
}

// Withdraw makes sure that an invitation is gone.
func (c *Client) Withdraw(ctx context.Context, i Invitation) error {
	owner, name := split(c.cfg.Comments.Repo)
	resp, err := c.api.Repositories.DeleteInvitation(ctx, owner, name, i.ID)
	return unless(c.confirm(ctx, err, noContent(resp)), http.StatusNotFound)
}

func noContent(resp *gh.Response) bool { return resp != nil && resp.StatusCode == http.StatusNoContent }
