// Package status says what waits for the maintainer, and where readers comment. It reads the
// mirror and the pages, uses no network, and writes only local/report.html.
package status

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/cwlin4916/collaborative-generation/bot"
	"github.com/cwlin4916/collaborative-generation/bot/threads"
	"github.com/cwlin4916/collaborative-generation/internal/atomicfile"
	"github.com/cwlin4916/collaborative-generation/internal/config"
)

// Activity is the figures of the report. Its lists are whole, where the page shows their heads.
type Activity struct {
	File string `json:"file"` // the page
	Status
	Readers  int `json:"readers"`  // who wrote anything, apart from the maintainer and bots
	Unplaced int `json:"unplaced"` // threads without a block

	Weeks   []Week          `json:"weeks"` // from the first thread's to this one
	Blocks  []BlockActivity `json:"blocks"`
	Answers []FirstAnswers  `json:"answers"` // by the author, a reader, the bot
}

// A Week counts the threads that were opened in it.
type Week struct {
	Start      string               `json:"start"` // a Monday, in UTC
	Threads    int                  `json:"threads"`
	AnsweredBy map[bot.Answerer]int `json:"answered_by"` // first, whenever that was
}

// BlockActivity is a block that has threads or stale notes. The one with most readers comes first.
type BlockActivity struct {
	Key     string `json:"key"`
	Title   string `json:"title"` // its key, if the block is gone
	Page    string `json:"page"`
	URL     string `json:"url"` // "" if it is gone
	Threads int    `json:"threads"`
	Readers int    `json:"readers"`
	Waiting int    `json:"waiting"`
	Stale   int    `json:"stale"`
	Issues  []int  `json:"issues"`
}

// FirstAnswers is how long threads waited that got their first answer from one side.
type FirstAnswers struct {
	By      bot.Answerer `json:"by"`
	Threads int          `json:"threads"`
	Median  int64        `json:"median_seconds"`
	Longest int64        `json:"longest_seconds"`

	waits []time.Duration // sorted
}

var answerers = []bot.Answerer{bot.ByAuthor, bot.ByReader, bot.ByBot}

// WriteReport writes local/report.html, without the network.
func WriteReport(ctx context.Context, cfg *config.Config) (*Activity, error) {
	s, err := TakeSnapshot(ctx, cfg)
	if err != nil {
		return nil, err
	}
	s.addWords()
	now := time.Now()
	a := s.activity(now)
	a.File = cfg.Local("report.html")
	page, err := s.draw("report.html", a, Links{Thread: cfg.Comments.IssueURL}, now)
	if err != nil {
		return nil, err
	}
	if err := cfg.MakeLocal(); err != nil {
		return nil, err
	}
	_, err = atomicfile.Write(a.File, page, 0o600)
	return a, err
}

func (s *Snapshot) activity(now time.Time) *Activity {
	a := &Activity{Status: s.Status, Weeks: byWeek(s.threads, now), Answers: byAnswerer(s.threads)}
	a.countBlocks(s)
	return a
}

const week = 7 * 24 * time.Hour // Truncate counts from a Monday

func weekOf(t time.Time) string { return t.UTC().Truncate(week).Format(time.DateOnly) }

func byWeek(list []bot.ThreadState, now time.Time) []Week {
	weeks := []Week{}
	list = slices.DeleteFunc(slices.Clone(list), func(t bot.ThreadState) bool { return t.Opened().IsZero() })
	if len(list) == 0 {
		return weeks
	}
	slices.SortFunc(list, func(a, b bot.ThreadState) int { return a.Opened().Compare(b.Opened()) })
	for start := list[0].Opened().UTC().Truncate(week); len(list) > 0 || !start.After(now); start = start.Add(week) {
		w := Week{Start: weekOf(start), AnsweredBy: map[bot.Answerer]int{}}
		for ; len(list) > 0 && list[0].Opened().Sub(start) < week; list = list[1:] {
			w.Threads++
			if list[0].AnsweredBy != "" {
				w.AnsweredBy[list[0].AnsweredBy]++
			}
		}
		weeks = append(weeks, w)
	}
	return weeks
}

func byAnswerer(list []bot.ThreadState) (all []FirstAnswers) {
	for _, by := range answerers {
		f := FirstAnswers{By: by}
		for _, t := range list {
			if t.AnsweredBy == by {
				f.waits = append(f.waits, max(t.Answered.Sub(t.Opened()), 0))
			}
		}
		f.Threads = len(f.waits)
		if f.Threads > 0 {
			slices.Sort(f.waits)
			f.Median = int64(medianOf(f.waits).Seconds())
			f.Longest = int64(f.waits[f.Threads-1].Seconds())
		}
		all = append(all, f)
	}
	return all
}

func medianOf(sorted []time.Duration) time.Duration {
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// readerSet holds accounts by id, since logins change.
type readerSet map[int64]bool

func (r readerSet) add(t *threads.Thread) {
	for _, c := range t.Comments {
		if p := c.Author; !p.Maintainer && !p.Bot && !p.Deleted() {
			r[p.ID] = true
		}
	}
}

func (a *Activity) countBlocks(s *Snapshot) {
	byKey := map[string]*BlockActivity{}
	readers := map[string]readerSet{}
	everyone := readerSet{}
	at := func(key string) *BlockActivity {
		if byKey[key] == nil {
			p := s.Place(key)
			byKey[key] = &BlockActivity{Key: key, Title: p.Name, Page: p.Page, URL: p.URL, Issues: []int{}}
			readers[key] = readerSet{}
		}
		return byKey[key]
	}
	for _, t := range s.threads {
		everyone.add(t.Thread)
		key := s.KeyOf(t.Thread)
		if key == "" {
			a.Unplaced++
			continue
		}
		b := at(key)
		readers[key].add(t.Thread)
		b.Threads++
		b.Readers = len(readers[key])
		b.Issues = append(b.Issues, t.Number)
		if t.Waits != "" {
			b.Waiting++
		}
	}
	for _, n := range s.Stale {
		at(n.Key).Stale++
	}
	a.Readers = len(everyone)
	a.Blocks = []BlockActivity{}
	for _, b := range byKey {
		a.Blocks = append(a.Blocks, *b)
	}
	slices.SortFunc(a.Blocks, func(x, y BlockActivity) int {
		return cmp.Or(y.Readers-x.Readers, y.Threads-x.Threads, y.Stale-x.Stale, cmp.Compare(x.Key, y.Key))
	})
}
