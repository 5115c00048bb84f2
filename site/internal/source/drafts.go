package source

import (
	"context"
	"encoding/json"
	"maps"
	"os"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/cwlin4916/collaborative-generation/internal/atomicfile"
	"github.com/cwlin4916/collaborative-generation/internal/git"
	"github.com/cwlin4916/collaborative-generation/site/internal/drawn"
)

// DraftsFile lists, in local/, the pages that a deploy has left out as drafts.
const DraftsFile = "draft-pages.json"

// Drafts returns the listed files that must stay private, in order: those that the site's git
// ignores, and those that were once left out and that it does not track yet. If git tracks no page,
// the site is a generator's output, and being ignored makes no page a draft. Git is asked once.
func (l *Listing) Drafts(ctx context.Context) ([]string, error) {
	if l.drafts != nil {
		return l.among(l.drafts), nil
	}
	tracked, err := l.knownToGit(ctx, "--cached")
	if err != nil && !git.IsNoRepository(err) {
		return nil, err
	}
	drafts := gitNames{}
	isPage := func(name string) bool { return IsPageName(name) && l.layout.owner(name) != nil }
	if slices.ContainsFunc(slices.Collect(maps.Keys(tracked)), isPage) {
		drafts, err = l.knownToGit(ctx, "--others", "--ignored", "--exclude-standard", "--directory")
		if err != nil {
			return nil, err
		}
	}
	for _, name := range l.earlierDrafts() {
		if !tracked.cover(name) {
			drafts[norm.NFC.String(name)] = true
		}
	}
	l.drafts = drafts
	return l.among(l.drafts), nil
}

// IsDraft reports whether a page, listed or not, is among those that Drafts found to be private.
func (l *Listing) IsDraft(page string) bool { return l.drafts.cover(page) }

func (l *Listing) earlierDrafts() (names []string) {
	data, _ := os.ReadFile(l.cfg.Local(DraftsFile))
	_ = json.Unmarshal(data, &names) // A list that is lost is begun again.
	return names
}

// RememberDrafts records what Drafts found, so that a draft stays one on a branch that neither
// tracks nor ignores it. The caller holds the site's lock.
func (l *Listing) RememberDrafts() error {
	stillPrivate := slices.DeleteFunc(l.earlierDrafts(), func(name string) bool { return !l.IsDraft(name) })
	names := slices.Compact(slices.Sorted(slices.Values(append(stillPrivate, l.among(l.drafts)...))))
	if len(names) == 0 {
		return os.RemoveAll(l.cfg.Local(DraftsFile))
	}
	data, err := json.MarshalIndent(names, "", "  ")
	if err == nil {
		err = l.cfg.MakeLocal()
	}
	if err == nil {
		_, err = atomicfile.WriteDurable(l.cfg.Local(DraftsFile), data, 0o600)
	}
	return err
}

// gitNames are the files and folders that git ls-files names. They are compared composed,
// since git on a Mac composes those that the disk has decomposed.
type gitNames map[string]bool

func (l *Listing) knownToGit(ctx context.Context, options ...string) (gitNames, error) {
	out, err := git.Repo{Dir: l.root}.Run(ctx, append([]string{"ls-files", "-z"}, options...)...)
	named := gitNames{}
	for name := range strings.FieldsFuncSeq(norm.NFC.String(out), func(r rune) bool { return r == 0 }) {
		named[strings.TrimSuffix(name, "/")] = true
	}
	return named, err
}

// cover reports whether a file is named, or a folder around it.
func (named gitNames) cover(name string) bool {
	name = norm.NFC.String(name)
	for name != "." && name != "/" && !named[name] {
		name = path.Dir(name)
	}
	return name != "." && named[name]
}

func (l *Listing) among(named gitNames) (paths []string) {
	for _, f := range l.files {
		if named.cover(f.path) {
			paths = append(paths, f.path)
		}
	}
	return paths
}

// WithoutDrafts returns the listing as it would be published. Its pages load nothing that Drafts
// found to be private, as readers cannot.
func (l *Listing) WithoutDrafts() *Listing {
	rest := l.Only(slices.DeleteFunc(l.Paths(), l.IsDraft))
	rest.private = l.drafts
	rest.version = drawn.Deployable
	return rest
}

// Only returns the listing with just some of its files, whose paths are in order.
func (l *Listing) Only(paths []string) *Listing {
	part := *l
	part.files = nil
	for _, f := range l.files {
		if _, found := slices.BinarySearch(paths, f.path); found {
			part.files = append(part.files, &file{path: f.path, workspace: f.workspace, stat: f.stat})
		}
	}
	part.isPart = l.isPart || len(part.files) < len(l.files)
	return &part
}
