package migrate

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	json "github.com/go-json-experiment/json/v1"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/depend"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/internal/pin/match"
	"github.com/cwlin4916/collaborative-generation/notes"
)

// Formats 1 and 2 have the reading h1. A pin of format 1 is a hash and a digest for each citation.
// Format 2 adds the fields below, of which three name files in kept/.
const oldReading = "h1:"

var oldFields = [...]string{"uses", "kept", "kept_now", "grounds", "drawn"}

// Notes returns notes that were just read from the files, in today's format.
func (s *Stored) Notes(list []notes.Note) []notes.Note {
	for i := range list {
		if isOld(list[i].Pin) {
			list[i].ChangesFile = "" // It is in another form, and may hold the text of a block that was taken down.
		}
		list[i].Pin = s.convert(list[i].Pin, list[i].TakeUnknown(oldFields[:]...))
	}
	return list
}

// Results is Notes for the results of checks.
func (s *Stored) Results(list []notes.Result) []notes.Result {
	for i := range list {
		list[i].Pin = s.convert(list[i].Pin, list[i].Unknown)
		list[i].Unknown = nil
	}
	return list
}

// Strip returns notes that are only to be compared, without the fields of earlier formats.
func Strip(list []notes.Note) []notes.Note {
	for i := range list {
		list[i].TakeUnknown(oldFields[:]...)
	}
	return list
}

// oldFormat is what the indexes of format 1 or 2 say of the whole site, and the records that are made from the files.
type oldFormat struct {
	byKey  map[string]placedBlock
	byHash map[string]placedBlock
	nodes  map[string]string // the digest of each key's node, once the table has it
	table  pin.Table
}

type placedBlock struct {
	indexedBlock
	page string
}

func (s *Stored) readOldFormat() *oldFormat {
	o := &oldFormat{byKey: map[string]placedBlock{}, byHash: map[string]placedBlock{}, nodes: map[string]string{}}
	for _, name := range s.files.Names() {
		page, isIndex := strings.CutPrefix(name, "blocks/")
		if !isIndex {
			continue
		}
		page = strings.TrimSuffix(page, ".json")
		for _, b := range s.index(page).Blocks {
			if strings.HasPrefix(b.Hash, oldReading) {
				o.byKey[b.Key] = placedBlock{b, page}
				o.byHash[b.Hash] = placedBlock{b, page}
			}
		}
	}
	return o
}

func isOld(p pin.Pin) bool {
	return isEarlier(p) && strings.HasPrefix(p.Hash, oldReading) && p.Memory == ""
}

// convert returns a pin with records in place of its old fields and files. Its hashes stay.
func (s *Stored) convert(p pin.Pin, fields map[string]json.RawMessage) pin.Pin {
	if !isOld(p) {
		return p
	}
	o := s.old()
	name := func(field string) (name string) {
		_ = json.Unmarshal(fields[field], &name) // One that is missing names no file.
		return name
	}
	p.Memory = cmp.Or(name("kept_now"), name("kept"), "none")
	for _, file := range [...]string{name("kept"), name("kept_now")} {
		addMemory(&o.table, file, s.files.Read)
	}
	var file struct{ Grounds []ground }
	readKept(name("grounds"), s.files.Read, &file)
	if file.Grounds == nil {
		var uses map[string]string
		_ = json.Unmarshal(fields["uses"], &uses) // Format 1 has none.
		file.Grounds = groundsOfUses(uses)
	}
	root := pin.Node{On: o.addGrounds(p, file.Grounds)}
	const mostGrounds = 48 // A list of that length may have been cut.
	if name("grounds") == "" || len(file.Grounds) >= mostGrounds || !slices.ContainsFunc(file.Grounds, ground.isBlock) {
		root.On = append(root.On, o.addCited(p)...)
	}
	p.RestsOn = map[string]string{"earlier": digestOf(root)}
	o.table.AddNode(digestOf(root), root)
	return p.WithRecords(p.Records().With(o.table.Records()))
}

// readKept reads a file of kept/, whose name is the start of its SHA-256. It reports whether the file is whole.
func readKept(name string, read func(string) []byte, v any) bool {
	if name == "" || strings.Trim(name, "0123456789abcdef") != "" {
		return false
	}
	data := read("kept/" + name + ".json")
	return fmt.Sprintf("%.8x", sha256.Sum256(data)) == name && json.Unmarshal(data, v) == nil
}

