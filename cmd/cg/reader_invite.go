package main

import (
	"github.com/spf13/cobra"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/setup"
)

func readerInviteCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "invite LOGIN...",
		Short: "Let people comment, and print a few lines to send them",
		Long: `Invite each GitHub login to the comments repository. An invitation that has expired is sent again.

Until a reader accepts, a comment link shows them a 404. "cg doctor" lists who has not.`,
		Example: "  cg reader invite ada emmy",
		Args:    cobra.MinimumNArgs(1),
		RunE: a.configured(func(cmd *cobra.Command, cfg *config.Config, args []string) error {
			for i, arg := range args {
				args[i] = login(arg)
			}
			invited, failure := setup.Invite(cmd.Context(), cfg, args)
			for _, reader := range invited.Readers {
				a.printf("%s %s.", reader.Login, reader.State)
			}
			if len(invited.Readers) > 0 {
				letter, err := setup.Letter(cfg)
				if err != nil {
					return err
				}
				a.printf("\nGitHub's mail does not say what it is for, so send them this:\n\n%s", letter)
			}
			if a.report(invited.Problems); failure == nil && invited.Problems.Err() != nil {
				return errReported
			}
			return failure
		}),
	}
}
