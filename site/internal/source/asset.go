package source

import (
	"context"
	"errors"
	"io"
	"os"
	"path"
	"strconv"
	"strings"

	"github.com/cwlin4916/collaborative-generation/internal/git"
)

// An asset is a file of the site that is no page, such as a figure. The clone of what is
// published has none checked out, and git fetches each when it is first read.

var errNoAsset = errors.New("the site has no such file")

// HasAsset reports whether there is a file at a path from the site's root.
func (p *Pages) HasAsset(ctx context.Context, name string) bool {
	if p.inClone() {
		_, ok := p.assetInClone(ctx, name)
		return ok
	}
	root := p.root
	if p.IsPublished() { // The copy has few files, and that one exists tells nothing of it.
		root = p.cfg.Site.Root
	}
	file, err := p.openAsset(root, name)
	return err == nil && file.Close() == nil
}

// Asset returns at most limit bytes of such a file. An error names no path of this machine.
func (p *Pages) Asset(ctx context.Context, name string, limit int64) ([]byte, error) {
	if p.inClone() {
		return p.fetchAsset(ctx, name, limit)
	}
	file, err := p.openAsset(p.root, name)
	if err != nil {
		return nil, errNoAsset
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, limit))
	if err != nil {
		return nil, errNoAsset
	}
	return data, nil
}

func (p *Pages) inClone() bool {
	return strings.HasPrefix(p.root+"/", p.cfg.Local("site")+"/")
}

// openAsset follows no link out of the site, and stays out of local/, which the site may hold.
func (p *Pages) openAsset(root, name string) (*os.File, error) {
	isLocal := func(name string) bool { return strings.HasPrefix(name, p.cfg.Local()+"/") }
	if isLocal(path.Join(root, name)) && !isLocal(root) {
		return nil, errNoAsset
	}
	file, err := os.OpenInRoot(root, name)
	if err != nil {
		return nil, err
	}
	if info, err := file.Stat(); err != nil || !info.Mode().IsRegular() {
		return nil, errors.Join(errNoAsset, file.Close())
	}
	return file, nil
}

func (p *Pages) assetInClone(ctx context.Context, name string) (blob string, ok bool) {
	line, err := git.Repo{Dir: p.root}.Run(ctx, "--literal-pathspecs", "ls-tree", "HEAD", "--", "."+path.Clean("/"+name))
	fields := strings.Fields(line) // mode, type, object, path
	if err != nil || len(fields) < 4 || !strings.HasPrefix(fields[0], "100") || strings.Contains(line, "\n") {
		return "", false
	}
	return fields[2], true
}

func (p *Pages) fetchAsset(ctx context.Context, name string, limit int64) ([]byte, error) {
	blob, ok := p.assetInClone(ctx, name)
	if !ok {
		return nil, errNoAsset
	}
	repo := git.Repo{Dir: p.root}
	size, err := repo.Remote(ctx, p.cfg.Site.Git, "cat-file", "-s", blob)
	if bytes, _ := strconv.ParseInt(size, 10, 64); bytes > limit {
		return nil, errors.New("it is too large")
	}
	var data []byte
	if err == nil {
		data, err = repo.Pipe(ctx, nil, "cat-file", "blob", blob)
	}
	if err != nil {
		return nil, errors.New("it cannot be fetched from the site's repository")
	}
	return data, nil
}
