// Package kept stores texts in files that are named by their content. So two copies merge by
// union, and a damaged file is known by its name and counts as missing.
//
// It knows nothing of what the files hold, beyond that it is JSON.
package kept

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strings"

	jsonv2 "github.com/go-json-experiment/json"
)

// Dir is the folder of the files, beside notes.json and in local/.
const Dir = "kept"

const nameBytes = 8

// Path returns where the file of a name is, with slashes.
func Path(name string) string { return Dir + "/" + name + ".json" }

// NameAt returns the name of the file at a path, if it is one that Path returns.
func NameAt(path string) (name string, ok bool) {
	name = strings.TrimSuffix(strings.TrimPrefix(path, Dir+"/"), ".json")
	return name, isName(name) && path == Path(name)
}

// isName guards each use of a name as a path: it comes from a file that readers may be able to edit.
func isName(name string) bool {
	return len(name) == 2*nameBytes && strings.Trim(name, "0123456789abcdef") == ""
}

func nameOf(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:nameBytes])
}

// A Shelf is where files are to be had, in memory or on disk. The zero Shelf is empty.
type Shelf struct{ sources []source }

type source interface {
	read(name string) []byte // nil if it is missing or damaged
	has(name string) bool
}

type inMemory map[string][]byte // by path

func (m inMemory) read(name string) []byte { return whole(name, m[Path(name)]) }
func (m inMemory) has(name string) bool    { return m.read(name) != nil }

// InFiles returns the shelf of some files, given by their paths.
func InFiles(files map[string][]byte) Shelf { return Shelf{[]source{inMemory(files)}} }

func whole(name string, data []byte) []byte {
	if nameOf(data) != name {
		return nil
	}
	return data
}

// File returns the file of a name, or nil if it is missing or damaged.
func (s Shelf) File(name string) []byte {
	for _, from := range s.sources {
		if data := from.read(name); data != nil {
			return data
		}
	}
	return nil
}

// Has reports whether File would return a file, without reading it if that can be helped.
func (s Shelf) Has(name string) bool {
	return slices.ContainsFunc(s.sources, func(from source) bool { return from.has(name) })
}

// Or returns the shelf that has the files of both.
func (s Shelf) Or(other Shelf) Shelf { return Shelf{slices.Concat(s.sources, other.sources)} }

// Get reads the file of a name into v, and reports whether it could.
func (s Shelf) Get(name string, v any) bool {
	data := s.File(name)
	return data != nil && jsonv2.Unmarshal(data, v) == nil
}

// Put adds v to the shelf, in memory, and returns its name. The file is one line with no
// line end, which leaves git nothing to convert.
func (s *Shelf) Put(v any) string {
	var out bytes.Buffer
	enc := json.NewEncoder(&out)
	enc.SetEscapeHTML(false)
	if err := enc.Encode(v); err != nil {
		panic(err) // only strings and numbers get here
	}
	data := bytes.TrimSpace(out.Bytes())
	name := nameOf(data)
	*s = InFiles(map[string][]byte{Path(name): data}).Or(*s)
	return name
}
