package main

import (
	"github.com/spf13/cobra"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/desk"
	"github.com/cwlin4916/collaborative-generation/internal/launch"
)

func deskCommand(a *app) *cobra.Command {
	var noOpen bool
	opts := desk.Options{Ready: func(url string) {
		a.printf("%s", url)
		a.notef("That is your desk. Its address holds a secret, so keep it to yourself. Ctrl-C stops it.")
		if !noOpen && launch.Browser(url) != nil {
			a.notef("No browser could be started, so open the address yourself.")
		}
	}}
	cmd := &cobra.Command{
		Use:   "desk",
		Short: "Read, answer and publish in your browser",
		Long: `Open a page on this machine with the threads that wait, each beside its block, the stale notes, and where readers get stuck.
There you can reply, send drafts, publish notes and deploy. Its address is the first line of the output.`,
		Example: "  cg desk\n  cg desk --no-open --addr 127.0.0.1:9000",
		Args:    cobra.NoArgs,
		RunE: a.configured(func(cmd *cobra.Command, cfg *config.Config, _ []string) error {
			return desk.Serve(cmd.Context(), cfg, opts)
		}),
	}
	cmd.Flags().StringVar(&opts.Addr, "addr", "", "the `host:port` to listen on, on this machine (default: 127.0.0.1:8016, or any port if that is taken)")
	cmd.Flags().BoolVar(&noOpen, "no-open", false, "only print the address")
	return cmd
}
