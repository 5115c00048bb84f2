package scheduler

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/self"
)

// Check says whether a job is installed, and what would keep it from polling this project.
// Each finding has its fix; none at all means that the job is in order. It changes nothing.
func (s *Scheduler) Check(ctx context.Context) (installed bool, findings diag.List) {
	const reinstall = "run `cg bot install`"
	file := s.system.paths()[0]
	for _, rival := range s.system.rivals() {
		findings = append(findings, diag.Warnf("this file runs a job named %s too", s.Label).At(rival, 0).Fixf("%s, which sets it aside", reinstall))
	}
	data, err := os.ReadFile(file)
	switch {
	case err != nil:
		return false, append(findings, diag.Warnf("no job polls for comments on this machine").Fixf("%s, unless another machine polls", reinstall))
	case !strings.Contains(string(data), signature):
		return false, append(findings, diag.Warnf("the job %s is not cg's", s.Label).At(file, 0).Fixf("%s, which replaces it and keeps a copy", reinstall))
	}

	j := s.system.parse(string(data))
	if !self.SameFile(j.settings, s.cfg.File) {
		findings = append(findings, diag.Errorf("the job polls %s, not this project", j.settings).At(file, 0).Fixf("%s here", reinstall))
	}
	if !j.finds(j.program) {
		findings = append(findings, diag.Errorf("the job runs %s, which is gone", j.program).At(file, 0).Fixf(reinstall))
	}
	if !s.system.loaded(ctx) {
		findings = append(findings, diag.Errorf("the job %s is installed but not started", s.Label).At(file, 0).Fixf(reinstall))
	}
	return true, append(findings, s.lacks(j)...)
}

// lacks warns of what works at a terminal but will fail in the job.
func (s *Scheduler) lacks(j job) diag.List {
	var list diag.List
	programs := []string{"git", "gh"}
	if s.runsClaude() {
		programs = append(programs, s.cfg.Bot.Claude)
	}
	for _, name := range programs {
		if !j.finds(name) {
			list = append(list, diag.Warnf("the job cannot find %s", name).Fixf("install it, and run `cg bot install` again"))
		}
	}
	if strings.Contains(j.program, "/go-build") {
		list = append(list, diag.Warnf("the job runs a temporary copy of cg").Fixf("run `make install`, and then `cg bot install` again"))
	}
	if _, mac := s.system.(launchd); !mac {
		return list
	}
	guarded := []string{"/Volumes"}
	for _, name := range []string{"Desktop", "Documents", "Downloads", "Library/Mobile Documents", "Library/CloudStorage"} {
		guarded = append(guarded, filepath.Join(s.home, name))
	}
	for _, path := range []string{s.cfg.Dir, s.cfg.Site.Root, j.program} {
		if i := slices.IndexFunc(guarded, func(dir string) bool { return strings.HasPrefix(path+"/", dir+"/") }); i >= 0 {
			list = append(list, diag.Warnf("macOS may keep a background job out of %s, where %s lies", guarded[i], path).
				Fixf("move it directly under your home folder, and run `cg bot install` again"))
		}
	}
	return list
}

// unseenVariables warns of the secrets that this shell has and the job will not.
func (s *Scheduler) unseenVariables() diag.List {
	var list diag.List
	warn := func(names []string, fix string) {
		for _, name := range names {
			if os.Getenv(name) != "" {
				list = append(list, diag.Warnf("the job will not see %s, since its file holds no secret", name).Fixf("%s", fix))
			}
		}
	}
	warn([]string{"GH_TOKEN", "GITHUB_TOKEN"}, "run `gh auth login` without it, so that gh keeps a login")
	warn(slices.DeleteFunc(slices.Clone(proxies), func(name string) bool { return !hasPassword(name) }), "give the job a proxy that needs no password")
	if s.runsClaude() {
		warn(append([]string{"CLAUDE_CODE_OAUTH_TOKEN"}, s.cfg.Bot.PassEnv...), "set it in a script that bot.claude names; see docs/reference/scheduling.md")
	}
	return list
}

func (s *Scheduler) runsClaude() bool {
	return s.cfg.Bot.Mode.AtLeast(config.Shadow) && s.cfg.Bot.Server == ""
}
