package desk

import (
	"cmp"
	"slices"
	"strconv"
	"time"
)

// listLength is how many rows show at once.
const listLength = 50

// A list is the middle column: a stretch of a folder's threads or notes.
type list struct {
	Title    string
	Total    int
	Rows     []row
	From, To int // the rows' places in the whole, from 1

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
	Place, Page      string
	State, StateName string
}

// fillList makes the list of the entries with these ids, and returns the id of the open one:
// the one that the parameter names, which need not be among them, or else the first that shows.
func (p *page) fillList(title, parameter string, ids []string, rowAt func(int) row) (open string) {
	open, p.Chosen = p.Query.Get(parameter), p.Query.Get(parameter) != ""
	start, _ := strconv.Atoi(p.Query.Get("start"))
	at := slices.Index(ids, open)
	if at >= 0 {
		start = at
	}
	start = max(min(start, len(ids)-1), 0) / listLength * listLength
	if !p.Chosen && len(ids) > 0 {
		open, at = ids[start], start
	}

	link := func(id string, start int) string {
		return p.link(parameter, id, "start", blankZero(start), "write", "", "from", "", "under", "")
	}
	l := &list{Title: title, Total: len(ids), From: start + 1, To: min(start+listLength, len(ids)), Own: link("", start), Self: link(open, 0)}
	group := ""
	for i := start; i < l.To; i++ {
		r := rowAt(i)
		r.URL, r.Open = link(ids[i], 0), i == at
		if r.Group == group {
			r.Group = ""
		} else {
			group = r.Group
		}
		l.Rows = append(l.Rows, r)
	}
	if start > 0 {
		l.Earlier = link("", start-listLength)
	}
	if l.To < len(ids) {
		l.Later = link("", l.To)
	}
	l.Place = at + 1
	if at > 0 {
		l.Before = link(ids[at-1], 0)
	}
	if at+1 < len(ids) {
		l.After = link(ids[at+1], 0)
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
