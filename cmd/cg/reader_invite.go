package main

import (
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/setup"
)

func readerInviteCommand(a *app) *cobra.Command {
	var asAuthors bool
	cmd := &cobra.Command{
		Use:   "invite LOGIN...",
		Short: "Let people comment, and print a few lines to send them",
		Long: `Invite each GitHub login to the comments repository. An invitation that has expired is sent again.

Until a reader accepts, a comment link shows them a 404. "cg doctor" lists who has not.

With --author they also speak for the site, as co-authors or teaching assistants do: their logins are added to comments.authors.`,
		Example: "  cg reader invite ada emmy\n  cg reader invite --author olga",
		Args:    cobra.MinimumNArgs(1),
		RunE: a.configured(func(cmd *cobra.Command, cfg *config.Config, args []string) error {
			for i, arg := range args {
				args[i] = login(arg)
			}
			invited, failure := setup.Invite(cmd.Context(), cfg, args)
			for _, reader := range invited.Readers {
				a.printf("%s %s.", reader.Login, reader.State)
			}
			if asAuthors {
				failure = errors.Join(failure, a.addAuthors(cfg, invited.Readers))
			} else if len(invited.Readers) > 0 {
				letter, err := setup.Letter(cfg)
				if err != nil {
					return err
				}
				a.printf("\nGitHub's mail does not say what it is for, so send them this:\n\n%s", letter)
			}
			a.report(invited.Problems)
			if failure == nil && invited.Problems.Err() != nil {
				return errReported
			}
			return failure
		}),
	}
	cmd.Flags().BoolVar(&asAuthors, "author", false, "let them answer for the site, and publish under their own logins")
	return cmd
}

// authorsLetter tells a new author what their words do.
const authorsLetter = `Please accept the invitation at %s/invitations, and choose Watch there to get the readers' questions by mail.
A comment of yours counts as an author's answer, so the bot gives none. To put it on the page under your login,
write /publish as the first line of a comment, with the answer under it. Closing a thread settles it.`

// addAuthors lists in the settings those who were invited or have access.
func (a *app) addAuthors(cfg *config.Config, people []setup.Reader) error {
	listed := append([]string{cfg.Comments.Maintainer}, cfg.Comments.Authors...)
	for _, p := range people {
		if slices.ContainsFunc(listed, func(login string) bool { return strings.EqualFold(login, p.Login) }) {
			continue
		}
		if err := config.Edit(cfg.File, config.Change{Name: "comments.authors", Value: p.Login, Append: true}); err != nil {
			return err
		}
		listed = append(listed, p.Login)
		a.printf("%s is added to comments.authors in %s.", p.Login, diag.ShortPath(cfg.File))
	}
	if len(people) > 0 {
		a.printf("\nGitHub's mail does not say what it is for, so send them this:\n\n"+authorsLetter, cfg.Comments.WebURL)
	}
	return nil
}
