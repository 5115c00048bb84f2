package status

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/bot/threads"
	"github.com/cwlin4916/collaborative-generation/internal/depend"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/parallel"
	"github.com/cwlin4916/collaborative-generation/internal/phrase"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site"
)

// An Edit is one change of one statement, equation, macro or figure, with all that it touches.
type Edit struct {
	Key     string      `json:"key"` // what `cg note confirm --edit` takes
	Name    string      `json:"name"`
	Kind    depend.Kind `json:"kind"`
	Page    string      `json:"page"` // "" if no block holds it
	Line    int         `json:"line"`
	Gone    bool        `json:"gone"`
	Diff    string      `json:"diff"`    // as [-gone-]{+new+}
	Notes   []string    `json:"notes"`   // the ids of those that it marks, its own first
	Checks  []string    `json:"checks"`  // the keys of the blocks whose checks it has made stale
	Threads []int       `json:"threads"` // the open ones on it, or on what rests on it

	Found site.Edit `json:"-"`
}

// HowToJudge is the advice that ends a list of edits.
const HowToJudge = "`cg note confirm --edit KEY` says that an edit changes no mathematics. Otherwise `cg desk` leads through its notes."

// HowToKeep is the advice that ends a list of stale notes.
const HowToKeep = "`cg note confirm N` keeps a note for today's text, or moves it with --block. `cg note rm N` removes it."

// NewEdit describes an edit. threads has the numbers of the open ones by the keys of the edits that touch them.
func NewEdit(found site.Edit, threads map[string][]int) Edit {
	e := Edit{
		Key: found.Key, Name: found.Name, Kind: found.Kind, Gone: found.Gone, Diff: ChangeOf(found.Edit).Diff(),
		Notes: []string{}, Checks: []string{}, Threads: []int{}, Found: found,
	}
	if b := found.Block; b != nil {
		e.Page, e.Line = b.Page, b.Line
	}
	var others []string
	for _, n := range found.Notes {
		if n.Key == e.Key {
			e.Notes = append(e.Notes, n.ID)
		} else {
			others = append(others, n.ID)
		}
	}
	e.Notes = append(e.Notes, others...)
	for _, r := range found.Checks {
		e.Checks = append(e.Checks, r.Key)
	}
	for _, key := range found.Keys {
		e.Threads = append(e.Threads, threads[key]...)
	}
	slices.Sort(e.Threads)
	e.Threads = slices.Compact(e.Threads)
	return e
}

// ChangeOf returns the two texts of an edit. If the earlier one is lost there is no difference to show.
func ChangeOf(e pin.Edit) notes.Change {
	e.Before = cmp.Or(e.Before, e.After)
	return notes.ChangeOf(e)
}

// InWords says on one line what the edit is.
func (e Edit) InWords() string {
	switch diff := ChangeOf(e.Found.Edit).PlainDiff().String(); {
	case e.Gone:
		return "it is gone"
	case diff != "":
		return diff
	case e.Found.Before == "":
		return "its earlier text is not known"
	}
	return "the same words; emphasis, a picture or a link to another site differs"
}

// Touches counts the notes, checks and open threads. It is "" if there are none.
func (e Edit) Touches() string {
	var parts []string
	if len(e.Notes) > 0 {
		parts = append(parts, diag.Count(len(e.Notes), "note"))
	}
	if len(e.Checks) > 0 {
		parts = append(parts, diag.Count(len(e.Checks), "check"))
	}
	if len(e.Threads) > 0 {
		var numbers []string
		for _, number := range e.Threads {
			numbers = append(numbers, fmt.Sprint("#", number))
		}
		parts = append(parts, fmt.Sprintf("%s (%s)", diag.Count(len(e.Threads), "open thread"), phrase.Few(numbers)))
	}
	return strings.Join(parts, ", ")
}

// readEdits lists the edits of the author's copy of the pages that are still to be judged, those with most notes first.
func (s *Snapshot) readEdits() error {
	_, found, err := site.Edits(s.cfg, s.Working)
	if err != nil || len(found) == 0 {
		return err
	}
	threads := s.threadsByEdit()
	s.Edits = parallel.Map(found, func(e site.Edit) Edit { return NewEdit(e, threads) })
	return nil
}

func (s *Snapshot) threadsByEdit() map[string][]int {
	working := threads.NewLocator(s.Working.Site)
	numbers := map[string][]int{}
	keysOf := map[*blocks.Block][]string{}
	for _, t := range s.threads {
		if t.Closed {
			continue
		}
		b := working.BlockOf(t.Thread)
		if b == nil {
			continue
		}
		if keysOf[b] == nil {
			keysOf[b] = EditsThatTouch(s.Working.Graph, b)
		}
		for _, key := range keysOf[b] {
			numbers[key] = append(numbers[key], t.Number)
		}
	}
	return numbers
}

// EditWith returns the edit with a key, or nil.
func (s *Status) EditWith(key string) *Edit {
	if i := slices.IndexFunc(s.Edits, func(e Edit) bool { return e.Key == key }); i >= 0 {
		return &s.Edits[i]
	}
	return nil
}

// Unexplained returns the stale notes that no decision on an edit would settle: those whose block
// is gone, those with only a rev, errata, and those that are marked for readers alone.
func (s *Status) Unexplained() []StaleNote {
	marked := map[string]bool{}
	for _, e := range s.Edits {
		for _, id := range e.Notes {
			marked[id] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(s.Stale), func(n StaleNote) bool { return marked[n.ID] && !n.Erratum })
}
