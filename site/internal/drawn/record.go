package drawn

import (
	"path"
	"slices"
	"time"

	"github.com/cwlin4916/collaborative-generation/internal/phrase"
	"github.com/cwlin4916/collaborative-generation/site/internal/browser"
	"github.com/cwlin4916/collaborative-generation/site/internal/cache"
)

// An Attempt is one try at drawing a page: what it depended on, and what went wrong.
type Attempt struct {
	Sum      string            // of the page
	Settings string            // that reach the browser
	Files    map[string]string // the digest of each file that the page asked for; "" if it was missing
	Fetched  map[string]string // and of each that it got from another host
	Expires  time.Time         // after a failure that may not come again, or at the end of the day that it asked for; else zero

	Failure, Fix              string
	Redirects                 bool // that is the failure
	Passing                   bool // The failure may not come again.
	NoBrowser                 bool // or that
	Thrown, Missing, Refused  []string
	Dialog, Dated, Unfinished bool // as in browser.Drawing

	MoreBlocks, MoreText int // than the page's file has
}

// A drawing is an attempt with what it drew.
type drawing struct {
	Attempt
	HTML  string // as UTF-8, with the mark that says so
	Twice string // what the page drew the other time, if it was drawn twice with different blocks

	waiting bool // as in browser.Drawing
}

// A record is all that is remembered of one page of one version.
type record struct {
	Good   drawing // the last one that did not fail
	Failed Attempt // a later one, if any
}

// recordFormat changes when an older record could be misread. A record itself says what it was drawn from.
const recordFormat = "1"

func recordName(version, page string) string { return path.Join("drawn", version, cache.Digest(page)) }

func (s *Site) load(version, page string) record {
	return cache.LoadMadeBy[record](s.cfg, recordName(version, page), recordFormat)
}

func (s *Site) settings(p *Page) string {
	return cache.Digest(browser.Version(), s.cfg.Site.URL, p.Hosts)
}

// holds reports whether drawing the page now would be the same attempt again.
func (s *Site) holds(a Attempt, p *Page) bool {
	expired := !a.Expires.IsZero() && !time.Now().Before(a.Expires)
	if expired || a.Sum != p.Static.Sum || a.Settings != s.settings(p) {
		return false
	}
	for path, digest := range a.Files {
		if s.digestOf(path) != digest {
			return false
		}
	}
	for address, digest := range a.Fetched {
		if s.outside.HasChanged(address, digest) {
			return false
		}
	}
	return true
}

// IsFinal reports whether the attempt holds for as long as the site's own files stay.
func (a Attempt) IsFinal() bool { return a.Expires.IsZero() && len(a.Fetched) == 0 }

// borrow returns another version's drawing of the same files, if there is one.
func (s *Site) borrow(p *Page) (drawing, bool) {
	for _, version := range []string{Working, Deployable, Published, Other} {
		if version == s.version {
			continue
		}
		r := s.load(version, p.Path())
		if s.holds(r.Good.Attempt, p) {
			return r.Good, true
		}
		// With no good drawing to compare with, a failure is the same in every version.
		if r.Good.HTML == "" && !r.Failed.Passing && s.holds(r.Failed, p) {
			return drawing{Attempt: r.Failed}, true
		}
	}
	return drawing{}, false
}

// Troubles lists what may have kept the page from drawing all that it has, the likeliest cause first.
func (a Attempt) Troubles() (list []string) {
	for _, host := range a.Refused {
		list = append(list, "it may not load from "+host)
	}
	for _, name := range a.Missing {
		list = append(list, "it loads "+name+", which is missing")
	}
	for _, thrown := range a.Thrown {
		const longest = 200
		list = append(list, "its script failed: "+phrase.Line(thrown, longest))
	}
	return list
}

// newTrouble returns a trouble that an earlier attempt did not have, or "".
func (a Attempt) newTrouble(earlier Attempt) string {
	for _, trouble := range a.Troubles() {
		if !slices.Contains(earlier.Troubles(), trouble) {
			return trouble
		}
	}
	return ""
}
