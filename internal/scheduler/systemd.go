package scheduler

import (
	"context"
	"fmt"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	"github.com/cwlin4916/collaborative-generation/internal/diag"
)

type systemd struct{ name, dir string }

func (systemd) program() string { return "systemctl" }

func (s systemd) timer() string { return s.name + ".timer" }

func (s systemd) paths() []string {
	return []string{filepath.Join(s.dir, s.name+".service"), filepath.Join(s.dir, s.timer())}
}

func (systemd) rivals() []string { return nil }

// Status 75 is a laptop that is offline. The timeout only backs up the poll's own deadline,
// as a run that hangs would block every later one.
const serviceUnit = `# %s.service
# %s
[Unit]
Description=Poll for readers' comments

[Service]
Type=oneshot
ExecStart=%s
WorkingDirectory=%s
%sSuccessExitStatus=75
TimeoutStartSec=1h
`

const timerUnit = `# %s
# %s
[Unit]
Description=Poll for readers' comments every %v

[Timer]
%s
AccuracySec=10s

[Install]
WantedBy=timers.target
`

func (s systemd) render(j job) []string {
	var words []string
	// systemd refuses these characters in a program's path, but not in an argument.
	if strings.ContainsAny(j.program, `"'\$`) {
		words = append(words, "/usr/bin/env")
	}
	for _, word := range j.command() {
		words = append(words, quote(strings.ReplaceAll(word, "$", "$$")))
	}
	dir := strings.ReplaceAll(j.dir(), "%", "%%") // This setting takes no quotes.
	if strings.HasSuffix(dir, " ") || strings.HasSuffix(dir, `\`) {
		dir += "/"
	}
	var env strings.Builder
	for _, name := range j.variables() {
		fmt.Fprintf(&env, "Environment=%s\n", quote(name+"="+j.env[name]))
	}
	return []string{
		fmt.Sprintf(serviceUnit, s.name, signature, strings.Join(words, " "), dir, &env),
		fmt.Sprintf(timerUnit, s.timer(), signature, j.every, schedule(j.every)),
	}
}

// schedule prefers the calendar, which catches up after sleep, where the interval fits it.
func schedule(every time.Duration) string {
	switch {
	case every < time.Hour && every%time.Minute == 0 && time.Hour%every == 0:
		return fmt.Sprintf("OnCalendar=*:0/%d\nPersistent=true", every/time.Minute)
	case every < 24*time.Hour && every%time.Hour == 0 && 24*time.Hour%every == 0:
		return fmt.Sprintf("OnCalendar=0/%d:00\nPersistent=true", every/time.Hour)
	}
	return fmt.Sprintf("OnActiveSec=1s\nOnUnitActiveSec=%ds", every/time.Second)
}

var (
	plainWord = regexp.MustCompile(`^[\w/.:=+,-]+$`)
	anyWord   = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|\S+`)
	escaper   = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "%", "%%")
	unescaper = strings.NewReplacer(`\\`, `\`, `\"`, `"`, "%%", "%", `"`, "")
)

func quote(word string) string {
	if plainWord.MatchString(word) {
		return word
	}
	return `"` + escaper.Replace(word) + `"`
}

func (systemd) parse(content string) job {
	j := job{env: map[string]string{}}
	for line := range strings.SplitSeq(content, "\n") {
		switch setting, value, _ := strings.Cut(line, "="); setting {
		case "Environment":
			name, value, _ := strings.Cut(unescaper.Replace(value), "=")
			j.env[name] = value
		case "ExecStart":
			words := anyWord.FindAllString(strings.ReplaceAll(value, "$$", "$"), -1)
			for i := 1; i+1 < len(words); i++ {
				if words[i] == "--config" {
					j.program = unescaper.Replace(words[i-1])
					j.settings = unescaper.Replace(words[i+1])
				}
			}
		}
	}
	return j
}

func systemctl(ctx context.Context, args ...string) error {
	return control(ctx, "systemctl", append([]string{"--user"}, args...)...)
}

func (s systemd) start(ctx context.Context) error {
	err := systemctl(ctx, "daemon-reload")
	if err == nil {
		err = systemctl(ctx, "enable", "--now", s.timer())
	}
	if err != nil {
		return diag.Errorf("the job is written but not started: %v", err).
			Fixf("run `cg bot install` again from a login of your own, without sudo or su")
	}
	return nil
}

// stop lets a poll that is under way finish.
func (s systemd) stop(ctx context.Context) error {
	return systemctl(ctx, "disable", "--now", s.timer())
}

func (s systemd) loaded(ctx context.Context) bool {
	return systemctl(ctx, "is-active", "--quiet", s.timer()) == nil
}

// removed has systemd forget the units. A failure does no harm, since it forgets them at the next login.
func (systemd) removed(ctx context.Context) { _ = systemctl(ctx, "daemon-reload") }
