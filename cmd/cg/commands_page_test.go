package main

import (
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

var update = flag.Bool("update", false, "write docs/reference/commands.md anew")

const commandsPreface = "<!-- Generated from the commands' help by: go test ./cmd/cg -run TestTheCommandsPage -update -->\n" + "\n" +
	"# Commands\n" + "\n" +
	"Every command takes `--config FILE`, and `--help`, which says more and has examples. `cg --version` prints the version.\n" +
	"Results go to standard output, and progress and warnings to standard error. [JSON](json.md) lists what `--json` prints.\n" +
	"Wherever a `KEY` is taken, so is [a name, a label or an address](statements.md#names). `N` is a thread's number, or a note's id.\n" + "\n" +
	"| exit status | meaning |\n" +
	"|---|---|\n" +
	"| 0 | done, or there was nothing to do |\n" +
	"| %d | it failed, or a check found faults |\n" +
	"| %d | bad usage |\n" +
	"| %d | try later: offline, a rate limit, or another run holds the lock |\n"

func TestTheCommandsPageIsTheirHelp(t *testing.T) {
	const name = "docs/reference/commands.md"
	top, want := &cgtest.Folder{T: t, Dir: cgtest.Root()}, commandsPage()
	if *update {
		top.Write(name, want)
	}
	if top.Read(name) != want {
		t.Errorf("%s is out of date; run: go test ./cmd/cg -run TestTheCommandsPage -update", name)
	}
}

func commandsPage() string {
	var page strings.Builder
	fmt.Fprintf(&page, commandsPreface, exitFailed, exitUsage, exitTryLater)
	page.WriteString("\n| command | does |\n|---|---|\n")
	for _, cmd := range commands(rootCommand(new(app))) {
		if !cmd.HasSubCommands() {
			page.WriteString(commandRow(cmd))
		}
	}
	return page.String()
}

// commandRow says what a command does, and has a line for each flag.
func commandRow(cmd *cobra.Command) string {
	cmd.DisableFlagsInUseLine = true
	lines := []string{cmd.Short + "."}
	cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
		value, usage := pflag.UnquoteUsage(f)
		if !slices.Contains([]string{"", "false", "0", "0s", "[]"}, f.DefValue) {
			usage += " (default: " + f.DefValue + ")"
		}
		lines = append(lines, fmt.Sprintf("`%s`: %s", strings.TrimSpace("--"+f.Name+" "+strings.ToUpper(value)), usage))
	})
	escaped := strings.NewReplacer("|", `\|`).Replace
	return fmt.Sprintf("| `%s` | %s |\n", escaped(cmd.UseLine()), escaped(strings.Join(lines, "<br>")))
}
