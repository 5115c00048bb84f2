package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/cwlin4916/collaborative-generation/bot"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/editor"
	"github.com/cwlin4916/collaborative-generation/site"
)

// publishOptions are the flags of `cg note publish`.
type publishOptions struct {
	*wordingFlags
	act       bot.Act
	fromReply bool
}

func notePublishCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "publish N...",
		Short: "Put your answer to a thread under its block, and close the thread",
		Long: `Open $VISUAL or $EDITOR on your own last comment in thread N, publish the result under the thread's block
as an answer from the author, and close the thread with a link. An empty text publishes nothing.
If the editor returns without saving the file, you are shown the text and asked.

With --from-reply it starts from the bot's last reply, which you then vouch for. Further threads are told
of the same note, and closed too. If the first has its note already, they are told of that one.

Only this note is deployed. After a failure, run the command again: your text is kept, and no second note is made.`,
		Example: `  cg note publish 12
  cg note publish 12 15 19
  cg note publish 12 --erratum --text 'Step 1 needs $V$ to be finite-dimensional.'
  cg note publish 12 --from-reply --question 'Must $V$ have finite dimension?'
  cg note publish 12 --text 'Here $V$ is finite-dimensional.' --block spherical/def-thick`,
		Args: cobra.MinimumNArgs(1),
	}
	o := &publishOptions{wordingFlags: addWordingFlags(cmd), act: bot.Act{Command: true}}
	cmd.Flags().BoolVar(&o.fromReply, "from-reply", false, "start from the bot's last reply, and not from your own comment")
	cmd.Flags().StringVar(&o.act.Block, "block", "", "the `key` or name of the block (default: the thread's)")
	cmd.Flags().StringVar(&o.act.Quote, "quote", "", "put the note at the paragraph with these `words` (default: those that the reader selected; '' for the whole block)")
	cmd.Flags().BoolVar(&o.act.Erratum, "erratum", false, "say that the block is wrong, and leave the thread open until that is fixed")
	cmd.Flags().BoolVar(&o.act.DryRun, "dry-run", false, "print what would be published; open no editor")
	cmd.MarkFlagsMutuallyExclusive("text", "file", "from-reply")
	cmd.RunE = a.configured(func(cmd *cobra.Command, cfg *config.Config, args []string) error {
		for i, arg := range args {
			number, err := issueNumber(arg)
			if err != nil {
				return err
			}
			if i == 0 {
				o.act.Thread = number
			} else {
				o.act.Also = append(o.act.Also, bot.Ref{Thread: number})
			}
		}
		o.act.WholeBlock = cmd.Flags().Changed("quote") && strings.TrimSpace(o.act.Quote) == ""
		sent, err := a.publishAnswer(cmd.Context(), cfg, o)
		err = a.printSent(o.act.Thread, sent, err, o.act.DryRun)
		if err != nil {
			a.pointToSavedText(bot.AnswerFile(cfg, o.act.Thread))
		} else if sent.Already {
			a.printf("`cg note edit %d` changes it.", o.act.Thread)
		}
		return err
	})
	return cmd
}

// publishAnswer publishes the text that the flags give, or else the one that comes out of the editor.
func (a *app) publishAnswer(ctx context.Context, cfg *config.Config, o *publishOptions) (*bot.Sent, error) {
	wording, err := o.over(site.Wording{})
	if err != nil {
		return new(bot.Sent), err
	}
	o.act.Text = wording.Text
	o.act.Question = wording.Question
	if o.hasText() {
		return bot.PublishAnswer(ctx, cfg, o.act)
	}

	offer, err := bot.OfferAnswer(ctx, cfg, o.act, o.fromReply)
	if err != nil || offer.Already {
		return &bot.Sent{Note: true, Already: offer.Already, Warnings: offer.Warnings}, err
	}
	a.report(offer.Warnings)
	if o.cmd.Flags().Changed("question") {
		offer.Question = wording.Question
	}
	if !offer.Final && !offer.DryRun {
		offered := strings.TrimLeft(offer.Text+"\n", "\n")
		text := editor.Text{Path: bot.AnswerFile(cfg, offer.Thread), Offered: offered, Open: editor.Open, Agree: a.askAbout(ctx, o.wordingFlags, unsaved)}
		if o.fromReply && editor.Chosen() == "" { // The bot's reply may be right as it stands.
			text.Open = func(string) error { return nil }
			text.Agree = a.askAbout(ctx, o.wordingFlags, "")
		}
		offer.Text, err = text.Edit()
		if err != nil {
			return new(bot.Sent), fmt.Errorf("nothing was published: %w", err)
		}
	}
	return bot.PublishAnswer(ctx, cfg, offer.Act)
}
