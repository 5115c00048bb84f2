package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/setup"
)

func botModeCommand(a *app) *cobra.Command {
	var yes, fromNow bool
	cmd := &cobra.Command{
		Use:   "mode [MODE]",
		Short: "Change how much the bot does: mirror, shadow, live or publish",
		Long: `Say what the bot will send and write, check what the mode needs, and set bot.mode in cg.toml.
Going up asks first. Without MODE, say what the bot does now.

On first leaving "mirror", bot.since becomes the present time, and the bot leaves older threads alone.`,
		Example:   "  cg bot mode shadow\n  cg bot mode live --from-now",
		Args:      cobra.MaximumNArgs(1),
		ValidArgs: []string{string(config.Mirror), string(config.Shadow), string(config.Live), string(config.Publish)},
		RunE: a.configured(func(cmd *cobra.Command, cfg *config.Config, args []string) error {
			if len(args) == 0 {
				a.printEffects(cfg.Bot.Mode, setup.Effects(cfg))
				return nil
			}
			mode := config.Mode(args[0])
			change, err := setup.PlanMode(cmd.Context(), cfg, mode, fromNow)
			if err != nil {
				return err
			}
			a.printEffects(mode, change.Effects)
			if a.report(change.Findings); change.Findings.Err() != nil {
				return diag.Errorf("the mode stays %s", cfg.Bot.Mode).Fixf("mend the errors above, and run the command again")
			}
			if err := a.agree(cmd.Context(), fmt.Sprintf("Change the mode to %s?", mode), yes || !change.Raises); err != nil {
				return err
			}
			if err := change.Apply(); err != nil {
				return err
			}
			a.printf("The mode is %s from the next poll on. `cg bot poll --dry-run` shows what that will do.", mode)
			return nil
		}),
	}
	cmd.Flags().BoolVar(&yes, "yes", false, "do not ask")
	cmd.Flags().BoolVar(&fromNow, "from-now", false, "move bot.since to the present, so that the bot leaves today's threads alone")
	return cmd
}

func (a *app) printEffects(mode config.Mode, effects []string) {
	a.printf("In the mode %s:", mode)
	for _, effect := range effects {
		a.printf("  - %s", effect)
	}
}
