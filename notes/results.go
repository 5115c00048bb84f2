package notes

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/textfile"
)

// A Verdict is the state of one check of one block.
type Verdict string

// The verdicts.
const (
	Pending  Verdict = "pending"
	Proven   Verdict = "proven"
	Outdated Verdict = "stale"
	Failed   Verdict = "failed"
)

// A Result is what came of running an author's check on a block. It is pinned as a note is, and
// so follows its block. Results have a file of their own, which no reader of notes.json opens.
type Result struct {
	Check   string    `json:"check"`
	State   Verdict   `json:"state"`
	Ran     time.Time `json:"ran"`               // last, whatever came of it
	Files   string    `json:"files,omitempty"`   // a digest of the check when it proved the pinned text; "" if it never has
	Altered bool      `json:"altered,omitempty"` // the check has been edited since

	Note           // its By is the check's, and its Date that of the proof
	Issue struct{} `json:"issue,omitzero"` // these hide the note's
	Text  struct{} `json:"text,omitzero"`
}

// A Run is one run of a check.
type Run struct {
	Check, By, Files string
	Time             time.Time
	Passed           bool
	Confirmed        bool // the author says that the check fits the block as it is today
}

// Record takes in a run on a block. The result must be placed, or else new.
func (r *Result) Record(site *blocks.Index, b *blocks.Block, run Run) {
	// A check that was written for another text may pass without testing this one.
	fits := run.Confirmed || run.Files != r.Files
	if r.ID == "" {
		r.Check, r.ID = run.Check, derivedID(Note{Key: b.Key + " " + run.Check, Date: run.Time.String()}, 0)
	}
	r.Ran, r.By, r.State = run.Time.UTC(), run.By, Failed
	proves := run.Passed && fits
	if proves || r.Files == "" {
		r.Pin(site, b)
	}
	if proves {
		r.Files, r.Altered, r.Date = run.Files, false, run.Time.Format(time.DateOnly)
	}
	if run.Passed {
		r.judge()
	}
}

// judge gives its state to a result whose last run passed.
func (r *Result) judge() {
	if r.State = Proven; r.Stale != Current || r.Altered {
		r.State = Outdated
	}
}

// Why says in a few words what a result's state means.
func (r Result) Why() string {
	switch {
	case r.State == Failed:
		return "its last run failed"
	case r.Stale != Current:
		return r.Note.Why()
	case r.Altered:
		return "the check was edited"
	}
	return "it passed on " + r.Date
}

// PlaceResults returns the latest result of each check that a block asks for, with its state worked out.
func PlaceResults(site *blocks.Index, list []Result) (placed []Result) {
	if !site.HasTexts() {
		return list
	}
	for i, pin := range Place(site, Pins(list)) {
		r := list[i]
		if r.Note = pin; r.State != Failed {
			r.judge()
		}
		if b := site.Block(r.Key); r.Stale != Orphaned && b != nil && slices.Contains(site.Checks(b), r.Check) {
			placed = append(placed, r)
		}
	}
	return latest(placed, func(r Result) string { return r.Key + " " + r.Check })
}

// Pins returns the notes by which results follow their blocks.
func Pins(list []Result) []Note {
	pins := make([]Note, len(list))
	for i, r := range list {
		pins[i] = r.Note
	}
	return pins
}

// MergeResults joins two copies. Nobody edits a result, so the later run is right, and else the local copy.
func MergeResults(local, branch []Result) []Result {
	return latest(slices.Concat(local, branch), func(r Result) string { return r.ID })
}

// latest keeps the last run among results of one identity, and sorts by that.
func latest(list []Result, identity func(Result) string) []Result {
	slices.SortStableFunc(list, func(a, b Result) int { return cmp.Or(strings.Compare(identity(a), identity(b)), b.Ran.Compare(a.Ran)) })
	return slices.CompactFunc(list, func(a, b Result) bool { return identity(a) == identity(b) })
}

// ParseResults reads a checks.json. An error is a diagnostic in the named file.
func ParseResults(file string, data []byte) (list []Result, err error) {
	var byKey map[string][]Result
	if data, err = textfile.Decode(file, data); err == nil {
		err = json.Unmarshal(data, &byKey)
	}
	if err != nil {
		return nil, diag.Errorf("the results of the checks are damaged: %v", err).At(file, 0).Fixf("delete the file, and run `cg site verify`")
	}
	for key, results := range byKey {
		for _, r := range results {
			r.Key = key
			list = append(list, r)
		}
	}
	return MergeResults(list, nil), nil
}

// MarshalResults returns the results as a checks.json.
func MarshalResults(list []Result) []byte {
	byKey := map[string][]Result{}
	for _, r := range latest(slices.Clone(list), func(r Result) string { return r.Check + " " + r.ID }) {
		byKey[r.Key] = append(byKey[r.Key], r)
	}
	return encode(byKey)
}
