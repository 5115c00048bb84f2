package notes

import (
	"cmp"
	"slices"
	"strings"
	"time"

	json "github.com/go-json-experiment/json/v1"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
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

// A Result is what came of running an author's check on a block. It holds a pin as a note does, and
// so follows its block. Results have a file of their own, which no reader of notes.json opens.
type Result struct {
	Check   string    `json:"check"`
	State   Verdict   `json:"state"`
	Ran     time.Time `json:"ran"`               // last, whatever came of it
	Files   string    `json:"files,omitempty"`   // a digest of the check when it proved the pinned text; "" if it never has
	Altered bool      `json:"altered,omitempty"` // the check has been edited since

	ID   string `json:"id"`
	By   string `json:"by"`   // what the check is called on the page
	Date string `json:"date"` // of the proof

	pin.Pin

	Unknown map[string]json.RawMessage `json:",embed"` // the fields that this cg does not know
}

// A Run is one run of a check.
type Run struct {
	Check, By, Files string
	Time             time.Time
	Passed           bool
	Confirmed        bool // the author says that the check fits the block as it is today
}

// Record takes in a run on a block. The result must be placed, or else new.
func (r *Result) Record(site *pin.Site, b *blocks.Block, run Run) {
	if r.ID == "" {
		r.Check = run.Check
		r.ID = derivedID(Note{Pin: pin.Pin{Key: b.Key + " " + run.Check}, Date: run.Time.String()}, 0)
	}
	// A check that was written for another text may pass without testing this one.
	rewritten := run.Files != r.Files
	proves := run.Passed && (run.Confirmed || rewritten)
	switch j := site.Judge(r.Pin); {
	case proves && !rewritten && j.Block == b:
		r.Pin = site.Confirm(r.Pin, j)
	case proves, r.Files == "":
		r.Pin = site.Pin(b)
	}
	if proves {
		r.Files = run.Files
		r.Altered = false
		r.Date = run.Time.Format(time.DateOnly)
	}
	r.Ran = run.Time.UTC()
	r.By = run.By
	r.State = Failed
	if run.Passed {
		r.State = Proven
		r.judge()
	}
}

// judge gives its state to a result, unless its last run failed.
func (r *Result) judge() {
	switch {
	case r.State == Failed:
	case r.Stale != pin.Current, r.Altered:
		r.State = Outdated
	default:
		r.State = Proven
	}
}

// Why says in a few words what a result's state means.
func (r Result) Why() string {
	switch {
	case r.State == Failed:
		return "its last run failed"
	case r.Stale != pin.Current:
		return r.Pin.Why()
	case r.Altered:
		return "the check was edited"
	}
	return "it passed on " + r.Date
}

// PlaceResults returns the latest result of each check that a block asks for, with its state worked out.
// One whose page is missing or cannot be read is not dropped, or a run would later take its check for a new one.
func PlaceResults(site *pin.Site, list []Result) (placed []Result) {
	for _, r := range list {
		r.Pin = site.Place(r.Pin)
		r.judge()
		if !site.IsRead(r.Page) || r.isAskedFor(site) {
			placed = append(placed, r)
		}
	}
	return latest(placed, func(r Result) string { return r.Key + " " + r.Check + " " + r.Page })
}

// isAskedFor reports whether the block of a placed result still asks for its check.
func (r Result) isAskedFor(site *pin.Site) bool {
	b := site.Block(r.Key)
	return r.Stale != pin.Orphaned && b != nil && slices.Contains(site.Checks(b), r.Check)
}

// outgoingResults returns those of some placed results that the branch may have, and their pins:
// the ones that a published block asks for, and the ones that it has already.
func outgoingResults(site *pin.Site, list, onBranch []Result) (results []Result, pins []pin.Outgoing) {
	earlier := resultsByID(onBranch)
	for _, r := range list {
		o := pin.Outgoing{Pin: r.Pin}
		if was := earlier[r.ID]; was != nil {
			o.OnBranch = &was.Pin
		}
		switch {
		case site.IsRead(r.Page) && site.Judge(r.Pin).WaitsFor == "":
		case o.OnBranch != nil:
			r = *earlier[r.ID]
			o.Pin = r.Pin
		default:
			continue
		}
		results = append(results, r)
		pins = append(pins, o)
	}
	return results, pins
}

func resultsByID(list []Result) map[string]*Result {
	index := make(map[string]*Result, len(list))
	for i := range list {
		index[list[i].ID] = &list[i]
	}
	return index
}

// MergeResults joins two copies. Nobody edits a result, so the later run is right. The pins of one run are merged as a note's are.
func MergeResults(base, local, branch []Result) []Result {
	merged := latest(slices.Concat(local, branch), func(r Result) string { return r.ID })
	inBase := resultsByID(base)
	inLocal := resultsByID(local)
	inBranch := resultsByID(branch)
	for i, r := range merged {
		l, b := inLocal[r.ID], inBranch[r.ID]
		if l == nil || b == nil {
			continue
		}
		if was := inBase[r.ID]; was != nil && l.Ran.Equal(b.Ran) && pin.BranchIsLater(&was.Pin, l.Pin, b.Pin) {
			r.Pin = b.Pin
		}
		merged[i].Pin = r.Joined(l.Pin, b.Pin)
	}
	return merged
}

// latest keeps the last run among results of one identity, and sorts by that.
func latest(list []Result, identity func(Result) string) []Result {
	slices.SortStableFunc(list, func(a, b Result) int { return cmp.Or(strings.Compare(identity(a), identity(b)), b.Ran.Compare(a.Ran)) })
	return slices.CompactFunc(list, func(a, b Result) bool { return identity(a) == identity(b) })
}

// ParseResults reads a checks.json. An error is a diagnostic in the named file.
func ParseResults(file string, data []byte) (list []Result, err error) {
	var byKey map[string][]Result
	data, err = textfile.Decode(file, data)
	if err == nil {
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
	return MergeResults(nil, list, nil), nil
}

// MarshalResults returns the results as a checks.json.
func MarshalResults(list []Result) []byte {
	byKey := map[string][]Result{}
	for _, r := range latest(slices.Clone(list), func(r Result) string { return r.Check + " " + r.ID }) {
		byKey[r.Key] = append(byKey[r.Key], r)
	}
	return encode(byKey)
}
