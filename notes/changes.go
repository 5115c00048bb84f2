package notes

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"sync"

	json "github.com/go-json-experiment/json/v1"

	"github.com/cwlin4916/collaborative-generation/internal/memo"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
)

// ChangesDir is the folder, beside notes.json, of the files from which the page shows what has changed under a note.
const ChangesDir = "kept"

const changesVersion = 1

// A changesFile is the content of one. Its name is the start of its SHA-256.
type changesFile struct {
	Version int      `json:"v"`
	Changes []Change `json:"changes"`
}

func changesName(data []byte) string { return fmt.Sprintf("%.8x", sha256.Sum256(data)) }

func changesPath(name string) string { return ChangesDir + "/" + name + ".json" }

// IsChangesPath reports whether a path, with slashes, is that of such a file.
func IsChangesPath(path string) bool {
	name := strings.TrimSuffix(strings.TrimPrefix(path, ChangesDir+"/"), ".json")
	return path == changesPath(name) && len(name) == len(changesName(nil)) && strings.Trim(name, "0123456789abcdef") == ""
}

// Attach returns notes that were just parsed, with the records of their pins and the files that read gives by their paths.
func Attach(list []Note, records pin.Records, read func(path string) []byte) []Note {
	list = slices.Clone(list)
	for i := range list {
		list[i].Pin = list[i].WithRecords(records)
		if name := list[i].ChangesFile; IsChangesPath(changesPath(name)) {
			list[i].changes = sync.OnceValue(func() []byte {
				if data := read(changesPath(name)); changesName(data) == name {
					return data
				}
				return nil
			})
		}
	}
	return list
}

// ChangesFiles returns the files that some notes name, by their paths. One that is lost is left out.
func ChangesFiles(list []Note) map[string][]byte {
	files := map[string][]byte{}
	for _, n := range list {
		if data := n.changesData(); data != nil {
			files[changesPath(n.ChangesFile)] = data
		}
	}
	return files
}

func (n Note) changesData() []byte {
	if n.ChangesFile == "" || n.changes == nil {
		return nil
	}
	return n.changes()
}

// Changes returns what has changed under a placed note. It returns nil for a current note, for
// one whose earlier text is lost, and for an edit that words cannot show, such as one of emphasis.
func (n Note) Changes() []Change {
	var file changesFile
	if json.Unmarshal(n.changesData(), &file) != nil || file.Version != changesVersion {
		return nil
	}
	return file.Changes
}

// Diff returns all the Changes on one line, each after its title if the note has several causes.
func (n Note) Diff() string {
	return n.diffs(func(c Change) (string, string) { return c.Title, c.Diff() })
}

// PlainDiff is Diff for a terminal, with formulas spelt in Unicode.
func (n Note) PlainDiff() string {
	return n.diffs(func(c Change) (string, string) { return Plain(c.Title), c.PlainDiff().String() })
}

func (n Note) diffs(spell func(Change) (title, diff string)) string {
	changes := n.Changes()
	var parts []string
	for _, c := range changes {
		title, diff := spell(c)
		if len(changes) > 1 || len(n.Because) > 1 {
			parts = append(parts, title+": "+diff)
		} else {
			parts = append(parts, diff)
		}
	}
	return strings.Join(parts, " | ")
}

// ChangeOf returns an edit as it is shown.
func ChangeOf(e pin.Edit) Change {
	return Change{Key: e.Key, Title: e.Name, Href: e.Href, Before: e.Before, After: e.After}
}

// changeFiles typesets each change once, however many notes it marks. It may be used by several goroutines.
type changeFiles struct{ typeset memo.Map[Change, []byte] }

// of returns the name and the content of the file for some edits, or nothing if there is nothing to see.
func (f *changeFiles) of(edits []pin.Edit) (name string, content func() []byte) {
	var changes []json.RawMessage
	for _, e := range edits {
		if e.Before == "" {
			continue
		}
		if data := f.marshal(ChangeOf(e)); data != nil {
			changes = append(changes, data)
		}
	}
	if changes == nil {
		return "", nil
	}
	data := encodeLine(map[string]any{"v": changesVersion, "changes": changes})
	return changesName(data), func() []byte { return data }
}

func (f *changeFiles) marshal(c Change) []byte {
	return f.typeset.Get(c, func() []byte {
		if c.HTML() == "" {
			return nil
		}
		return encodeLine(c)
	})
}
