package compat

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/claudetest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/githubtest"
)

// A project is a folder with the pages in site/ and the public branch in public.git, and a GitHub and a model beside it.
type project struct {
	*cgtest.Folder
	hub   *githubtest.Server
	model *claudetest.StandIn
}

type block struct {
	Key, ID, Page, Kind, Hash, Label string
	Cites                            []string
	SameAs                           string `json:"same_as"`
}

// An entry is a note or the result of a check.
type entry struct {
	ID, Stale, State string
	Because          []struct{ Title string }
	key              string
}

func newProject(t *testing.T, pages string) *project {
	p := &project{cgtest.NewFolder(t), githubtest.New(t), claudetest.New(t)}
	p.Env = append(p.Env, "GH_TOKEN="+githubtest.Token)
	p.copyFolder(pages, "site")
	p.Remove("site/.git")
	p.Git("init", "--quiet", "--bare", "public.git")
	if browser, err := exec.LookPath("chromium"); err == nil {
		bin := cgtest.Folder{T: t, Dir: strings.TrimPrefix(p.Env[1], "PATH=")}
		bin.Write("chromium", fmt.Sprintf("#!/bin/sh\nPATH=%q exec %q \"$@\"\n", os.Getenv("PATH"), browser))
	}
	return p
}

// copyFolder keeps links and times, as os.CopyFS does not.
func (p *project) copyFolder(from, name string) {
	p.T.Helper()
	p.Remove(name)
	if out, err := exec.Command("cp", "-Rp", from+"/.", p.Path(name)).CombinedOutput(); err != nil {
		p.T.Fatalf("%v: %s", err, out)
	}
}

// run returns what a binary prints, and fails unless it succeeds.
func (p *project) run(binary string, args ...string) string {
	p.T.Helper()
	out, err := p.try(binary, args...)
	cgtest.Must(p.T, err)
	return out
}

func (p *project) try(binary string, args ...string) (string, error) {
	var stderr strings.Builder
	cmd := exec.Command(binary, args...)
	cmd.Dir, cmd.Env, cmd.Stderr = p.Dir, p.Env, &stderr
	out, err := cmd.Output()
	if err != nil {
		err = fmt.Errorf("%s %s: %w\n%s", binary, strings.Join(args, " "), err, &stderr)
	}
	return string(out), err
}

func (p *project) publish(binary string) {
	p.T.Helper()
	p.run(binary, "site", "build")
	p.run(binary, "site", "deploy")
}

func (p *project) poll(binary string) {
	p.T.Helper()
	p.hub.Advance(time.Hour)
	p.run(binary, "bot", "poll")
}

func (p *project) blocks(binary string) []block {
	p.T.Helper()
	return cgtest.Decoded[[]block](p.T, p.run(binary, "site", "blocks", "--json"))
}

// entries returns the notes and results in gh-pages/, or on the branch, by id.
func (p *project) entries(onBranch bool) map[string]entry {
	p.T.Helper()
	byID := map[string]entry{}
	for _, file := range []string{"notes.json", "checks.json"} {
		data, err := os.ReadFile(p.Path("gh-pages/" + file))
		if onBranch {
			data, err = exec.Command("git", "-C", p.Path("public.git"), "show", "gh-pages:"+file).Output()
		}
		if err != nil {
			continue
		}
		for key, list := range cgtest.Decoded[map[string][]entry](p.T, string(data)) {
			for _, e := range list {
				e.key = key
				byID[e.ID] = e
			}
		}
	}
	return byID
}

// initialise has a release write the settings, and points them at the stand-ins.
func (p *project) initialise(release string) {
	p.T.Helper()
	p.run(release, "init", "site", "--repo", githubtest.Repo, "--site-url", "https://example.org/")
	p.useStandIns()
}

// useStandIns replaces the settings from [comments] on.
func (p *project) useStandIns() {
	own, _, _ := strings.Cut(p.Read("cg.toml"), "\n[comments]")
	p.Write("cg.toml", own+fmt.Sprintf(`
[comments]
repo = %q
api_url = %q
[public]
url = "https://example.org/notes/"
git = "public.git"
[bot]
mode = "publish"
calls_per_poll = 100
calls_per_reader = 100
since = %s
claude = %q
`, githubtest.Repo, p.hub.URL, githubtest.Start.Format(time.RFC3339), p.model.Path))
}

// filler matches a place in prose where a word can be put in without harm to any markup.
var filler = regexp.MustCompile(`[a-z] (the|is|of|and) [a-z]|的`)

// reword puts a word into a page, after a block's id or else in the middle. A page with no place for it stays as it is.
func (p *project) reword(b block, word string) {
	data, err := os.ReadFile(p.Path("site/" + b.Page))
	if err != nil {
		return
	}
	page := string(data)
	from := strings.Index(page, `id="`+b.ID+`"`)
	if from < 0 {
		from = len(page) / 2
	}
	at := filler.FindStringIndex(page[from:])
	if at == nil {
		return
	}
	end := from + at[1]
	if !strings.HasSuffix(page[:end], "的") {
		end--
	}
	p.Write("site/"+b.Page, page[:end]+word+" "+page[end:])
}

// spread returns at most so many of a list, evenly spread over it.
func spread[T any](list []T, most int) []T {
	chosen := make([]T, min(most, len(list)))
	for i := range chosen {
		chosen[i] = list[i*len(list)/len(chosen)]
	}
	return chosen
}

func those[T any](list []T, test func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), func(item T) bool { return !test(item) })
}
