package desk

import (
	"cmp"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/cwlin4916/collaborative-generation/bot"
	"github.com/cwlin4916/collaborative-generation/internal/status"
	"github.com/cwlin4916/collaborative-generation/notes"
)

// groups are the headings of what waits, in order.
var groups = []string{"Flagged for you", "Held notes", "Unanswered", "Drafts to send"}

func groupOf(w status.WaitingThread) int {
	switch {
	case w.Waits == bot.Flagged:
		return 0
	case w.Waits == bot.HeldNote:
		return 1
	case !w.Drafted:
		return 2
	}
	return 3
}

func (p *page) waiting() error {
	waiting := slices.SortedStableFunc(slices.Values(p.Waiting), func(a, b status.WaitingThread) int { return groupOf(a) - groupOf(b) })
	entries, rowAt := p.together(waiting, func(w status.WaitingThread) string { return groups[groupOf(w)] })
	return p.open(p.fillList(p.Folder.Title, entries, rowAt))
}

// toSettle lists the claimed errors that no author has closed, and then the open errata that came of no such thread.
func (p *page) toSettle() error {
	headings := []string{"Waiting for your answer", "Answered, and not settled", "Errata to fix"}
	rank := func(w status.WaitingThread) int {
		switch {
		case w.Waits != "":
			return 0
		case w.Erratum:
			return 2
		}
		return 1
	}
	list := slices.SortedStableFunc(slices.Values(p.ToSettle), func(a, b status.WaitingThread) int { return rank(a) - rank(b) })
	entries, threadAt := p.together(list, func(w status.WaitingThread) string { return headings[rank(w)] })
	errata := p.errataWithoutThread()
	return p.open(p.fillList(p.Folder.Title, append(entries, entriesOf("note", errata)...), func(i int) row {
		if i < len(entries) {
			return threadAt(i)
		}
		return p.noteRow(errata[i-len(entries)]).under(headings[2])
	}))
}

func (p *page) errataWithoutThread() (ids []string) {
	for _, n := range p.WorkingNotes {
		if n.OpenErratum() && !slices.ContainsFunc(p.ToSettle, func(w status.WaitingThread) bool { return w.Issue == n.Issue }) {
			ids = append(ids, n.ID)
		}
	}
	return ids
}

// together returns the entries and the rows of threads under their headings. Within a heading, those on one statement follow the first of them.
func (p *page) together(list []status.WaitingThread, heading func(status.WaitingThread) string) ([]entry, func(int) row) {
	type cluster struct{ heading, statement string }
	clusterOf := func(w status.WaitingThread) cluster {
		return cluster{heading(w), cmp.Or(p.statementOf(w.Key), threadScope(w.Issue))}
	}
	first := map[cluster]int{}
	size := map[cluster]int{}
	for i, w := range slices.Backward(list) {
		first[clusterOf(w)] = i
		size[clusterOf(w)]++
	}
	list = slices.SortedStableFunc(slices.Values(list), func(a, b status.WaitingThread) int { return first[clusterOf(a)] - first[clusterOf(b)] })
	ids := make([]string, len(list))
	for i, w := range list {
		ids[i] = strconv.Itoa(w.Issue)
	}
	return entriesOf("thread", ids), func(i int) row {
		r := p.threadRow(p.ThreadState(list[i].Issue))
		c := clusterOf(list[i])
		r.Group = c.heading
		r.StateName = ""
		r.Together = size[c] > 1
		if r.Together && (i == 0 || clusterOf(list[i-1]) != c) {
			r.Shared = fmt.Sprintf("%d on %s", size[c], p.Place(c.statement).Name)
		}
		return r
	}
}

// statementOf returns the key of the statement that a proof or a step belongs to, or else the key itself.
func (p *project) statementOf(key string) string {
	if p.Published == nil || p.Published.Block(key) == nil {
		return key
	}
	b := p.Published.Block(key)
	return p.Published.Home(cmp.Or(p.Published.Block(b.Statement), b)).Key
}

func (p *page) threads() error {
	filter := filterOf(p.Query)
	picked := p.Select(filter)
	ids := make([]string, len(picked))
	for i, t := range picked {
		ids[i] = strconv.Itoa(t.Number)
	}
	open := p.fillList(p.describe(filter), entriesOf("thread", ids), func(i int) row { return p.threadRow(picked[i]) })
	if open.id == "" && filter.Block != "" {
		p.Block = p.blockView(p.Published, filter.Block)
		p.Chosen = true
	}
	return p.open(open)
}

// threadRow names those who wait, with the first of their comments, or else who spoke last.
func (p *page) threadRow(t *bot.ThreadState) row {
	said := t.Waiting()
	if len(said) == 0 {
		said = []bot.Said{t.Latest()}
	}
	var who []string
	for _, s := range said {
		name := s.By
		if p.IsMaintainer(name) {
			name = "You"
		}
		if !slices.Contains(who, name) {
			who = append(who, name)
		}
	}
	place := p.Place(p.KeyOf(t.Thread))
	r := row{Who: strings.Join(who, ", "), Time: said[0].Time, Words: notes.Gist(said[0].Text), Place: place.Name, Page: place.Page}
	r.Scope = threadScope(t.Number)
	r.State, r.StateName = state(t)
	if t.Waits == "" || t.OpeningWaits() {
		r.Subject = status.OwnSubject(t.Thread) // an old subject would hide the words that wait
	}
	if t.Waits == bot.HeldNote {
		if held := t.Conversation(p.Config).Held; held != nil {
			r.Words = notes.Gist(held.Text)
		}
	}
	return r
}

func threadScope(number int) string { return "thread-" + strconv.Itoa(number) }

// state returns the class and the name of a thread's tag.
func state(t *bot.ThreadState) (class, name string) {
	switch {
	case t.Waits == bot.HeldNote:
		return "held", "held note"
	case t.Waits == bot.Unanswered && t.Drafted:
		return "draft", "draft"
	case t.Waits != "":
		return string(t.Waits), string(t.Waits)
	case t.ToSettle:
		return "flagged", "to settle"
	case t.Closed:
		return "closed", "closed"
	}
	return "", ""
}

func filterOf(query url.Values) status.Filter {
	return status.Filter{
		Block: query.Get("block"), Page: query.Get("page"), Week: query.Get("week"),
		AnsweredBy: bot.Answerer(query.Get("answered")), Reader: query.Get("reader"), Words: query.Get("q"),
	}
}

func filterLink(f status.Filter) string {
	return address("threads", url.Values{
		"block": {f.Block}, "page": {f.Page}, "week": {f.Week}, "answered": {string(f.AnsweredBy)}, "reader": {f.Reader}, "q": {f.Words},
	})
}

func (p *page) describe(f status.Filter) string {
	switch {
	case f.Block != "":
		return p.Place(f.Block).Name
	case f.Page != "":
		return p.PageTitle(f.Page)
	case f.Week != "":
		return "The week of " + f.Week
	case f.AnsweredBy != "":
		return "First answered by " + status.Side(f.AnsweredBy)
	case f.Reader != "":
		return "Threads with " + f.Reader
	case f.Words != "":
		return "Found"
	}
	return p.Folder.Title
}
