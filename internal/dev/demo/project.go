package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cwlin4916/collaborative-generation/assets"
	"github.com/cwlin4916/collaborative-generation/internal/dev/githubtest"
)

// A demo is a project folder, and all that stands in for the web around it.
type demo struct {
	dir  string
	host string // of the one server
	url  string
	cg   string
	hub  *hub
	desk atomic.Value // its address, once it runs

	visited  sync.Map // the steps of the tour whose link has been followed
	deployed string   // the state of the pages at the last deploy
}

const settings = `[site]
root = "site"
url = "%[1]ssite/"

[[workspace]]
name = "spherical"
dir = "spherical"

[[workspace]]
name = "iwahori"
dir = "iwahori"

[comments]
repo = "%[2]s"
api_url = "%[1]sapi/v3/"
authors = ["` + coauthor + `"]

[public]
url = "%[1]spublic/"
git = "public.git"
`

// withClaude leaves the samples alone, so that only what the visitor asks costs a call.
const withClaude = `
[bot]
mode = "publish"
since = %s
reply_after = "5s"
claude = %q
`

// exampleScript is where the example's pages load their script from.
const exampleScript = "https://example.github.io/collaborative-generation/"

// wayBack leads from an example page to the tour.
const wayBack = `<a id="tour" href="/" style="position: fixed; z-index: 1; left: 1rem; bottom: 1rem; padding: .4em 1em; border-radius: 2em; ` +
	`color: #fff; background: #245fa6; font: 500 .9rem system-ui; text-decoration: none">← Back to the tour</a>`

// renderer typesets the formulas in notes, as an author's own would. The example has none, and works offline.
var renderer = fmt.Sprintf(`<link rel="stylesheet" href="%skatex.min.css"><script src="%[1]skatex.min.js" async></script>`, assets.KaTeX("").Address())

func newDemo(dir, host string) (*demo, error) {
	cg, err := filepath.Abs(*binary)
	d := &demo{dir: dir, host: host, url: "http://" + host + "/", cg: cg}
	d.hub = newHub(d.url + "api/v3/")
	return d, err
}

func (d *demo) prepare(ctx context.Context) error {
	toml := fmt.Sprintf(settings, d.url, githubtest.Repo)
	if *claude != "" {
		program, err := exec.LookPath(*claude)
		if err != nil {
			return fmt.Errorf("%w; install Claude Code and log in, or run `make demo` without CLAUDE=1", err)
		}
		toml += fmt.Sprintf(withClaude, time.Now().UTC().Format(time.RFC3339), program)
	}
	if err := errors.Join(d.copySite(), os.WriteFile(filepath.Join(d.dir, "cg.toml"), []byte(toml), 0o600)); err != nil {
		return err
	}
	if _, err := d.run(ctx, "git", "init", "--quiet", "--bare", "public.git"); err != nil {
		return err
	}
	if err := d.deployEdits(ctx); err != nil {
		return err
	}
	return d.addSamples(ctx)
}

func (d *demo) copySite() error {
	if err := os.CopyFS(filepath.Join(d.dir, "site"), os.DirFS(*example)); err != nil {
		return err
	}
	errs := []error{replaceIn(d.errorFile(), rightWords, wrongWords)}
	for _, page := range d.pages() {
		errs = append(errs, replaceIn(page, exampleScript, d.url+"public/"), replaceIn(page, "</nav>", wayBack+"</nav>"),
			replaceIn(page, "</body>", renderer+"</body>"))
	}
	return errors.Join(errs...)
}

func (d *demo) pages() []string {
	names, _ := fs.Glob(os.DirFS(d.dir), "site/*/*.html") // the pattern is sound
	for i, name := range names {
		names[i] = filepath.Join(d.dir, name)
	}
	return names
}

func replaceIn(file, old, replacement string) error {
	data, err := os.ReadFile(file)
	if err != nil {
		return err
	}
	return os.WriteFile(file, bytes.Replace(data, []byte(old), []byte(replacement), 1), 0o600)
}

// command gives a program the stand-in's token, so that cg never looks for the user's own.
func (d *demo) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = d.dir
	cmd.Env = append(os.Environ(), "GH_TOKEN="+githubtest.Token)
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	return cmd
}

func (d *demo) run(ctx context.Context, program string, args ...string) ([]byte, error) {
	out, err := d.command(ctx, program, args...).Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		err = fmt.Errorf("%s %s: %w\n%s", filepath.Base(program), strings.Join(args, " "), err, bytes.TrimSpace(exit.Stderr))
	}
	return out, err
}

func (d *demo) startDesk() (stop func(), err error) {
	ctx, cancel := context.WithCancel(context.Background())
	cmd := d.command(ctx, d.cg, "desk", "--no-open", "--addr", "127.0.0.1:0")
	stop = func() { cancel(); _ = cmd.Wait() }
	out, err := cmd.StdoutPipe()
	if err == nil {
		err = cmd.Start()
	}
	var address string
	if err == nil {
		address, err = bufio.NewReader(out).ReadString('\n')
	}
	if err != nil {
		stop()
		return nil, fmt.Errorf("cg desk: %w", err)
	}
	d.desk.Store(strings.TrimSpace(address))
	return stop, nil
}

// keepRunning is the scheduled job, at a pace that suits a visitor, and an author who deploys
// after each edit.
func (d *demo) keepRunning(ctx context.Context) {
	const pace, tryLater = 2 * time.Second, 75
	for last := ""; ; {
		select {
		case <-ctx.Done():
			return
		case <-time.After(pace):
		}
		_, err := d.run(ctx, d.cg, "bot", "poll")
		if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == tryLater {
			err = nil // the desk has the lock, or says what is wrong
		}
		err = errors.Join(err, d.deployEdits(ctx))
		if err != nil && err.Error() != last && ctx.Err() == nil {
			last = err.Error()
			log.Print(last)
		}
	}
}

// deployEdits builds and deploys if a page has changed.
func (d *demo) deployEdits(ctx context.Context) error {
	var state strings.Builder
	for _, page := range d.pages() {
		if info, err := os.Stat(page); err == nil {
			fmt.Fprintln(&state, page, info.Size(), info.ModTime())
		}
	}
	if state.String() == d.deployed {
		return nil
	}
	d.deployed = state.String()
	_, err := d.run(ctx, d.cg, "site", "build")
	if err == nil {
		_, err = d.run(ctx, d.cg, "site", "deploy")
	}
	return err
}
