package preview

import (
	"net/url"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/site/internal/output"
	"github.com/cwlin4916/collaborative-generation/site/internal/source"
)

// candidates returns the files that a URL's path may stand for, as on GitHub Pages: a, a.html
// or a/index.html. A link from the root starts with the prefix under which the site is published.
func (s *snapshot) candidates(urlPath string) (names []string) {
	paths := []string{urlPath}
	site, _ := url.Parse(s.cfg.Site.URL) // the settings were checked
	if rest, ok := strings.CutPrefix(urlPath, site.Path); ok && site.Path != "/" {
		paths = append(paths, "/"+rest)
	}
	for _, p := range paths {
		base := strings.Trim(path.Clean(p), "/")
		if !strings.HasSuffix(p, "/") {
			names = append(names, base, base+".html")
		}
		names = append(names, path.Join(base, output.ListFile))
	}
	return names
}

// locate returns the first of the candidates that may be served, and its real path.
func (p *preview) locate(s *snapshot, urlPath string) (name, file string) {
	for _, name := range s.candidates(urlPath) {
		// The stat of a folder moves with each file in it, and an editor keeps several there.
		if asked := filepath.Join(s.cfg.Site.Root, name); !isDir(asked) {
			p.watcher.watch(asked)
		}
		if file := s.publicFile(name); file != "" {
			return name, file
		}
	}
	return "", ""
}

func isDir(name string) bool {
	info, err := os.Stat(name)
	return err == nil && info.IsDir()
}

// publicFile returns the real path of a file of the site, or "" if it must not be served:
// a dot-file, one outside the site, or one of the project's own, however it is reached.
func (s *snapshot) publicFile(name string) string {
	cfg := s.cfg
	root := source.RealPath(cfg.Site.Root)
	file, err := filepath.EvalSymlinks(filepath.Join(root, name))
	rel, _ := filepath.Rel(root, file)
	if err != nil || !filepath.IsLocal(rel) || strings.Contains("/"+name+"/"+rel, "/.") {
		return ""
	}
	var private []os.FileInfo // compared as files, since on a Mac LOCAL is local
	for _, own := range []string{cfg.Local(), cfg.File, cfg.Bot.Prompt} {
		if info, err := os.Stat(own); err == nil {
			private = append(private, info)
		}
	}
	for at := file; at != filepath.Dir(at); at = filepath.Dir(at) {
		info, err := os.Stat(at)
		if err != nil || at == file && !info.Mode().IsRegular() || slices.ContainsFunc(private, func(p os.FileInfo) bool { return os.SameFile(p, info) }) {
			return ""
		}
	}
	return file
}
