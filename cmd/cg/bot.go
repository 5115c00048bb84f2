package main

import "github.com/spf13/cobra"

func botCommand(a *app) *cobra.Command {
	return group("bot", "Mirror the threads, and answer them", "  cg bot install",
		botTryCommand(a),
		botInstallCommand(a),
		botUninstallCommand(a),
	)
}
