// Package scheduler has the system run `cg bot poll`: through a launchd agent on macOS, and
// a systemd user timer on Linux. It touches only the user's own job for one repository,
// and writes no secret into it.
package scheduler

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/cwlin4916/collaborative-generation/internal/atomicfile"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
)

// signature stands in every file that cg writes, and tells it from someone else's.
const signature = "Written by `cg bot install`, which replaces any edit."

// A File is one file of a job.
type File struct{ Path, Content string }

// system is launchd or systemd.
type system interface {
	program() string
	paths() []string  // lists the job's files, the first of which holds its command
	rivals() []string // lists other files that would run a job of the same name
	render(job) []string
	parse(content string) job // recovers program, settings and PATH from the first file
	start(context.Context) error
	stop(context.Context) error // fails if there is no such job
	loaded(context.Context) bool
	removed(context.Context) // tells the system that the files have gone
}

// A Scheduler looks after the job of one project.
type Scheduler struct {
	Label string // com.OWNER.REPO

	cfg    *config.Config
	home   string
	system system
}

// New returns the scheduler of a format, "launchd" or "systemd". "" is this machine's own.
func New(cfg *config.Config, format string) (*Scheduler, error) {
	home, err := os.UserHomeDir()
	if err != nil {
		return nil, err
	}
	s := &Scheduler{Label: "com." + cfg.Comments.Owner() + "." + cfg.Comments.Name(), cfg: cfg, home: home}
	switch {
	case format == "launchd", format == "" && runtime.GOOS == "darwin":
		s.system = launchd{label: s.Label, dir: filepath.Join(home, "Library", "LaunchAgents")}
	case format == "systemd", format == "":
		dir := os.Getenv("XDG_CONFIG_HOME")
		if !filepath.IsAbs(dir) {
			dir = filepath.Join(home, ".config")
		}
		s.system = systemd{name: s.Label, dir: filepath.Join(dir, "systemd", "user")}
	default:
		return nil, diag.Usage(fmt.Errorf("there is no format %q; write launchd or systemd", format))
	}
	return s, nil
}

// Files returns the job that polls at an interval, and warnings of what it will lack.
// It changes nothing.
func (s *Scheduler) Files(every time.Duration) ([]File, diag.List, error) {
	j, err := newJob(s.cfg, every)
	if err != nil {
		return nil, nil, err
	}
	var files []File
	for i, content := range s.system.render(j) {
		files = append(files, File{s.system.paths()[i], content})
	}
	return files, append(s.lacks(j), s.unseenVariables()...), nil
}

// Install writes the files and starts their job, in place of any job of that name.
// It returns the copies that it has made of files which were not cg's.
func (s *Scheduler) Install(ctx context.Context, files []File) (copies []string, err error) {
	if _, err := exec.LookPath(s.system.program()); err != nil {
		return nil, diag.Errorf("%s is not on the PATH, so no job can be started", s.system.program()).
			Fixf("have another scheduler run `cg --config %s bot poll`; see docs/reference/scheduling.md", s.cfg.File)
	}
	_ = s.system.stop(ctx) // There may be no job yet. If one stays in the way, start says so.
	copies, err = s.setAside()
	if err != nil {
		return copies, err
	}
	for _, file := range files {
		if _, err := atomicfile.WriteDurable(file.Path, []byte(file.Content), 0o644); err != nil {
			return copies, err
		}
	}
	return copies, s.system.start(ctx)
}

// Uninstall stops the job and removes its files. It reports whether there was one.
func (s *Scheduler) Uninstall(ctx context.Context) (found bool, copies []string, err error) {
	if err := s.system.stop(ctx); err == nil {
		found = true
	} else if exists(s.system.paths()[0]) && s.system.loaded(ctx) {
		return true, nil, diag.Errorf("cannot stop the job: %v", err).Fixf("run the command again in a minute")
	}
	copies, err = s.setAside()
	if err != nil {
		return found, copies, err
	}
	found = found || len(copies) > 0
	for _, path := range s.system.paths() {
		if err := os.Remove(path); err == nil {
			found = true
		} else if !errors.Is(err, fs.ErrNotExist) {
			return found, copies, err
		}
	}
	if found {
		s.system.removed(ctx)
	}
	return found, copies, nil
}

// setAside renames each file of the job that someone else wrote, to a name that no
// scheduler loads and no earlier copy has.
func (s *Scheduler) setAside() (copies []string, err error) {
	for _, path := range append(s.system.paths(), s.system.rivals()...) {
		data, err := os.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) || strings.Contains(string(data), signature) && slices.Contains(s.system.paths(), path) {
			continue
		}
		backup := path + ".before-cg"
		for n := 2; exists(backup); n++ {
			backup = fmt.Sprintf("%s.before-cg-%d", path, n)
		}
		if err := os.Rename(path, backup); err != nil {
			return copies, err
		}
		copies = append(copies, backup)
	}
	return copies, nil
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// control runs launchctl or systemctl.
func control(ctx context.Context, program string, args ...string) error {
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.WaitDelay = time.Second
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s %s: %s (%w)", program, strings.Join(args, " "), strings.Join(strings.Fields(string(out)), " "), err)
	}
	return nil
}
