package scheduler

import (
	"context"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"howett.net/plist"

	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/self"
)

const (
	exitSeconds    = 20 // A poll has this long to end by itself after launchd's SIGTERM.
	bootstrapTries = 4
)

type launchd struct{ label, dir string }

func (launchd) program() string { return "launchctl" }

func (l launchd) paths() []string { return []string{filepath.Join(l.dir, l.label+".plist")} }

// rivals looks inside the other agents, since launchd knows a job by its label alone.
func (l launchd) rivals() []string {
	var paths []string
	entries, _ := os.ReadDir(l.dir)
	for _, entry := range entries {
		path := filepath.Join(l.dir, entry.Name())
		if filepath.Ext(path) != ".plist" || self.SameFile(path, l.paths()[0]) {
			continue
		}
		if data, _ := os.ReadFile(path); strings.EqualFold(readAgent(data).Label, l.label) {
			paths = append(paths, path)
		}
	}
	return paths
}

// The agent names no file for its output, which launchd would let grow for ever: a poll
// keeps its own log.
const agentFile = `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<!-- %s -->
<plist version="1.0">
<dict>
	<key>Label</key>
	<string>%s</string>
	<key>ProgramArguments</key>
	<array>
%s	</array>
	<key>WorkingDirectory</key>
	<string>%s</string>
	<key>EnvironmentVariables</key>
	<dict>
%s	</dict>
	<key>StartInterval</key>
	<integer>%d</integer>
	<key>RunAtLoad</key>
	<true/>
	<key>ExitTimeOut</key>
	<integer>%d</integer>
</dict>
</plist>
`

func (l launchd) render(j job) []string {
	var command, env strings.Builder
	for _, word := range j.command() {
		fmt.Fprintf(&command, "\t\t<string>%s</string>\n", html.EscapeString(word))
	}
	for _, name := range j.variables() {
		fmt.Fprintf(&env, "\t\t<key>%s</key>\n\t\t<string>%s</string>\n", name, html.EscapeString(j.env[name]))
	}
	return []string{fmt.Sprintf(agentFile, signature, l.label, &command, html.EscapeString(j.dir()), &env, int(j.every.Seconds()), exitSeconds)}
}

type agentSettings struct {
	Label                string
	ProgramArguments     []string
	EnvironmentVariables map[string]any
}

// readAgent reads a plist in any of its forms. A file that is no plist gives an empty agent.
func readAgent(data []byte) (a agentSettings) {
	_, _ = plist.Unmarshal(data, &a)
	return a
}

func (launchd) parse(content string) job {
	a := readAgent([]byte(content))
	path, _ := a.EnvironmentVariables["PATH"].(string)
	j := job{env: map[string]string{"PATH": path}}
	if i := slices.Index(a.ProgramArguments, "--config"); i > 0 && i+1 < len(a.ProgramArguments) {
		j.program = a.ProgramArguments[0]
		j.settings = a.ProgramArguments[i+1]
	}
	return j
}

func (launchd) domain() string { return fmt.Sprintf("gui/%d", os.Getuid()) }

func (l launchd) service() string { return l.domain() + "/" + l.label }

func (l launchd) start(ctx context.Context) error {
	// A service that was once disabled can't be loaded, even after a restart. If this fails
	// for a reason that matters, so does the next step.
	_ = control(ctx, "launchctl", "enable", l.service())
	for tries := 1; ; tries++ {
		err := control(ctx, "launchctl", "bootstrap", l.domain(), l.paths()[0])
		if err == nil {
			return nil
		}
		// bootout may return while the old job is still ending, and until then its label is taken.
		if tries == bootstrapTries || ctx.Err() != nil {
			return diag.Errorf("the job is written but not started: %v", err).
				Fixf("run `cg bot install` again, in a terminal on the Mac's own screen and without sudo")
		}
		time.Sleep(time.Duration(tries) * time.Second / 2)
	}
}

func (l launchd) stop(ctx context.Context) error {
	return control(ctx, "launchctl", "bootout", l.service())
}

func (l launchd) loaded(ctx context.Context) bool {
	return control(ctx, "launchctl", "print", l.service()) == nil
}

func (launchd) removed(context.Context) {}
