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

// A drawer draws the pages that are due, and starts a browser when the first needs one.
type drawer struct {
	*Site
	ctx     context.Context
	now     time.Time // the date that each page is told
	start   func() (*browser.Browser, error)
	running atomic.Pointer[browser.Browser]
	steady  sync.Map // the values of Drawing.Chance that have been seen to change no block

	tried, hung atomic.Int64

	mu          sync.Mutex
	done, total int
}

func newDrawer(ctx context.Context, s *Site) *drawer {
	d := &drawer{Site: s, ctx: ctx, now: time.Now()}
	d.start = sync.OnceValues(func() (*browser.Browser, error) {
		program, err := browser.Find(s.cfg.Site.Browser)
		if err != nil {
			return nil, err
		}
		b, err := browser.Start(ctx, program)
		d.running.Store(b)
		return b, err
	})
	return d
}

func (d *drawer) close() {
	if b := d.running.Load(); b != nil {
		b.Close()
	}
}

// update gives a page its result, from its record if that holds and else from a new drawing.
func (d *drawer) update(p *Page) error {
	r := d.load(d.version, p.Path())
	var scanned *blocks.Page
	switch {
	case d.holds(r.Good.Attempt, p):
		r.Failed = Attempt{}
	case d.holds(r.Failed, p):
	default:
		drawn, ok := d.borrow(p)
		if !ok {
			drawn = d.draw(p)
		}
		if err := d.ctx.Err(); err != nil {
			return err
		}
		scanned = d.accept(p, &r, drawn)
	}
	if scanned == nil {
		scanned = p.scan(r.Good.HTML)
	}
	p.Scanned = scanned
	p.Result = d.result(p, r)
	d.advance()
	return nil
}

func (d *drawer) advance() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.done++
	if report, ok := d.ctx.Value(progressKey{}).(func(done, total int)); ok && d.running.Load() != nil {
		report(d.done, d.total)
	}
}

// accept enters a new drawing in the page's record, and returns its blocks unless it failed.
func (d *drawer) accept(p *Page, r *record, drawn drawing) *blocks.Page {
	if d.version == Other {
		*r = record{} // it is of some other revision
	}
	scanned := judge(p, &drawn, d.lastGood(p, *r))
	if drawn.Failure == "" {
		*r = record{Good: drawn}
	} else {
		r.Failed = drawn.Attempt
	}
	if !drawn.NoBrowser && !cache.SaveMadeBy(d.cfg, recordName(d.version, p.Path()), recordFormat, r) {
		d.html.Store(p.Path(), r.Good.HTML)
	}
	return scanned
}

func (d *drawer) result(p *Page, r record) Result {
	result := Result{Attempt: r.Good.Attempt, Version: d.version}
	if r.Failed.Failure != "" {
		result.Attempt = r.Failed
	}
	if p.Scanned == nil {
		return result
	}
	result.Digest = digest([]byte(r.Good.HTML))
	result.Links = RouteLinks(d.cfg.Site.URL, p.Static.Path, []byte(r.Good.HTML))
	if r.Good.Twice != "" {
		result.Unsteady = differingBlock(p.Scanned, p.scan(r.Good.Twice))
	}
	if d.version == Other { // the next revision will take its record
		d.html.Store(p.Path(), r.Good.HTML)
	}
	return result
}

// lastGood returns the drawing to compare a new one with. A version that has none yet takes the working one's.
func (d *drawer) lastGood(p *Page, r record) drawing {
	if r.Good.HTML == "" && d.version == Deployable {
		return d.load(Working, p.Path()).Good
	}
	return r.Good
}

