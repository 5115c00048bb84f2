// Package notestore is the one way in and out for the notes and for all that travels with them.
//
// A Set is the notes and the results of checks, wherever they are stored: in gh-pages/, on the
// public branch, or as the base of a merge. Working is the copy in gh-pages/, and Working.Change
// alone writes it. The package touches no network.
package notestore

import (
	"fmt"
	"maps"
	"slices"

	"github.com/cwlin4916/collaborative-generation/internal/migrate"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/notes"
)

// NotesFile is where the notes are, in gh-pages/ and on the branch.
const NotesFile = "notes.json"

// ResultsFile is where the results of the author's checks are, if there are any.
const ResultsFile = "checks.json"

// A Set is what is merged between gh-pages/ and the branch, since it cannot be generated.
type Set struct {
	Notes   []notes.Note
	Results []notes.Result

	stored []*migrate.Stored // the files that it was read from
}

// Holds reports whether a file of gh-pages/ or of the branch is part of the set.
func Holds(name string) bool {
	return name == NotesFile || name == ResultsFile || name == pin.FileName || notes.IsChangesPath(name)
}

// Read takes a set from the branch's files, by name. where says how to name one in a message.
func Read(files map[string][]byte, where func(name string) string) (Set, error) {
	return read(migrate.Files{
		Read:  func(name string) []byte { return files[name] },
		Names: func() []string { return slices.Sorted(maps.Keys(files)) },
	}, pin.NewFile(files[pin.FileName]), where)
}

func read(files migrate.Files, records *pin.File, where func(name string) string) (b Set, err error) {
	if data := files.Read(NotesFile); data != nil {
		b.Notes, err = notes.Parse(where(NotesFile), data)
	}
	if data := files.Read(ResultsFile); data != nil && err == nil {
		b.Results, err = notes.ParseResults(where(ResultsFile), data)
	}
	b.Notes = notes.Attach(b.Notes, records.Records(), files.Read)
	b = b.WithRecords(records.Records())
	stored := migrate.Open(files)
	return Set{stored.Notes(b.Notes), stored.Results(b.Results), []*migrate.Stored{stored}}, err
}

// ParseNotes reads a notes.json of any release, whose notes are only to be compared with others.
func ParseNotes(file string, data []byte) ([]notes.Note, error) {
	list, err := notes.Parse(file, data)
	return migrate.Strip(list), err
}

// Files returns what Read reads.
func (b Set) Files() map[string][]byte {
	files := notes.ChangesFiles(b.Notes)
	maps.Copy(files, b.lists())
	if records := pin.Marshal(b.pins()); records != nil {
		files[pin.FileName] = records
	}
	return files
}

// lists returns the files of the notes and of the results themselves.
func (b Set) lists() map[string][]byte {
	files := map[string][]byte{NotesFile: notes.Marshal(b.Notes)}
	if len(b.Results) > 0 {
		files[ResultsFile] = notes.MarshalResults(b.Results)
	}
	return files
}

// pins returns those of the notes, and then those of the results.
func (b Set) pins() []pin.Pin {
	pins := notes.Pins(b.Notes)
	for _, r := range b.Results {
		pins = append(pins, r.Pin)
	}
	return pins
}

// withPins is the reverse of pins.
func (b Set) withPins(pins []pin.Pin) Set {
	b.Notes = slices.Clone(b.Notes)
	b.Results = slices.Clone(b.Results)
	for i := range b.Notes {
		b.Notes[i].Pin = pins[i]
	}
	for i := range b.Results {
		b.Results[i].Pin = pins[len(b.Notes)+i]
	}
	return b
}

// WithRecords returns the set with more records for its pins to read.
func (b Set) WithRecords(records pin.Records) Set {
	pins := b.pins()
	for i, p := range pins {
		pins[i] = p.WithRecords(p.Records().With(records))
	}
	return b.withPins(pins)
}

// Migrated returns the set with the pins of another reading moved to today's, as far as the site has their blocks.
func (b Set) Migrated(site *pin.Site) Set {
	return b.withPins(migrate.Pins(site, b.pins(), b.stored...))
}

// Adopted returns the set with a pin for each current note that has only a rev.
func (b Set) Adopted(site *pin.Site) Set {
	b.Notes = slices.Clone(b.Notes)
	for i, n := range b.Notes {
		b.Notes[i].Pin = site.Adopt(n.Pin)
	}
	return b
}

// Choosing returns the set with the pins that choose takes, of each note or result that another set has too.
func (b Set) Choosing(own Set, choose func(p, own pin.Pin) pin.Pin) Set {
	byID := map[string]pin.Pin{}
	for _, n := range own.Notes {
		byID[n.ID] = n.Pin
	}
	for _, r := range own.Results {
		byID[r.ID] = r.Pin
	}
	b.Notes = slices.Clone(b.Notes)
	b.Results = slices.Clone(b.Results)
	for i, n := range b.Notes {
		if other, ok := byID[n.ID]; ok {
			b.Notes[i].Pin = choose(n.Pin, other)
		}
	}
	for i, r := range b.Results {
		if other, ok := byID[r.ID]; ok {
			b.Results[i].Pin = choose(r.Pin, other)
		}
	}
	return b
}

// Placed returns the set with its notes under the site's blocks, and their states worked
// out. The pages must have their revs.
func (b Set) Placed(site *pin.Site) Set {
	b = b.Migrated(site)
	b.Notes = notes.Place(site, b.Notes)
	b.Results = notes.PlaceResults(site, b.Results)
	return b
}

// PlacedResults is Placed for the results alone.
func (b Set) PlacedResults(site *pin.Site) []notes.Result {
	b.Notes = nil
	return b.Placed(site).Results
}

// Ready returns the set as the preview shows it: placed and rendered.
func (b Set) Ready(site *pin.Site) Set {
	b = b.Placed(site)
	notes.Render(b.Notes)
	return b
}

// Published is Ready for the public branch, which has the set onBranch so far. branch gains the records of that.
func (b Set) Published(site *pin.Site, onBranch Set, branch pin.Branch) Set {
	for _, p := range onBranch.pins() {
		branch.Records = branch.Records.With(p.Records())
	}
	b = b.Migrated(site)
	b.Notes, b.Results = notes.Publish(site, branch, b.Notes, onBranch.Notes, notes.PlaceResults(site, b.Results), onBranch.Results)
	notes.Render(b.Notes)
	return b
}

// Merge joins the working set and the branch's, given what both last had in common.
func Merge(base, local, branch Set, keep notes.Side) (merged Set, conflicts []notes.Conflict) {
	merged.Notes, conflicts = notes.Merge(base.Notes, local.Notes, branch.Notes, keep)
	merged.Results = notes.MergeResults(base.Results, local.Results, branch.Results)
	merged.stored = slices.Concat(local.stored, branch.stored)
	return merged, conflicts
}

// Without returns the set without some of its notes.
func (b Set) Without(list []notes.Note) Set {
	ids := make(map[string]bool, len(list))
	for _, n := range list {
		ids[n.ID] = true
	}
	b.Notes = slices.DeleteFunc(slices.Clone(b.Notes), func(n notes.Note) bool { return ids[n.ID] })
	return b
}

// Describe returns a line of text for each note.
func Describe(prefix string, list []notes.Note) []string {
	lines := []string{}
	for _, n := range list {
		lines = append(lines, fmt.Sprintf("%s%s, by %s: %s", prefix, n, n.By, n.Excerpt()))
	}
	return lines
}
