package site

import (
	"cmp"
	"context"

	"golang.org/x/sync/errgroup"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/lock"
	"github.com/cwlin4916/collaborative-generation/internal/phrase"
	"github.com/cwlin4916/collaborative-generation/site/internal/cache"
	"github.com/cwlin4916/collaborative-generation/site/internal/checks"
	"github.com/cwlin4916/collaborative-generation/site/internal/notestore"
	"github.com/cwlin4916/collaborative-generation/site/internal/output"
	"github.com/cwlin4916/collaborative-generation/site/internal/scriptline"
	"github.com/cwlin4916/collaborative-generation/site/internal/source"
)

// BuildOptions adjusts Build.
type BuildOptions struct {
	NoInject bool
	Progress func(done, total int) // of pages; may be nil, and is called from several goroutines
}

// Build writes gh-pages/ and puts the script line on each page. If the pages or the notes
// have a fault, it writes neither.
func Build(ctx context.Context, cfg *config.Config, opts BuildOptions) (*Report, error) {
	release, err := lock.Site(ctx, cfg.Dir)
	if err != nil {
		return nil, err
	}
	defer release()
	b := &build{cfg: cfg, opts: opts}
	if err := b.list(); err != nil {
		return nil, err
	}
	b.listing.Tidy()
	if last := cache.Load[lastBuild](cfg, "build"); b.isAsAfter(ctx, last) {
		return &last.Report, nil
	}
	for _, step := range []func(context.Context) error{b.read, b.addLines, b.write} {
		if err := step(ctx); err != nil {
			return nil, err
		}
	}
	b.remember()
	return &b.report, nil
}

// lastBuild is cached so that the next can stop at once if no file says anything new.
type lastBuild struct {
	Input  string // a digest
	Output string // a stamp
	Loaded source.Loaded
	Report Report
}

// A build is what the steps of Build hand on to each other.
type build struct {
	cfg  *config.Config
	opts BuildOptions

	listing *source.Listing
	pages   *Pages
	store   *notestore.Working
	cache   *output.Cache
	edits   scriptline.Edits
	report  Report
}

func (b *build) list() (err error) {
	folder := source.Working(b.cfg)
	folder.Progress = b.opts.Progress
	b.listing, err = folder.List()
	return err
}

// isAsAfter reports whether all that a build reads, its own output included, is as the last one left it.
func (b *build) isAsAfter(ctx context.Context, last lastBuild) bool {
	if last.Output == "" || !b.listing.Unchanged(last.Loaded) {
		return false
	}
	b.listing.Identify(ctx)
	return last.Input == b.input() && last.Output == output.Stamp(b.cfg)
}

func (b *build) input() string {
	return cache.Digest(b.listing.Digest(), b.opts.NoInject, b.cfg.Checks, checks.Digests(b.cfg))
}

// read takes in the pages and the notes side by side.
func (b *build) read(ctx context.Context) (err error) {
	var loading errgroup.Group
	loading.Go(func() (err error) {
		b.cache = output.LoadCache(b.cfg)
		b.store, err = notestore.Load(b.cfg)
		if err == nil {
			b.cache.Render(b.store.Notes)
		}
		return err
	})
	b.pages, err = sound(b.listing.Scan(ctx))
	err = cmp.Or(err, loading.Wait(), b.rememberDrafts(ctx))
	if err == nil {
		b.report.Parsed = b.pages.Parsed()
	}
	return err
}

// rememberDrafts lets the next deploy know a draft though another branch has been checked out meanwhile.
func (b *build) rememberDrafts(ctx context.Context) error {
	if b.cfg.Site.Git != "" {
		return nil
	}
	if _, err := b.listing.Drafts(ctx); err != nil {
		return nil //nolint:nilerr // A build needs no git. If git cannot tell, the deploy stops and says so.
	}
	return b.listing.RememberDrafts()
}

func (b *build) addLines(ctx context.Context) error {
	// The state goes first, since it has to know an address before any page does.
	changed, err := b.store.Save()
	if changed {
		b.report.Written++
	}
	if err != nil || b.opts.NoInject {
		return err
	}
	ours := b.addresses()
	bare := b.pages.Bare(ours)
	b.edits, err = scriptline.Rewrite(ctx, b.pages.Root(), bare, func(page string, data []byte) []byte {
		if _, sum := scriptline.Scan(data); sum != b.pages.Page(page).Sum {
			return data // it is being written again, and may be empty or half done
		}
		return ours.With(page, data)
	})
	b.report.Injected = b.edits.Changed
	if err != nil || b.report.Injected == 0 {
		return err
	}
	// A fault names lines, which have moved.
	if b.listing.Reread(bare) && len(b.pages.Faults) == 0 {
		return nil
	}
	if err := b.list(); err != nil {
		return err
	}
	b.pages, err = sound(b.listing.Scan(ctx))
	return err
}

func (b *build) addresses() scriptline.Addresses { return scriptline.NewAddresses(b.cfg, b.store.URLs) }

func (b *build) write(ctx context.Context) error {
	before := b.store.Notes
	output.Date(b.pages.Index, b.cache.Revs(b.cfg, b.pages.Index))
	written, err := writeOutput(ctx, b.cfg, b.pages, b.store, b.cache)
	if err != nil {
		return err
	}
	if b.cfg.Site.Git == "" { // A deploy then takes these pages in.
		if err := recordLined(b.cfg, b.store.State, b.pages); err != nil {
			return err
		}
	}
	b.report.Written += written
	b.report.Counts = count(b.pages, b.store.Notes)
	b.report.Moves = moves(before, b.store.Notes)
	b.report.Warnings = append(b.pages.Summary(), unpinned(b.cfg, b.store.Notes)...)
	return nil
}

// remember lets the next build stop early, unless another writer has left it work to do.
// It then adds the warnings that hold for this build alone.
func (b *build) remember() {
	var busy []string
	if !b.opts.NoInject {
		busy = b.pages.Bare(b.addresses())
	}
	loaded, final := b.pages.Loaded()
	if written := output.Stamp(b.cfg); final && busy == nil && b.store.IsAsSaved() {
		cache.Save(b.cfg, "build", lastBuild{b.input(), written, loaded, Report{Counts: b.report.Counts, Warnings: b.report.Warnings}})
	}
	b.report.Warnings = append(b.report.Warnings, b.edits.Warnings()...)
	if busy != nil {
		b.report.Warnings = append(b.report.Warnings, diag.Warnf("left without the script line, since another program was writing them: %s", phrase.Few(busy)).
			Fixf("run `cg site build` again when your generator has finished"))
	}
}

// writeOutput places the working notes under the dated pages, and brings gh-pages/ up to
// date with both. It counts the files that it wrote or deleted.
func writeOutput(ctx context.Context, cfg *config.Config, pages *Pages, w *notestore.Working, c *output.Cache) (int, error) {
	w.Render = c.Render
	if err := w.Change(func(set notestore.Set) (notestore.Set, error) { return set.Placed(pages.Site), nil }); err != nil {
		return 0, err
	}
	written, err := output.Generator{Config: cfg, Site: pages.Graph, Set: w.Set, Stored: output.OnDisk(cfg)}.Write(ctx, c)
	return w.Written + written, err
}
