package impact

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/cwlin4916/collaborative-generation/internal/atomicfile"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/git"
	"github.com/cwlin4916/collaborative-generation/internal/self"
)

// A HookChange is what installing or uninstalling did.
type HookChange struct {
	File     string // the post-commit hook
	Changed  bool   // false if it was so already
	Warnings diag.List
}

// InstallHook has the site's repository run cg after each commit. A hook that is there
// keeps running: a shell script gets a few more lines, and any other program is called
// from a new script.
func InstallHook(ctx context.Context, cfg *config.Config) (*HookChange, error) {
	file, err := hookFile(ctx, cfg)
	if err != nil {
		return nil, err
	}
	program, err := self.Path()
	if err != nil {
		return nil, err
	}
	change := &HookChange{File: file}
	script, editable, err := readHook(file)
	aside := err == nil && !editable
	var was []byte // none, if the hook is new or is moved aside
	if editable {
		was = []byte(script)
	}
	switch {
	case errors.Is(err, fs.ErrNotExist):
		script = bareHook
	case err != nil:
		return nil, hookError(file, err)
	case aside && withoutStanza(script, cfg.File) != script:
		return nil, diag.Errorf("the hook has cg's lines, but is not an executable shell script").At(file, 0).Fixf("make it executable with `chmod +x`")
	case aside:
		if _, err := os.Lstat(file + asideSuffix); err == nil {
			return nil, diag.Errorf("cg cannot add to this hook, nor move it to %s, which exists", filepath.Base(file)+asideSuffix).
				At(file, 0).Fixf("remove the one of the two that you no longer need")
		}
		if err := os.Rename(file, file+asideSuffix); err != nil {
			return nil, hookError(file, err)
		}
		script = chainingHook
		change.Warnings = append(change.Warnings, diag.Warnf("cg cannot add to the hook that was here, so it is now %s, and the new hook runs it if it is executable",
			filepath.Base(file)+asideSuffix).At(file, 0))
	}
	hook := []byte(withStanza(script, program, cfg.File))
	change.Changed = !bytes.Equal(hook, was)
	if change.Changed {
		if err := atomicfile.Replace(file, was, hook, 0o755); err != nil {
			if aside && !errors.Is(err, atomicfile.ErrChanged) {
				err = errors.Join(err, os.Rename(file+asideSuffix, file))
			}
			return nil, hookError(file, err)
		}
	}
	if _, err := (git.Repo{Dir: filepath.Dir(file)}).Run(ctx, "ls-files", "--error-unmatch", filepath.Base(file)); err == nil {
		change.Warnings = append(change.Warnings, diag.Warnf("git tracks this hook, and cg's lines in it name paths of this machine").
			At(file, 0).Fixf("leave them out of your commits; on another machine they would do nothing"))
	}
	return change, nil
}

// UninstallHook takes out what InstallHook put in, and leaves any other hook as it was before.
func UninstallHook(ctx context.Context, cfg *config.Config) (*HookChange, error) {
	file, err := hookFile(ctx, cfg)
	if err != nil {
		return nil, err
	}
	script, _, err := readHook(file)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, hookError(file, err)
	}
	rest := withoutStanza(script, cfg.File)
	_, asideErr := os.Lstat(file + asideSuffix)
	switch {
	case rest == script:
		return &HookChange{File: file}, nil
	case rest == chainingHook && asideErr == nil:
		err = os.Rename(file+asideSuffix, file)
	case rest == chainingHook, rest == bareHook:
		err = atomicfile.Replace(file, []byte(script), nil, 0o755)
	default:
		err = atomicfile.Replace(file, []byte(script), []byte(rest), 0o755)
	}
	if err != nil {
		return nil, hookError(file, err)
	}
	return &HookChange{File: file, Changed: true}, nil
}

// hookFile asks git where the hook goes, which takes core.hooksPath into account.
func hookFile(ctx context.Context, cfg *config.Config) (string, error) {
	top, err := siteWorkTree(ctx, cfg)
	if err != nil {
		return "", err
	}
	dir, err := git.Repo{Dir: top}.Run(ctx, "rev-parse", "--git-path", "hooks")
	if err != nil {
		return "", err
	}
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(top, dir)
	}
	if info, err := os.Stat(dir); err == nil && !info.IsDir() {
		return "", diag.Errorf("git runs no hooks in the site's repository, since %s is no folder", dir).Fixf("correct or unset core.hooksPath there")
	}
	return filepath.Join(dir, "post-commit"), nil
}

func siteWorkTree(ctx context.Context, cfg *config.Config) (string, error) {
	root := diag.ShortPath(cfg.Site.Root)
	if _, err := os.Stat(cfg.Site.Root); err != nil {
		return "", diag.Errorf("the site's folder %s does not exist", root).Fixf("generate the site, or correct site.root in cg.toml")
	}
	top, err := git.Repo{Dir: cfg.Site.Root}.Run(ctx, "rev-parse", "--show-toplevel")
	if errors.As(err, new(*git.Error)) {
		return "", diag.Errorf("%s is not in a git repository that cg can use: %v", root, err).
			Fixf("without one, run `cg site impact --against DIR` on an earlier copy of the site")
	}
	return top, err
}

// readHook returns a hook's text, and whether cg may add lines to it. What a link leads to
// may serve other repositories, and a hook that is not executable must stay switched off.
func readHook(file string) (script string, editable bool, err error) {
	info, err := os.Lstat(file)
	if err != nil || !info.Mode().IsRegular() {
		return "", false, err
	}
	data, err := os.ReadFile(file)
	return string(data), info.Mode()&0o100 != 0 && shellShebang.Match(data), err
}

func hookError(file string, err error) error {
	fix := "make it and its folder writable"
	if errors.Is(err, atomicfile.ErrChanged) {
		fix = "run the command again"
	}
	return diag.Errorf("cannot change the hook: %v", err).At(file, 0).Fixf("%s", fix)
}
