package drawn

import (
	"cmp"
	"context"
	"maps"
	"sync"
	"sync/atomic"
	"time"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/site/internal/browser"
	"github.com/cwlin4916/collaborative-generation/site/internal/cache"
	"github.com/cwlin4916/collaborative-generation/site/internal/scriptline"
)

type progressKey struct{}

// WithProgress returns a context under which every drawing of pages reports how far it is.
// The function is called only once a browser runs, and last with done equal to total.
func WithProgress(ctx context.Context, report func(done, total int)) context.Context {
	return context.WithValue(ctx, progressKey{}, report)
}

// A pen draws the pages that are due, and starts a browser when the first needs one.
type pen struct {
	*Site
	ctx     context.Context
	start   func() (*browser.Browser, error)
	running atomic.Pointer[browser.Browser]
	steady  sync.Map // the values of Drawing.Chance that have been seen to change no block

	tried, hung atomic.Int64

	mu          sync.Mutex
	done, total int
}

func newPen(ctx context.Context, s *Site, total int) *pen {
	pen := &pen{Site: s, ctx: ctx, total: total}
	pen.start = sync.OnceValues(func() (*browser.Browser, error) {
		program, err := browser.Find(s.cfg.Site.Browser)
		if err != nil {
			return nil, err
		}
		b, err := browser.Start(ctx, program)
		pen.running.Store(b)
		return b, err
	})
	return pen
}

func (pen *pen) close() {
	if b := pen.running.Load(); b != nil {
		b.Close()
	}
}

// update gives a page its result, from its record if that holds and else from a new drawing.
func (pen *pen) update(p *Page) error {
	r := pen.load(pen.version, p.Static.Path)
	var scanned *blocks.Page
	switch {
	case pen.holds(r.Good.Attempt, p):
		r.Failed = Attempt{}
	case pen.holds(r.Failed, p):
	default:
		d, ok := pen.borrow(p)
		if !ok {
			d = pen.draw(p)
		}
		if err := pen.ctx.Err(); err != nil {
			return err
		}
		scanned = pen.accept(p, &r, d)
	}
	p.Result = pen.result(p, r, scanned)
	pen.advance()
	return nil
}

func (pen *pen) advance() {
	pen.mu.Lock()
	defer pen.mu.Unlock()
	pen.done++
	if report, ok := pen.ctx.Value(progressKey{}).(func(done, total int)); ok && pen.running.Load() != nil {
		report(pen.done, pen.total)
	}
}

// accept enters a new drawing in the page's record, and returns its blocks unless it failed.
func (pen *pen) accept(p *Page, r *record, d drawing) *blocks.Page {
	if pen.version == Other {
		*r = record{} // it is of some other revision
	}
	scanned := judge(p, &d, r.Good)
	if d.Failure == "" {
		*r = record{Good: d}
	} else {
		r.Failed = d.Attempt
	}
	if !d.NoBrowser && !cache.EncodeMadeBy(pen.cfg, recordName(pen.version, p.Static.Path), recordFormat, r).Write() {
		pen.html.Store(p.Static.Path, r.Good.HTML)
	}
	return scanned
}

func (pen *pen) result(p *Page, r record, scanned *blocks.Page) Result {
	result := Result{Attempt: r.Good.Attempt, Version: pen.version}
	if r.Failed.Failure != "" {
		result.Attempt = r.Failed
	}
	if scanned == nil {
		scanned = p.scan(r.Good.HTML)
	}
	if scanned == nil {
		return result
	}
	result.Scanned, result.Digest = scanned, digest([]byte(r.Good.HTML))
	if r.Good.Twice != "" {
		result.Unsteady = differingBlock(scanned, p.scan(r.Good.Twice))
	}
	if pen.version == Other { // the next revision will take its record
		pen.html.Store(p.Static.Path, r.Good.HTML)
	}
	return result
}

// draw draws a page. If that leaves something to chance, a second drawing shows whether a block depends on it.
func (pen *pen) draw(p *Page) drawing {
	d, chance := pen.attempt(p, false)
	if _, steady := pen.steady.Load(chance); chance == "" || steady {
		return d
	}
	switch second, _ := pen.attempt(p, true); {
	case second.Failure != "":
	case differingBlock(p.scan(d.HTML), p.scan(second.HTML)) == "":
		pen.steady.Store(chance, true)
	default:
		d.Twice = second.HTML
	}
	return d
}

// givesUp reports whether most pages hang, as they do when a script that they share loops.
// To wait for each would take hours.
func (pen *pen) givesUp() bool {
	const enough = 6
	hung := pen.hung.Load()
	return hung >= enough && 2*hung > pen.tried.Load()
}

// hangLasts is how long a page that hung is left alone while its files stay. It may only have met a busy machine.
const hangLasts = time.Hour

func (pen *pen) attempt(p *Page, second bool) (d drawing, chance string) {
	d.Settings = pen.settings(p)
	passing := func(err error) (drawing, string) {
		cause := diag.From(err)[0]
		d.Failure, d.Fix, d.Expires = cause.Message, cmp.Or(cause.Fix, "run the command again"), time.Now()
		return d, ""
	}
	b, err := pen.start()
	if d.NoBrowser = err != nil; d.NoBrowser {
		return passing(err)
	}
	if pen.givesUp() {
		return passing(diag.Errorf("it was not tried, since most of the pages before it hung").Fixf("mend the script that those share"))
	}
	source, err := pen.read(p.Static.Path)
	if err != nil {
		return passing(err)
	}
	_, d.Sum = scriptline.Scan(source)
	loaded := &loads{read: pen.read, digests: map[string]string{}}
	out, err := b.Draw(browser.Page{
		SiteURL: pen.cfg.Site.URL, Path: p.Static.Path, HTML: source, Read: loaded.file, Hosts: p.Hosts, Outside: pen.outside, Second: second,
	})
	if err != nil {
		return passing(diag.Errorf("the browser stopped"))
	}
	pen.tried.Add(1)
	d.Files, d.Fetched, d.Thrown, d.Missing, d.Refused, d.Dialog = loaded.all(), out.Fetched, out.Thrown, out.Missing, out.Refused, out.Dialog
	switch d.Failure = out.Failure; {
	case out.Passing:
		return passing(diag.Errorf("%s", out.Failure))
	case out.Hung:
		pen.hung.Add(1)
		d.Expires = time.Now().Add(hangLasts)
	case out.Failure != "":
		d.Redirects, d.Fix = true, `if it has moved, say so with <meta http-equiv="refresh">, or add it to exclude in cg.toml`
	default:
		d.HTML = "\ufeff" + out.HTML // whatever encoding the page names
	}
	return d, out.Chance
}

// loads are the files that one page asks for.
type loads struct {
	read    func(path string) ([]byte, error)
	mu      sync.Mutex
	digests map[string]string
}

func (l *loads) file(path string) ([]byte, error) {
	data, err := l.read(path)
	digest := digestIfRead(data, err)
	l.mu.Lock()
	defer l.mu.Unlock()
	l.digests[path] = digest
	return data, err
}

func (l *loads) all() map[string]string {
	l.mu.Lock()
	defer l.mu.Unlock()
	return maps.Clone(l.digests)
}
