package site

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/phrase"
	"github.com/cwlin4916/collaborative-generation/site/internal/source"
)

// A wrong folder is a fault of the command line, since there is no cg.toml to correct yet.

// siteFolder returns the absolute path of the folder that the user named.
func siteFolder(name string) (string, error) {
	root, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	switch info, err := os.Stat(root); {
	case err != nil:
		return "", diag.Errorf("there is no folder %s", name).Fixf("%s", nameTheSite(root))
	case !info.IsDir():
		return "", diag.Errorf("%s is a file", name).Fixf("give `cg init` the folder that holds the site's HTML pages, such as %s", filepath.Dir(name))
	}
	return root, nil
}

// nameTheSite says what to do about a folder that holds no site, and offers those beside it that seem to.
func nameTheSite(root string) string {
	const fix = "generate the site if need be, and give `cg init` the folder that holds its HTML pages"
	var offers []string
	entries, _ := os.ReadDir(filepath.Dir(root))
	for _, entry := range entries {
		dir := filepath.Join(filepath.Dir(root), entry.Name())
		_, err := os.Stat(filepath.Join(dir, "index.html"))
		if err == nil && dir != root {
			offers = append(offers, diag.ShortPath(dir))
		}
	}
	if offers == nil {
		return fix
	}
	return fix + "; perhaps " + phrase.Few(offers)
}

// parseWorkspace takes NAME=DIR. DIR is a path from the site's folder, or else any path to a folder
// within that, as a shell completes it.
func parseWorkspace(root, flag string) (config.Workspace, error) {
	name, dir, ok := strings.Cut(flag, "=")
	if !ok {
		return config.Workspace{}, diag.Usage(fmt.Errorf("--workspace is %q, not NAME=DIR", flag))
	}
	folders := foldersUnder(root)
	spellings := []string{path.Clean(strings.ReplaceAll(dir, `\`, "/")), fromRoot(root, dir)}
	if i := slices.IndexFunc(spellings, func(s string) bool { return slices.Contains(folders, s) }); i >= 0 {
		return config.Workspace{Name: name, Dir: spellings[i]}, nil
	}
	fault := diag.Errorf("--workspace %s names no folder within %s", flag, diag.ShortPath(root))
	alike := slices.DeleteFunc(folders, func(folder string) bool { return !strings.EqualFold(path.Base(folder), path.Base(spellings[0])) })
	switch len(alike) {
	case 0:
		return config.Workspace{}, fault.Fixf("give its path from there, or give `cg init` a folder that holds it")
	case 1:
		return config.Workspace{}, fault.Fixf("write --workspace %s=%s", name, alike[0])
	}
	return config.Workspace{}, fault.Fixf("give its path from there; perhaps %s", phrase.Few(alike))
}

// fromRoot returns the path from the site's folder to one that is named from the current folder or from ~.
func fromRoot(root, dir string) string {
	if rest, ok := strings.CutPrefix(dir, "~/"); ok { // No shell expands it after "NAME=" in a flag.
		home, _ := os.UserHomeDir()
		dir = filepath.Join(home, rest)
	}
	dir, _ = filepath.Abs(dir)
	rel, _ := filepath.Rel(source.RealPath(root), source.RealPath(dir))
	return rel
}

// foldersUnder spells each folder as the disk has it. A Mac would also open one in another letter case, and a web server would not.
func foldersUnder(root string) (folders []string) {
	_ = fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil: // Whatever reads the pages reports it.
		case entry.Name() == ".git" || entry.Name() == "node_modules":
			return fs.SkipDir
		case entry.IsDir() || entry.Type() == fs.ModeSymlink:
			folders = append(folders, name)
		}
		return nil
	})
	return folders
}

// folderWarnings names the signs that a folder is not the one that the user meant.
func folderWarnings(cfg *config.Config, pages *Pages) (warnings diag.List) {
	const again = "delete cg.toml and run `cg init` again"
	workspaces := map[string]bool{}
	tops := map[string]bool{}
	var top string
	for _, page := range pages.Pages() {
		top, _, _ = strings.Cut(page.Path, "/")
		workspaces[page.Workspace] = true
		tops[top] = true
	}
	for _, w := range cfg.Workspaces {
		if !workspaces[w.Name] {
			warnings = append(warnings, diag.Warnf("the workspace %s has no page in %s", w.Name, pages.File(w.Dir)).Fixf("if that is the wrong folder, %s", again))
		}
	}
	isOutput := slices.Contains(outputFolders, top) || strings.HasPrefix(top, "_")
	if len(tops) == 1 && isOutput && cfg.Workspaces[0].Dir == "." {
		warnings = append(warnings, diag.Warnf("every page is in %s, so readers are taken to see them under %s%s/", pages.File(top), cfg.Site.URL, top).
			Fixf("if they see them right under %s, %s with that folder", cfg.Site.URL, again))
	}
	return warnings
}
