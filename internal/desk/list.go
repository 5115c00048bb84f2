package desk

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/cwlin4916/collaborative-generation/internal/worddiff"
)

// listLength is how many rows show at once.
const listLength = 50

// A list is the middle column: a stretch of a folder's threads or notes.
type list struct {
	Title    string
	Total    int
	Rows     []row
	From, To int // the rows' places in the whole, from 1

	Up             string // the address of what the list is a part of, if anything
	Earlier, Later string // the addresses of the stretches around this one
	Own            string // the address of the list alone
	Self           string // that of the list with its open entry
	Place          int    // of that entry in the whole, from 1; 0 if it is not in the list
	Before, After  string // the addresses of the entries around it
	Next           string // where to go once the open entry is dealt with; "" if there is no other
}

// A row stands for a thread or a note.
type row struct {
	Group            string // the heading above it, if it is the first under that
	Together         bool   // it is one of several rows on one statement
	Shared           string // what those have in common, if it is the first of them
	URL              string
	Scope            string // under which the browser keeps what is typed there
	Open             bool
	Who              string
	Time             time.Time
	Subject, Words   string
	Edit             worddiff.Line
	Place, Page      string
	State, StateName string
}

func (r row) under(heading string) row {
	r.Group = heading
	return r
}

// An entry is a thread, an edit or a note, as an address names it.
type entry struct{ parameter, id string }

var entryParameters = []string{"thread", "edit", "note"}

func entriesOf(parameter string, ids []string) []entry {
	entries := make([]entry, len(ids))
	for i, id := range ids {
		entries[i] = entry{parameter, id}
	}
	return entries
}

// open puts an entry into the pane.
func (p *page) open(e entry) error {
	switch e.parameter {
	case "thread":
		p.openThread(e.id)
	case "edit":
		return p.openEdit(e.id)
	case "note":
		return p.openNote(e.id)
	}
	return nil
}

// fillList makes the list of some entries, and returns the open one: the one that the address
// names, which need not be among them, or else the first that shows.
func (p *page) fillList(title string, entries []entry, rowAt func(int) row) (open entry) {
	for _, parameter := range entryParameters {
		if id := p.Query.Get(parameter); id != "" {
			open = entry{parameter, id}
			p.Chosen = true
		}
	}
	start, _ := strconv.Atoi(p.Query.Get("start"))
	at := slices.Index(entries, open)
	if at >= 0 {
		start = at
	}
	start = max(min(start, len(entries)-1), 0) / listLength * listLength
	if !p.Chosen && len(entries) > 0 {
		open, at = entries[start], start
	}

	link := func(e entry, start int) string {
		return p.link("thread", "", "edit", "", "note", "", e.parameter, e.id, "start", blankZero(start), "write", "", "from", "", "under", "")
	}
	l := &list{Title: title, Total: len(entries), From: start + 1, To: min(start+listLength, len(entries)), Own: link(entry{}, start), Self: link(open, 0)}
	group := ""
	for i := start; i < l.To; i++ {
		r := rowAt(i)
		r.URL = link(entries[i], 0)
		r.Open = i == at
		if r.Group == group {
			r.Group = ""
		} else {
			group = r.Group
		}
		l.Rows = append(l.Rows, r)
	}
	if start > 0 {
		l.Earlier = link(entry{}, start-listLength)
	}
	if l.To < len(entries) {
		l.Later = link(entry{}, l.To)
	}
	l.Place = at + 1
	if at > 0 {
		l.Before = link(entries[at-1], 0)
	}
	if at+1 < len(entries) {
		l.After = link(entries[at+1], 0)
	}
	l.Next = cmp.Or(l.After, l.Before)
	p.List = l
	return open
}

func blankZero(n int) string {
	if n == 0 {
		return ""
	}
	return strconv.Itoa(n)
}
