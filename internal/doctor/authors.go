package doctor

import (
	"context"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/bot/threads"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/github"
	"github.com/cwlin4916/collaborative-generation/internal/phrase"
)

// checkAuthors goes by accounts, as the bot does, since a login can change and pass to somebody else.
func (d *doctor) checkAuthors(ctx context.Context, c *Check) {
	listed := d.cfg.Comments.Authors
	switch {
	case len(listed) == 0:
		c.pass("only you speak for the site; `cg reader invite --author LOGIN` adds a co-author")
		return
	case d.mirror == nil:
		c.skip(needsRepository)
		return
	}
	people, err := d.hub.Collaborators(ctx, d.cfg.Comments.Repo)
	if github.Refused(err) {
		c.skip("the token may not list the collaborators of %s", d.cfg.Comments.Repo)
		return
	} else if err != nil {
		c.fail(err, checkScopes)
		return
	}
	known := d.mirror.Authors()
	for _, login := range listed {
		i := slices.IndexFunc(known, func(a threads.Author) bool { return strings.EqualFold(a.Login, login) })
		switch {
		case strings.EqualFold(login, d.cfg.Comments.Maintainer):
		case i < 0:
			c.add(diag.Warnf("the author %s is no person on GitHub", login).Fixf("correct comments.authors in %s", config.FileName))
		default:
			c.add(d.checkAuthor(known[i], people)...)
		}
	}
	c.pass("these speak for the site beside you: %s", phrase.Few(listed))
}

func (d *doctor) checkAuthor(a threads.Author, people []github.Collaborator) diag.List {
	var findings diag.List
	isCollaborator := false
	for _, p := range people {
		switch sameLogin := strings.EqualFold(p.Login, a.Login); {
		case p.ID == a.ID && !sameLogin:
			findings = append(findings, diag.Warnf("the author %s is now called %s", a.Login, p.Login).Fixf("write the new login in comments.authors"))
		case p.ID != a.ID && sameLogin:
			findings = append(findings, diag.Warnf("the login %s has passed to another account, which is taken for a reader", a.Login).
				Fixf("if that is an author too, delete the entry of %s in %s", a.Login, threads.AuthorsFile))
		}
		isCollaborator = isCollaborator || p.ID == a.ID
	}
	if !isCollaborator {
		findings = append(findings, diag.Warnf("the author %s is no collaborator of %s, and so cannot answer", a.Login, d.cfg.Comments.Repo).
			Fixf("run `cg reader invite %s` and have them accept, or take the login out of comments.authors", a.Login))
	}
	return findings
}
