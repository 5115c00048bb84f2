package impact

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/delta"
	"github.com/cwlin4916/collaborative-generation/internal/depend"
)

// A FindingList is one kind of finding in words, for the terminal and for the checklist.
type FindingList struct {
	Heading string
	Total   int
	Items   []Finding // the first few
}

// A Finding is one thing to look at. Each field is one line, and all but Name may be empty.
type Finding struct {
	Name, Title string
	Page        string // relative to site.root
	Line        int
	Detail      string
}

// Lists puts the certain findings into words, at most limit of each kind. Empty lists are left out.
func (im *Impact) Lists(limit int) (lists []FindingList) {
	for _, list := range [...]FindingList{
		listOf("Changed", im.Changed, limit), listOf("Added", im.Added, limit), listOf("Moved", im.Moved, limit),
		listOf("Removed", im.Removed, limit), listOf("Affected", byUrgency(im.Affected, limit), limit), listOf("Dangling citations", im.Dangling, limit),
		listOf("Notes", im.Notes, limit), listOf("Open threads", im.Threads, limit), listOf("Checks", im.Checks, limit),
	} {
		if list.Total > 0 {
			lists = append(lists, list)
		}
	}
	return lists
}

// byUrgency reorders a list that will be cut short, so that the proofs which cite the edit are not lost among sections.
func byUrgency(all []AffectedBlock, limit int) []AffectedBlock {
	if len(all) <= limit {
		return all
	}
	rank := func(b AffectedBlock) int {
		switch {
		case b.Depth > 1, b.Use != nil, b.Kind == blocks.Section:
			return 2
		case b.Kind == blocks.Proof:
			return 0
		}
		return 1
	}
	return slices.SortedStableFunc(slices.Values(all), func(a, b AffectedBlock) int { return rank(a) - rank(b) })
}

func listOf[T interface{ finding() Finding }](heading string, all []T, limit int) FindingList {
	list := FindingList{Heading: heading, Total: len(all)}
	for _, item := range all[:min(len(all), limit)] {
		f := item.finding()
		f.Name, f.Title, f.Page, f.Detail = singleLine(f.Name), singleLine(f.Title), singleLine(f.Page), singleLine(f.Detail)
		list.Items = append(list.Items, f)
	}
	return list
}

func singleLine(text string) string { return strings.Join(strings.Fields(text), " ") }

func (b BlockRef) finding() Finding {
	return Finding{Name: b.Key, Title: b.Title, Page: b.Page, Line: b.Line}
}

func (b BlockRef) with(detail string) Finding {
	f := b.finding()
	f.Detail = detail
	return f
}

func (b ChangedBlock) finding() Finding {
	switch {
	case b.Inner:
		return b.with("only in the blocks within it")
	case b.Diff == "":
		return b.with("the same words; emphasis, an index, a picture or a link to another site differs")
	}
	return b.with(b.Diff)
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

var reasonWords = map[delta.Reason]string{
	delta.Edited: "changed", delta.Went: "removed", delta.Left: "moved away from the link",
	delta.New: "added", delta.Cited: "newly cited", delta.Uncited: "no longer cited",
}

func (b AffectedBlock) finding() Finding {
	last := len(b.Chain) - 1
	detail := "rests on "
	for _, key := range b.Chain[1:last] {
		detail += key + " → "
	}
	if skipped := b.Depth - last; skipped > 0 {
		detail += fmt.Sprintf("(%d more) → ", skipped)
	}
	cause := b.Chain[last]
	switch {
	case b.Use == nil:
	case b.Use.Kind == depend.Term:
		cause = fmt.Sprintf("the term “%s” → %s", b.Use.Name, cause)
	default:
		cause = b.Use.Title
	}
	return b.with(fmt.Sprintf("%s%s (%s)", detail, cause, reasonWords[delta.Reason(b.Reason)]))
}

func (l DanglingLink) finding() Finding {
	detail := "links to " + l.Href
	switch {
	case l.Kind == depend.Term:
		detail = fmt.Sprintf("uses the term “%s”, which %s defined", l.Name, l.Target)
	case l.Kind == depend.Macro:
		detail = fmt.Sprintf("uses the macro %s, whose definition is gone", l.Name)
	case l.MovedTo != "":
		detail += ", which is now " + l.MovedTo
	case l.Target != "":
		detail += ", which led to " + l.Target
	}
	return Finding{Name: l.Key, Page: l.Page, Line: l.Line, Detail: detail}
}

var effectWords = map[delta.Effect]string{
	delta.Changed: "its block changed", delta.Removed: "its block was removed",
	delta.Affected: "its block is affected", delta.Moved: "its block moved",
}

func (n TouchedNote) finding() Finding {
	detail := effectWords[delta.Effect(n.Effect)]
	if n.Stale != "" {
		detail = strings.TrimPrefix(detail+"; stale: "+string(n.Stale), "; ")
	}
	return Finding{Name: fmt.Sprintf("#%d on %s", n.Issue, n.Key), Title: n.Excerpt, Detail: detail}
}

func (t TouchedThread) finding() Finding {
	return Finding{Name: fmt.Sprintf("#%d on %s", t.Issue, t.Key), Title: t.Title, Detail: effectWords[delta.Effect(t.Effect)] + "; " + t.URL}
}
