package status

import (
	"bytes"
	"cmp"
	"embed"
	"fmt"
	"html/template"
	"maps"
	"slices"
	"time"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/bot"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/phrase"
	"github.com/cwlin4916/collaborative-generation/notes"
)

var (
	//go:embed *.html
	templates embed.FS
	//go:embed report.css
	pageStyle string

	// Style is the style sheet of the pictures. Its rules apply within the class "report".
	//
	//go:embed pictures.css
	Style string
)

// Links says where the pictures lead.
type Links struct {
	Thread func(number int) string
	// Threads gives the address of a list of threads. Without it a block's threads are listed
	// in place, and a mark leads to its block.
	Threads func(Filter) string
	// Text makes HTML of a title or a subject. Without it their formulas are spelt in ordinary characters.
	Text func(string) template.HTML
}

// to returns the address of a list of threads or, where there are no lists, another.
func (l Links) to(f Filter, otherwise string) string {
	if l.Threads == nil {
		return otherwise
	}
	return l.Threads(f)
}

// Pictures returns the report's pictures as a part of another page. They need Style, and no
// script or style attribute: all geometry is worked out here.
func (s *Snapshot) Pictures(links Links) (template.HTML, error) {
	now := time.Now()
	html, err := s.draw("pictures", s.activity(now), links, now)
	return template.HTML(html), err
}

// reportPage is what the templates draw.
type reportPage struct {
	*Activity
	Config *config.Config
	Now    time.Time
	Style  template.CSS

	SiteBlocks, Discussed int
	WithoutBlock          []int  // the threads
	MedianWait            string // "" if nothing has been answered
	Chart                 weekChart
	Delays                []delayRow
	DelayNames            []string
	Strips                []pageStrip
	Graphs                []neighbourhood
	Undrawn               int
}

func (s *Snapshot) draw(name string, a *Activity, links Links, now time.Time) ([]byte, error) {
	p := reportPage{
		Activity: a, Config: s.cfg, Now: now, Style: template.CSS(Style + pageStyle),
		SiteBlocks: s.index.Len(), Chart: chartWeeks(a.Weeks), Strips: s.stripPages(a, links),
	}
	p.Graphs, p.Undrawn = s.drawNeighbourhoods(a.Blocks, links)
	p.chartDelays()
	for _, b := range a.Blocks {
		p.Discussed += min(b.Threads, 1)
	}
	for _, t := range s.Select(Filter{Unplaced: true}) {
		p.WithoutBlock = append(p.WithoutBlock, t.Number)
	}
	t, err := s.templates(links, now)
	if err != nil {
		return nil, err
	}
	var out bytes.Buffer
	err = t.ExecuteTemplate(&out, name, p)
	return out.Bytes(), err
}

func (s *Snapshot) templates(links Links, now time.Time) (*template.Template, error) {
	return template.New("").Funcs(s.functions(links, now)).ParseFS(templates, "*.html")
}

func (s *Snapshot) functions(links Links, now time.Time) template.FuncMap {
	text := links.Text
	if text == nil {
		text = func(s string) template.HTML { return template.HTML(template.HTMLEscapeString(notes.Plain(s))) }
	}
	return template.FuncMap{
		"count": diag.Count, "line": phrase.Line, "spelt": notes.Plain, "fold": foldRows, "percent": percent, "text": text,
		"place": s.Place, "threadState": s.ThreadState, "subject": Subject, "headline": s.headline, "issue": links.Thread,
		"since":   func(t time.Time) string { return phrase.Span(now.Sub(t)) },
		"seconds": func(n int64) string { return phrase.Span(time.Duration(n) * time.Second) },
		"scaled":  func(rows []BlockActivity, most int) any { return map[string]any{"Rows": rows, "Most": most} },
		"side":    Side,

		"blockThreads":    func(key string) string { return links.to(Filter{Block: key}, "") },
		"weekThreads":     func(start string) string { return links.to(Filter{Week: start}, "") },
		"answeredThreads": func(by bot.Answerer) string { return links.to(Filter{AnsweredBy: by}, "") },
	}
}

// headline returns the words that wait. An old subject would hide them.
func (s *Snapshot) headline(t WaitingThread) string {
	if t.Waits == bot.HeldNote || s.ThreadState(t.Issue).OpeningWaits() {
		return t.Subject
	}
	return notes.Gist(t.First().Text)
}

// Side names who gave an answer.
func Side(by bot.Answerer) string {
	return map[bot.Answerer]string{bot.ByAuthor: "the author", bot.ByReader: "another reader", bot.ByBot: "the bot"}[by]
}

// foldRows returns how many of a list's rows stand open. A fold never hides fewer than three.
func foldRows(rows, open int) int {
	if rows < open+3 {
		return rows
	}
	return open
}

func percent(part, whole int) float64 {
	return float64(10_000*part/max(whole, 1)) / 100
}

