package impact

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/internal/depend"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/internal/status"
	"github.com/cwlin4916/collaborative-generation/notes"
)

// A FindingList is one kind of finding in words, for the terminal and for the checklist.
type FindingList struct {
	Heading string
	Total   int
	Items   []Finding // the first few
	ToDo    bool      // each of them needs the author
	Advice  string    // on what to do with them
}

// A Finding is one thing to look at. Each text is one line, and all but Name may be empty.
type Finding struct {
	Name, Key string
	Page      string // relative to site.root
	Line      int
	Details   []string
}

// shortList is how many findings of one kind are shown unless all are asked for.
const shortList = 10

// Brief returns the first findings of the kinds that an author reads, starting with those that need a decision.
func (im *Impact) Brief() []FindingList { return nonEmpty(im.leading(shortList)) }

// All returns every finding.
func (im *Impact) All() []FindingList {
	const all = math.MaxInt
	return nonEmpty(append(im.leading(all),
		listOf("Notes", im.Notes, all), listOf("Open threads", im.Threads, all), listOf("Affected", im.Affected, all),
		listOf("Added", im.Added, all), listOf("Moved", im.Moved, all), listOf("Removed", im.Removed, all)))
}

func (im *Impact) leading(limit int) []FindingList {
	var toJudge, others []Edit
	for _, e := range im.Edits {
		if e.Touches() != "" {
			toJudge = append(toJudge, e)
		} else {
			others = append(others, e)
		}
	}
	marked := map[string]bool{}
	for _, e := range toJudge {
		for _, id := range e.Notes {
			marked[id] = true
		}
	}
	single := slices.DeleteFunc(slices.Clone(im.Notes), func(n TouchedNote) bool { return n.Stale == pin.Current || marked[n.ID] })
	return []FindingList{
		listOf("Edits to judge", toJudge, limit).toDo(status.HowToJudge),
		listOf("Notes to judge one by one", single, limit).toDo(status.HowToKeep),
		listOf("Dangling citations", im.Dangling, limit).toDo(""),
		listOf(checksHeading, im.Checks, limit).toDo("`cg site verify` runs them."),
		listOf("Edits that touch no note or thread", others, limit),
	}
}

const checksHeading = "Checks that are stale or failed"

// Counts sums up the blocks that Brief does not list. It is "" if there are none.
func (im *Impact) Counts() string {
	var parts []string
	count := func(n int, what string) {
		if n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, what))
		}
	}
	count(len(im.Changed), "changed")
	count(len(im.Affected), "affected")
	count(len(im.Added), "added")
	count(len(im.Moved), "moved")
	count(len(im.Removed), "removed")
	return strings.Join(parts, ", ")
}

func nonEmpty(lists []FindingList) []FindingList {
	return slices.DeleteFunc(lists, func(l FindingList) bool { return l.Total == 0 })
}

func (l FindingList) toDo(advice string) FindingList {
	l.ToDo, l.Advice = true, advice
	return l
}

func listOf[T interface{ finding() Finding }](heading string, all []T, limit int) FindingList {
	list := FindingList{Heading: heading, Total: len(all)}
	for _, item := range all[:min(len(all), limit)] {
		f := item.finding()
		f.Name = singleLine(notes.Plain(cmp.Or(f.Name, f.Key)))
		f.Page = singleLine(f.Page)
		if f.Key == f.Name {
			f.Key = ""
		}
		f.Details = slices.DeleteFunc(f.Details, func(detail string) bool { return detail == "" })
		for i, detail := range f.Details {
			f.Details[i] = singleLine(detail)
		}
		list.Items = append(list.Items, f)
	}
	return list
}

func singleLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func (e Edit) finding() Finding {
	var reach []string
	if touches := e.Touches(); touches != "" {
		reach = append(reach, "touches "+touches)
	}
	if e.Affects > 0 {
		reach = append(reach, "affects "+diag.Count(e.Affects, "block"))
	}
	details := []string{e.InWords()}
	if e.earlier != nil {
		details = append(details, "to judge, since it was last confirmed: "+e.earlier.InWords())
	}
	return Finding{Name: e.Name, Key: e.Key, Page: e.Page, Line: e.Line, Details: append(details, strings.Join(reach, "; "))}
}

func (b BlockRef) finding() Finding { return b.with("") }

func (b BlockRef) with(detail string) Finding {
	return Finding{Name: b.Name, Key: b.Key, Page: b.Page, Line: b.Line, Details: []string{detail}}
}

func (b MovedBlock) finding() Finding {
	switch {
	case b.FromPage != b.Page && b.From != b.Key:
		return b.with("was " + b.From + " on " + b.FromPage)
	case b.FromPage != b.Page:
		return b.with("was on " + b.FromPage)
	case b.From != b.Key:
		return b.with("was " + b.From)
	}
	return b.with("had another id")
}

func (b AffectedBlock) finding() Finding {
	const named = 4
	var way []string
	between := b.dependant.chain(named)[1:]
	for _, cited := range between {
		way = append(way, cited.Name)
	}
	if skipped := b.Depth - 1 - len(between); skipped > 0 {
		way = append(way, fmt.Sprintf("(%d more)", skipped))
	}
	if b.Use != nil && b.Use.Kind == depend.Term {
		way = append(way, "the term “"+b.Use.Name+"”")
	}
	way = append(way, b.dependant.cause.Title)
	what := map[string]string{"changed": "changed", "removed": "removed", "uncited": "now leads elsewhere"}[b.Reason]
	return b.with(notes.Plain(fmt.Sprintf("rests on %s: %s", strings.Join(way, " → "), what)))
}

func (l DanglingLink) finding() Finding {
	detail := "links to " + l.Href
	switch {
	case l.Kind == depend.Term:
		detail = notes.Plain(fmt.Sprintf("uses the term “%s”, which %s defined", l.Name, l.target))
	case l.Kind == depend.Macro:
		detail = fmt.Sprintf("uses the macro %s, whose definition is gone", l.Name)
	case l.MovedTo != "":
		detail += ", which is now " + l.MovedTo
	case l.Target != "":
		detail += ", which led to " + notes.Plain(l.target)
	}
	return Finding{Name: l.holder, Key: l.Key, Page: l.Page, Line: l.Line, Details: []string{detail}}
}

var effectWords = map[Effect]string{
	Changed: "its block changed", Removed: "its block was removed", Affected: "its block is affected", Moved: "its block moved",
}

func (n TouchedNote) finding() Finding {
	detail := effectWords[n.Effect]
	called := n.ID
	if n.Stale != pin.Current {
		detail = strings.TrimPrefix(detail+"; stale: "+string(n.Stale), "; ")
	}
	if n.Issue != 0 {
		called = fmt.Sprint("#", n.Issue)
	}
	return Finding{Name: called + " on " + cmp.Or(n.name, n.Key), Details: []string{n.Excerpt, detail}}
}

func (t TouchedThread) finding() Finding {
	return Finding{Name: fmt.Sprintf("#%d on %s", t.Issue, t.name), Details: []string{notes.Plain(t.Title), effectWords[t.Effect] + "; " + t.URL}}
}

func (c TouchedCheck) finding() Finding {
	return Finding{Name: c.Check + " on " + c.BlockName(), Key: c.Key, Page: c.Page, Line: c.Line, Details: []string{string(c.State) + ": " + notes.Plain(c.Why)}}
}
