package blocks

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
)

// indexVersion is the format of a page's index. A new field needs no new version.
const indexVersion = 1

// pageIndex is a page as the public branch has it: all that the script needs to place
// its chips, and all that cg needs to place notes without the page. It holds no text but titles.
type pageIndex struct {
	Version int    `json:"v"`
	Page    string `json:"page"`
	Rev     string `json:"rev"`
	Sum     string `json:"sum"`
	Drawing string `json:"drawing,omitempty"`
	Hash    string `json:"hash"`
	Scope   string `json:"scope"`
	Drawn   bool   `json:"drawn,omitempty"`
	Title   string `json:"title,omitempty"`
	Heading string `json:"heading,omitempty"`
	ScriptSettings
	Blocks []indexedBlock `json:"blocks"`
}

// ScriptSettings is what a page's index tells the script beside the blocks.
type ScriptSettings struct {
	Maintainer string              `json:"maintainer"`
	Ignore     string              `json:"ignore,omitempty"`
	Macros     bool                `json:"macros,omitempty"`  // macros.json has some for the page
	Checks     bool                `json:"checks,omitempty"`  // a block asks for one, so checks.json may have its result
	Aliases    map[string][]string `json:"aliases,omitempty"` // the former labels of a key
	Routes     map[string]string   `json:"routes,omitempty"`  // the name of the index of each of the page's routes
}

type indexedBlock struct {
	Key    string `json:"key"`
	ID     string `json:"id,omitempty"`
	Kind   string `json:"kind"`
	Title  string `json:"title"`
	Name   string `json:"name,omitempty"` // if it is not the title
	TeX    string `json:"tex,omitempty"`  // the name with its formulas as they are written, if it has any
	Hash   string `json:"hash"`
	Label  string `json:"label,omitempty"`  // if it is not the key
	Anchor string `json:"anchor,omitempty"` // if it is not the id
	Locator
	Cites     []string     `json:"cites,omitempty"`
	Statement string       `json:"statement,omitempty"`
	Stock     bool         `json:"stock,omitempty"`
	Former    string       `json:"former,omitempty"`
	SameAs    string       `json:"same_as,omitempty"`
	Home      *indexedHome `json:"home,omitempty"`
}

// An indexedHome is what the script needs to know of a copy's home, to file a question under it.
type indexedHome struct {
	Href    string `json:"href"`
	Rev     string `json:"rev"`
	Hash    string `json:"hash"`
	Label   string `json:"label,omitempty"` // if it is not the key
	Differs bool   `json:"differs,omitempty"`
}

// MarshalIndex returns a page's public index, as JSON.
func (x *Index) MarshalIndex(p *Page, settings ScriptSettings) ([]byte, error) {
	index := pageIndex{
		Version: indexVersion, Page: p.Path, Rev: p.Rev, Sum: p.Sum, Drawing: p.Drawing, Hash: p.Hash, Scope: p.Scope,
		Drawn: p.Drawing != "", Title: p.Title, Heading: p.Heading, ScriptSettings: settings, Blocks: make([]indexedBlock, len(p.Blocks)),
	}
	for i, b := range p.Blocks {
		index.Blocks[i] = x.indexed(b)
	}
	return json.Marshal(index)
}

func (x *Index) indexed(b *Block) indexedBlock {
	id := b.ID
	if b.Locator.Find.Selector != "" {
		id = "" // The element with that id may be another.
	}
	name := plainName(b.Name)
	entry := indexedBlock{
		Key: b.Key, ID: id, Kind: b.Kind, Title: b.Title, Name: unless(name, b.Title), TeX: unless(b.Name, name), Hash: b.Hash,
		Label: unless(b.Label, b.Key), Anchor: unless(b.Anchor, id), Locator: b.Locator,
		Cites: b.Cites, Statement: b.Statement, Stock: b.Stock, Former: b.Former, SameAs: b.SameAs,
	}
	if home := x.Home(b); home != b {
		entry.Home = &indexedHome{home.Href(), x.byPath[home.Page].Rev, home.Hash, unless(home.Label, home.Key), b.Differs}
	}
	return entry
}

// unless returns a value, or "" if a reader of the index would take it to be that anyway.
func unless(value, implied string) string {
	if value == implied {
		return ""
	}
	return value
}

// MarshalLink returns what stands for the page's index at a path that leads to it through a symbolic link.
func (p *Page) MarshalLink() ([]byte, error) {
	return json.Marshal(map[string]any{"v": indexVersion, "link": p.Path})
}

// IndexedRev returns the rev in a page's index and the sum of the page that it belongs to,
// or nothing if the index is damaged.
func IndexedRev(data []byte) (rev, sum string) {
	index := startOfIndex(data)
	return index.Rev, index.Sum
}

// RevIn returns the day in an index of the page, or "" if the page has changed since. One that
// draws another text from the same bytes has, and one that is drawn for the first time has not.
func (p *Page) RevIn(data []byte) string {
	index := startOfIndex(data)
	if drawnBoth := index.Drawing != "" && p.Drawing != ""; index.Sum != p.Sum || drawnBoth && index.Drawing != p.Drawing {
		return ""
	}
	return Day(index.Rev)
}

// startOfIndex reads only the fields before the hash, for speed.
func startOfIndex(data []byte) (index pageIndex) {
	if start, _, ok := bytes.Cut(data, []byte(`,"hash":`)); ok {
		data = append(slices.Clip(start), '}')
	}
	if json.Unmarshal(data, &index) != nil {
		return pageIndex{}
	}
	return index
}

// UnmarshalIndex reads a page back from its public index. It has no lines and no links.
func UnmarshalIndex(data []byte) (*Page, error) {
	var index pageIndex
	if err := json.Unmarshal(data, &index); err != nil {
		return nil, err
	}
	if index.Version != indexVersion {
		return nil, fmt.Errorf("the index has format %d, and this cg reads format %d", index.Version, indexVersion)
	}
	p := &Page{Path: index.Page, Rev: index.Rev, Sum: index.Sum, Hash: index.Hash, Scope: index.Scope, Drawing: index.Drawing, Title: index.Title, Heading: index.Heading}
	p.Workspace, _ = splitKey(index.Scope)
	for _, b := range index.Blocks {
		block := &Block{
			Key: b.Key, ID: b.ID, Page: p.Path, Kind: b.Kind, Title: b.Title, Hash: b.Hash, Label: cmp.Or(b.Label, b.Key),
			Anchor: cmp.Or(b.Anchor, b.ID), Name: cmp.Or(b.TeX, b.Name, b.Title), SameAs: b.SameAs, Differs: b.Home != nil && b.Home.Differs,
			Cites: b.Cites, Statement: b.Statement, Stock: b.Stock, Parent: -1, Around: -1,
			Former: b.Former, Locator: b.Locator, Position: len(p.Blocks),
		}
		p.Blocks = append(p.Blocks, block)
	}
	return p, nil
}