// addMemory adds the memory in a kept file, and its texts as versions.
func addMemory(table *pin.Table, name string, read func(string) []byte) {
	m := new(match.Memory)
	if !readKept(name, read, m) {
		return
	}
	table.AddMemory(name, m)
	for part := m; part != nil; part = part.Statement {
		for _, t := range append([]match.Trace{part.Trace}, part.Rivals...) {
			table.AddVersion(pin.Version{Hash: t.Hash, Kind: depend.Statement, Role: part.Role, Key: t.Key, Page: t.Page, Name: t.Title, Title: t.Title, Text: t.Text})
		}
	}
}

// A ground is something that a block rested on in format 2, at any depth.
type ground struct {
	Kind, Name, Key, Title, Digest, Text string
	From                                 int // the ground that cites or uses it, by position; -1 is the block
}

func (g ground) isBlock() bool { return g.Kind == "block" }

// groundsOfUses stands in for a file of grounds that is lost.
func groundsOfUses(uses map[string]string) (list []ground) {
	for _, entry := range slices.Sorted(maps.Keys(uses)) {
		g := ground{Digest: uses[entry], From: -1}
		g.Kind, g.Name, _ = strings.Cut(entry, ":")
		if g.Kind == string(depend.Term) {
			g.Name, g.Key, _ = strings.Cut(g.Name, "@")
		}
		g.Title = "the " + g.Kind + " " + g.Name
		if !g.isBlock() {
			list = append(list, g)
		}
	}
	return list
}

// addGrounds adds a version and a node for each ground, and returns the digests of the nodes.
func (o *oldFormat) addGrounds(p pin.Pin, grounds []ground) (digests []string) {
	pages := map[int]string{-1: p.Page}
	for i, g := range grounds {
		v := pin.Version{Hash: g.Digest, Kind: depend.Kind(g.Kind), Key: g.Key, Page: pages[g.From], Name: g.Title, Text: g.Text}
		hash, _, _ := strings.Cut(g.Digest, " ") // A term has its definition's hash, and then that of the wording.
		holder := o.byKey[g.Key]
		if same, ok := o.byHash[hash]; ok && holder.Hash != hash {
			holder, v.Key = same, same.Key
		}
		switch {
		case g.isBlock():
			v.Kind = depend.Statement
			v.Title = g.Title
			v.Page = holder.page
		case v.Kind == depend.Term:
			v.Label = g.Name
			v.Title = g.Title
			v.Page = holder.page
		default:
			v.Label = equationLabel(v.Kind, g.Name)
			if page, _, elsewhere := strings.Cut(g.Name, "#"); elsewhere && v.Kind == depend.Equation {
				v.Page = page
			}
			v.Hash = fmt.Sprintf("%s%.6x", oldReading, sha256.Sum256([]byte(v.Hash+v.Label+v.Page))) // Two macros may have meant the same.
		}
		pages[i] = v.Page
		o.table.AddVersion(v)
		node := pin.Node{Hash: v.Hash}
		o.table.AddNode(digestOf(node), node)
		digests = append(digests, digestOf(node))
	}
	return digests
}

// equationLabel returns the label in the name of a use. That of an equation on another page was PAGE#LABEL.
func equationLabel(kind depend.Kind, name string) string {
	if _, label, elsewhere := strings.Cut(name, "#"); elsewhere && kind == depend.Equation {
		return label
	}
	return name
}

// addCited adds all that the indexes say a pin's block rests on, and returns the digests of the nearest.
func (o *oldFormat) addCited(p pin.Pin) []string {
	keys := slices.Sorted(maps.Keys(p.RestsOn))
	if own := o.byKey[p.Key]; own.Hash == cmp.Or(p.Under, p.Hash) {
		keys = own.restsOn()
	}
	return o.addKeys(keys)
}

func (b indexedBlock) restsOn() []string { return append([]string{b.Statement}, b.Cites...) }

func (o *oldFormat) addKeys(keys []string) (digests []string) {
	for _, key := range keys {
		b, ok := o.byKey[key]
		if !ok {
			continue
		}
		if o.nodes[key] == "" {
			o.nodes[key] = digestOf(pin.Node{Hash: b.Hash, On: b.restsOn()})
			o.table.AddVersion(pin.Version{Hash: b.Hash, Kind: depend.Statement, Key: key, Page: b.page, Name: b.Title, Title: b.Title})
			o.table.AddNode(o.nodes[key], pin.Node{Hash: b.Hash, On: o.addKeys(b.restsOn())})
		}
		digests = append(digests, o.nodes[key])
	}
	return digests
}

// digestOf names a node that no graph has.
func digestOf(n pin.Node) string { return blocks.Digest(fmt.Sprint("earlier ", n)) }