// heat grades a number of threads from 0 to 3.
func heat(threads int) int {
	grade, _ := slices.BinarySearch([]int{0, 1, 4}, threads)
	return grade
}

type weekChart struct {
	Top     int // of the axis
	Columns []weekColumn
	Earlier int // threads before the first column
}

type weekColumn struct {
	Week
	Label string // of the axis
	Parts []weekPart
	Room  int // above it, up to the top of the axis
}

type weekPart struct {
	Class          string
	Threads, Below int
}

func chartWeeks(weeks []Week) (c weekChart) {
	const fewest, most, labels = 12, 104, 6
	if len(weeks) == 0 {
		return c
	}
	for ; len(weeks) > most; weeks = weeks[1:] {
		c.Earlier += weeks[0].Threads
	}
	start, _ := time.Parse(time.DateOnly, weeks[0].Start)
	for len(weeks) < fewest {
		start = start.AddDate(0, 0, -7)
		weeks = append([]Week{{Start: start.Format(time.DateOnly)}}, weeks...)
	}
	year := 0
	step := (len(weeks) + labels - 1) / labels
	for i, w := range weeks {
		column := weekColumn{Week: w}
		below := 0
		for _, by := range answerers {
			column.Parts = append(column.Parts, weekPart{string(by), w.AnsweredBy[by], below})
			below += w.AnsweredBy[by]
		}
		column.Parts = append(column.Parts, weekPart{"nobody", w.Threads - below, below})
		// A label runs to the right of its column, so the last columns have no room for one.
		if day := start.AddDate(0, 0, 7*i); i%step == 0 && len(weeks)-i >= step*2/3 {
			column.Label = day.Format("2 Jan")
			if day.Year() != year {
				column.Label = day.Format("2 Jan ’06")
				year = day.Year()
			}
		}
		c.Top = max(c.Top, 4, w.Threads)
		c.Columns = append(c.Columns, column)
	}
	for i := range c.Columns {
		c.Columns[i].Room = c.Top - c.Columns[i].Threads
	}
	return c
}

// A delayRow spreads one side's first answers over the spans of time.
type delayRow struct {
	FirstAnswers
	Counts []int
	Most   int // in any cell of the table
}

func (p *reportPage) chartDelays() {
	limits := []time.Duration{time.Hour, 6 * time.Hour, 24 * time.Hour, 3 * 24 * time.Hour, 7 * 24 * time.Hour}
	p.DelayNames = []string{"≤ 1 h", "≤ 6 h", "≤ 1 d", "≤ 3 d", "≤ 7 d", "later"}
	var all []time.Duration
	most := 0
	for _, f := range p.Answers {
		row := delayRow{FirstAnswers: f, Counts: make([]int, len(limits)+1)}
		for _, wait := range f.waits {
			i, _ := slices.BinarySearch(limits, wait)
			row.Counts[i]++
		}
		all = append(all, f.waits...)
		most = max(most, slices.Max(row.Counts))
		p.Delays = append(p.Delays, row)
	}
	for i := range p.Delays {
		p.Delays[i].Most = most
	}
	slices.Sort(all)
	if len(all) > 0 {
		p.MedianWait = phrase.Span(medianOf(all))
	}
}

// A pageStrip is a page from top to bottom, with a mark for each block that has threads.
type pageStrip struct {
	Path, Title, URL string
	List             string // the address of its threads, if they have one
	Threads          int
	Marks            []stripMark
}

type stripMark struct {
	Left, Width float64 // in per cent
	Heat        int
	Tip, URL    string
}

func (s *Snapshot) stripPages(a *Activity, links Links) []pageStrip {
	strips := map[string]pageStrip{}
	for _, b := range slices.Backward(a.Blocks) { // the hottest is drawn last, so on top
		page := s.index.Page(b.Page)
		if page == nil || b.Threads == 0 {
			continue
		}
		strip := strips[b.Page]
		strip.Path = page.Path
		strip.Title = s.PageTitle(page.Path)
		strip.URL = s.cfg.Site.URL + page.Href()
		strip.Threads += b.Threads
		strip.List = links.to(Filter{Page: page.Path}, "")
		// A block that a script draws has no known place.
		if i := slices.IndexFunc(page.Blocks, func(on *blocks.Block) bool { return on.Key == b.Key }); i >= 0 {
			strip.Marks = append(strip.Marks, stripMark{
				Left: percent(i, len(page.Blocks)), Width: percent(1, len(page.Blocks)), Heat: heat(b.Threads),
				Tip: fmt.Sprintf("%s: %s", notes.Plain(b.Title), diag.Count(b.Threads, "thread")), URL: links.to(Filter{Block: b.Key}, b.URL),
			})
		}
		strips[b.Page] = strip
	}
	return slices.SortedFunc(maps.Values(strips), func(x, y pageStrip) int { return cmp.Or(y.Threads-x.Threads, cmp.Compare(x.Path, y.Path)) })
}