// draw draws a page. If it has timers left, a patient drawing shows whether they bring more text. If it leaves something to chance,
// a second drawing shows whether a block depends on it. If it asks for the date, a drawing on another day shows where it prints that.
func (d *drawer) draw(p *Page) drawing {
	drawn, chance := d.attempt(p, asUsual)
	usual := asUsual
	if drawn.waiting {
		late, lateChance := d.attempt(p, patient)
		switch {
		case late.Passing:
			return late // The page would else lose its late text in this one drawing.
		case late.Failure == "" && addsText(p.scan(drawn.HTML), p.scan(late.HTML), late.waiting):
			drawn = late
			chance = lateChance
			usual = patient
		default: // Another day, or an edit of what it loads late, may still bring more.
			maps.Copy(drawn.Files, late.Files)
			drawn.Expires = cmp.Or(drawn.Expires, late.Expires)
		}
	}
	// A picture's hash must not depend on which pages were drawn before it.
	if _, isSteady := d.steady.Load(chance); chance != "" && (!isSteady || hasPicture(p.scan(drawn.HTML))) {
		switch second, _ := d.attempt(p, usual|otherDice); {
		case second.Failure != "":
		case differingBlock(p.scan(drawn.HTML), p.scan(second.HTML)) == "":
			d.steady.Store(chance, true)
		default:
			drawn.Twice = withoutLooseShapes(second.HTML, drawn.HTML)
			drawn.HTML = withoutLooseShapes(drawn.HTML, second.HTML)
		}
	}
	if drawn.Dated && drawn.Failure == "" {
		later, _ := d.attempt(p, usual|otherDay)
		if later.Passing {
			return later // The dates would else be in the hashes of this one drawing.
		}
		drawn.HTML = withoutLooseShapes(withoutDates(drawn.HTML, later.HTML), later.HTML)
	}
	return drawn
}

// givesUp reports whether most pages hang, as they do when a script that they share loops.
// To wait for each would take hours.
func (d *drawer) givesUp() bool {
	const enough = 6
	hung := d.hung.Load()
	return hung >= enough && 2*hung > d.tried.Load()
}

// hangLasts is how long a page that hung is left alone while its files stay. It may only have met a busy machine.
const hangLasts = time.Hour

// A variation is the set of things that a drawing gets in place of the usual random numbers, today's date and the usual time.
type variation int

const (
	otherDice variation = 1 << iota
	otherDay
	patient

	asUsual variation = 0
)

func (d *drawer) attempt(p *Page, v variation) (drawn drawing, chance string) {
	drawn.Settings = d.settings(p)
	passing := func(err error) (drawing, string) {
		cause := diag.From(err)[0]
		drawn.Passing = true
		drawn.Failure = cause.Message
		drawn.Fix = cmp.Or(cause.Fix, "run the command again")
		drawn.Expires = time.Now()
		return drawn, ""
	}
	b, err := d.start()
	if err != nil {
		drawn.NoBrowser = true
		return passing(err)
	}
	if d.givesUp() {
		return passing(diag.Errorf("it was not tried, since most of the pages before it hung").Fixf("mend the script that those share"))
	}
	source, err := d.read(p.Static.Path)
	if err != nil {
		return passing(err)
	}
	_, drawn.Sum = scriptline.Scan(source)
	loaded := &loads{read: d.read, digests: map[string]string{}}
	page := browser.Page{
		SiteURL: d.cfg.Site.URL, Path: p.Static.Path, Address: (&blocks.Page{Path: p.Path()}).Href(), HTML: source, Now: d.now,
		Read: loaded.file, Hosts: p.Hosts, Outside: d.outside, Second: v&otherDice != 0, Patient: v&patient != 0,
	}
	if v&otherDay != 0 {
		page.Now = anotherDay(d.now)
	}
	out, err := b.Draw(page)
	if err != nil {
		return passing(diag.Errorf("the browser stopped"))
	}
	d.tried.Add(1)
	drawn.Files = loaded.all()
	drawn.Fetched = out.Fetched
	drawn.Thrown = out.Thrown
	drawn.Missing = out.Missing
	drawn.Refused = out.Refused
	drawn.Dialog = out.Dialog
	drawn.Failure = out.Failure
	drawn.Dated = out.Dated
	drawn.Unfinished = out.Unfinished
	drawn.waiting = out.Waiting
	if out.Dated {
		const day = 24 * time.Hour
		drawn.Expires = d.now.Truncate(day).Add(day)
	}
	switch {
	case out.Passing:
		return passing(diag.Errorf("%s", out.Failure))
	case out.Hung:
		d.hung.Add(1)
		drawn.Passing = true
		drawn.Expires = time.Now().Add(hangLasts)
	case out.Failure != "":
		drawn.Redirects = true
		drawn.Fix = `if it has moved, say so with <meta http-equiv="refresh">, or add it to exclude in cg.toml`
	default:
		drawn.HTML = "\ufeff" + out.HTML // whatever encoding the page names
	}
	return drawn, out.Chance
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
