package pin

import (
	"bytes"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	jsonv2 "github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/cwlin4916/collaborative-generation/internal/memo"
	"github.com/cwlin4916/collaborative-generation/internal/parallel"
)

// FileName is that of the file of records, beside notes.json and in local/.
const FileName = "pins.jsonl"

const fileVersion = 1

// A header is the first line of a file.
type header struct {
	Version int    `json:"v"`
	For     string `json:"for"` // a digest of the pins' needs, and of the lines that follow
}

// A File is stored records: a header, and then one to a line, sorted by id. So two copies merge
// by union, a damaged line loses one record, and git shows what a commit added.
// A line is decoded when it is first needed.
type File struct {
	data    []byte
	lines   func() map[string][]byte
	decoded memo.Map[string, *record] // by id
}

// NewFile returns the file with some content, which may be nil.
func NewFile(data []byte) *File {
	f := &File{data: data}
	f.lines = sync.OnceValue(f.splitLines)
	return f
}

// Records returns the file as records.
func (f *File) Records() Records { return Records{[]source{f}} }

func (f *File) header() (h header, rest []byte) {
	first, rest, _ := bytes.Cut(f.data, []byte("\n"))
	_ = json.Unmarshal(bytes.TrimPrefix(first, []byte("\ufeff")), &h) // One that is damaged vouches for nothing.
	return h, rest
}

func (f *File) splitLines() map[string][]byte {
	h, rest := f.header()
	if h.Version > fileVersion {
		return nil
	}
	lines := map[string][]byte{}
	for line := range bytes.Lines(rest) {
		if after, ok := bytes.CutPrefix(line, []byte(`{"id":"`)); ok {
			id, _, _ := bytes.Cut(after, []byte(`"`))
			lines[string(id)] = line
		}
	}
	return lines
}

// has goes by the end of the line. That of a reduced record, or of one that is cut off, is another.
func (f *File) has(id string) bool {
	line := bytes.TrimSpace(f.lines()[id])
	return bytes.HasSuffix(line, []byte("}}"))
}

func (f *File) get(id string) *record {
	line := f.lines()[id]
	if line == nil {
		return nil
	}
	return f.decoded.Get(id, func() *record {
		r := new(record)
		if jsonv2.Unmarshal(line, r) != nil {
			return nil
		}
		return r
	})
}

// Serves reports whether the file is whole and was written for just these pins, which have gained no record since.
func (f *File) Serves(pins []Pin) bool {
	hasOthers := func(p Pin) bool { return slices.ContainsFunc(p.records.sources, func(s source) bool { return s != f }) }
	if slices.ContainsFunc(pins, hasOthers) {
		return false
	}
	h, rest := f.header()
	return h.For == seal(pins, rest)
}

func seal(pins []Pin, lines ...[]byte) string {
	var ids []string
	for _, p := range pins {
		ids = append(ids, p.needs()...)
	}
	slices.Sort(ids)
	sum := sha256.New()
	fmt.Fprint(sum, slices.Compact(ids))
	for _, line := range lines {
		sum.Write(line)
	}
	return fmt.Sprintf("%.12x", sum.Sum(nil))
}

// Marshal returns the content of a File with all the records that some pins need, and no others. It is nil if there are none.
func Marshal(pins []Pin) []byte {
	var stored, sites Records
	var ofStored, ofSites []string
	for _, p := range pins {
		stored = stored.With(p.records)
		switch i := slices.IndexFunc(p.records.sources, isSite); {
		case i >= 0:
			sites = sites.With(Records{p.records.sources[i : i+1]})
			ofSites = append(ofSites, p.needs()...)
		case p.records.sources != nil:
			ofStored = append(ofStored, p.needs()...)
		}
	}
	// For a pin that has gained a record, the site gives today's key and name of each version. The others keep what they have.
	found := map[string]*record{}
	sites.With(stored).collect(found, ofSites)
	Records{slices.DeleteFunc(stored.sources, isSite)}.With(sites).collect(found, ofStored)
	if len(found) == 0 {
		return nil
	}
	lines := parallel.Map(slices.Sorted(maps.Keys(found)), func(id string) []byte { return found[id].asLine() })
	return bytes.Join(slices.Insert(lines, 0, line(header{fileVersion, seal(pins, lines...)})), nil)
}

func isSite(s source) bool {
	_, ok := s.(*offered)
	return ok
}

// collect adds the records with some ids, and all that those need.
func (r Records) collect(found map[string]*record, wanted []string) {
	for len(wanted) > 0 {
		slices.Sort(wanted)
		ids := slices.DeleteFunc(slices.Compact(wanted), func(id string) bool { return found[id] != nil })
		wanted = nil
		for i, rec := range parallel.Map(ids, r.toStore) {
			if rec != nil {
				found[ids[i]] = rec
				wanted = append(wanted, rec.needs()...)
			}
		}
	}
}

// toStore is get, but for a version that a file has whole. That needs no other record, so its line will do.
func (r Records) toStore(id string) *record {
	f, isFile := r.sources[0].(*File)
	if isFile && strings.HasPrefix(id, versionID) && f.has(id) && isAsWritten(f.lines()[id]) {
		return &record{line: f.lines()[id]}
	}
	return r.get(id)
}

// isAsWritten is false for a line that is damaged, or to which git has given another ending.
func isAsWritten(line []byte) bool {
	return bytes.HasSuffix(line, []byte("}\n")) && jsontext.Value(line).IsValid()
}

func (r *record) asLine() []byte {
	if r.line != nil {
		return r.line
	}
	return line(r)
}

func line(v any) []byte {
	data, err := jsonv2.Marshal(v, jsonv2.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		panic(err) // Only strings and numbers get here.
	}
	return append(data, '\n')
}
