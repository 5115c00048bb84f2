package blocks

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/parallel"
)

// A directory has all that people may call the blocks of a site.
type directory struct {
	*Index
	entries []entry
}

func newDirectory(x *Index) *directory {
	d := &directory{Index: x}
	d.entries = slices.Concat(parallel.Map(x.blocks, d.entriesOf)...)
	return d
}

// Lookup returns the block that a person means, at its home. It takes a key, a name, the site's own
// label or an address. If that fits no block or several, the error offers the nearest.
func (x *Index) Lookup(text string) (*Block, error) {
	text = strings.TrimSpace(text)
	if text == "" {
		return nil, diag.Errorf("the name of the block is empty").Fixf("give its key, its name or its address; `cg site blocks` lists them")
	}
	if b := x.Labelled(text); b != nil {
		return x.Home(b), nil
	}
	d := x.directory()
	switch fitting := d.fitting(text); len(fitting) {
	case 0:
		return nil, diag.Errorf("there is no block %s", text).Fixf("%s", d.suggestion(text))
	case 1:
		return fitting[0], nil
	default:
		return nil, diag.Errorf("%s fits %d blocks", text, len(fitting)).Fixf("give one of their keys:%s", offer(fitting))
	}
}

// Called is Lookup for a text that may well name nothing. It then returns nil, and looks for nothing near.
func (x *Index) Called(text string) *Block { return sole(x.Fitting(text)) }

// Fitting returns all the blocks that a text may name, each at its home.
func (x *Index) Fitting(text string) []*Block { return x.directory().fitting(text) }

const listsTheKeys = "`cg site blocks` lists the keys"

// mostOffered is how many blocks a message lists.
const mostOffered = 5

// suggestion says what to do about a text that names no block.
func (d *directory) suggestion(text string) string {
	if nearest := d.nearest(text, mostOffered); len(nearest) > 0 {
		return listsTheKeys + ". The nearest are:" + offer(nearest)
	}
	return listsTheKeys
}

func offer(list []*Block) string {
	var lines strings.Builder
	for _, b := range list[:min(len(list), mostOffered)] {
		lines.WriteString("\n    " + b.Key + "  " + plainName(b.Name))
	}
	return lines.String()
}

// fitting returns the homes of the blocks that a text names in full.
func (d *directory) fitting(text string) []*Block {
	if b := d.Labelled(text); b != nil {
		return []*Block{d.Home(b)}
	}
	if list := d.atAddress(text); list != nil {
		return list
	}
	if list := d.called(text); list != nil {
		return list
	}
	// "Fact L3" is the statement that is labelled L3, whatever its kind.
	if kind, label, _ := strings.Cut(text, " "); KindNamed(kind) != "" && siteLabel.MatchString(label) {
		return d.called(label)
	}
	return nil
}

// placeAt returns the page at an address, which is whole or starts from the site's root, or nil.
// It also returns the id and the value of the parameter cg by which the address names a place there.
func (x *Index) placeAt(address string) (p *Page, id, parameter string) {
	u, err := url.Parse(address)
	if err != nil || !strings.Contains(address, "/") && !strings.Contains(address, ".htm") {
		return nil, "", ""
	}
	p = x.PageNamed(address)
	if p == nil {
		return nil, "", ""
	}
	route, id := Route(u.RawQuery, u.Fragment)
	if shown := x.Page(p.Routes[route]); shown != nil {
		p = shown
	}
	return p, id, u.Query().Get("cg")
}

// WholePage returns the page of which a text is the address, or nil if it names anything less.
func (x *Index) WholePage(text string) *Page {
	p, id, parameter := x.placeAt(text)
	if id != "" || parameter != "" || x.Labelled(text) != nil {
		return nil
	}
	return p
}

// atAddress returns the block at an address. That of a page stands for the statement that the page is about, or else for all of them.
func (d *directory) atAddress(text string) []*Block {
	p, id, parameter := d.placeAt(text)
	if p == nil {
		return nil
	}
	if b := p.withHash(parameter); b != nil {
		return []*Block{d.Home(b)}
	}
	if id != "" {
		_, hasID := p.findAnchor(id)
		b := cmp.Or(p.holder(id), p.withAnchor(id))
		if b == nil && !hasID {
			b = d.onGraph(p, id)
		}
		if b == nil {
			return nil
		}
		return []*Block{d.Home(b)}
	}
	if about := d.About(p); about != nil {
		return []*Block{about}
	}
	if list := p.statements(); list != nil {
		return d.homes(list)
	}
	return d.homes(p.Blocks[:min(len(p.Blocks), 1)])
}

// withHash returns the one block of the page whose hash starts as the query of a Link says, or nil.
func (p *Page) withHash(query string) *Block {
	identity, _, _ := strings.Cut(query, ".")
	if identity == "" {
		return nil
	}
	start := ":" + identity[:min(len(identity), linkDigits)] // The script adds some digits of a proof's statement.
	return sole(slices.DeleteFunc(slices.Clone(p.Blocks), func(b *Block) bool { return !strings.Contains(b.Hash, start) }))
}

func (p *Page) withAnchor(fragment string) *Block {
	if i := slices.IndexFunc(p.Blocks, func(b *Block) bool { return b.Anchor == fragment }); i >= 0 {
		return p.Blocks[i]
	}
	return nil
}

// homes returns those of some blocks, each once.
func (d *directory) homes(list []*Block) (homes []*Block) {
	for _, b := range list {
		homes = append(homes, d.Home(b))
	}
	return distinct(homes)
}

// An entry is one of the names by which people may ask for a block.
type entry struct {
	spelling string
	block    *Block
	rank     int // Of the blocks that one spelling fits, only those of the lowest rank count.
}

// The ranks of an entry.
const (
	asName = iota
	asLabel
	asTitle
	asSection // This is added for a section, so that a statement comes before the heading above it.
)

func (d *directory) entriesOf(b *Block) (list []entry) {
	add := func(rank int, names ...string) {
		if b.IsSection() {
			rank += asSection
		}
		for _, name := range names {
			if name != "" {
				list = append(list, entry{spelling(name), b, rank})
			}
		}
	}
	_, inWorkspace := splitKey(b.Key)
	add(asName, b.Name, unless(plainName(b.Name), b.Name))
	add(asLabel, b.ownLabels()...)
	add(asLabel, inWorkspace)
	if p := d.byPath[b.Page]; d.About(p) == b {
		label := d.titles[b.Page].label
		add(asLabel, label, strings.TrimPrefix(b.Name, label+": "))
		add(asTitle, path.Base(p.Scope))
	}
	if !b.hasBareTitle() {
		add(asTitle, unless(b.Title, b.Name), b.lead())
	}
	add(asTitle, TitleName(b.Title), TitleName(b.Name))
	return list
}

// called returns the homes of the blocks that have a name, a label or a title.
func (d *directory) called(text string) []*Block {
	wanted := spelling(text)
	var list []*Block
	lowest := 0
	for _, c := range d.entries {
		switch {
		case c.spelling != wanted || wanted == "":
		case c.block.Name == text && !c.block.IsSection():
			return []*Block{d.Home(c.block)} // The spellings of x⁺ and x⁻ are the same, and their names are not.
		case list == nil || c.rank < lowest:
			list = []*Block{c.block}
			lowest = c.rank
		case c.rank == lowest:
			list = append(list, c.block)
		}
	}
	return d.homes(list)
}

// Nearest returns up to limit blocks that a text may mean, at their homes and the likeliest first:
// those that it names, then those whose names have its words, then those that it misspells.
func (x *Index) Nearest(text string, limit int) []*Block { return x.directory().nearest(text, limit) }

func (d *directory) nearest(text string, limit int) []*Block {
	type scored struct {
		entry
		score float64
	}
	wanted := spelling(text)
	wantedKey := spelling(text[strings.IndexByte(text, '/')+1:])
	var found []scored
	for _, c := range d.entries {
		if score := max(nearness(wanted, c.spelling), nearness(wantedKey, c.spelling)); score > 0 {
			found = append(found, scored{c, score})
		}
	}
	slices.SortStableFunc(found, func(a, b scored) int { return cmp.Or(cmp.Compare(b.score, a.score), a.rank-b.rank) })
	list := d.fitting(strings.TrimSpace(text))
	for _, s := range found {
		list = append(list, s.block)
	}
	list = d.homes(list)
	return list[:min(len(list), limit)]
}

// nearness is above 1 if a name has all the words that were typed, the last of which may be
// unfinished. It is from 0.6 to 1 if the two differ in a few letters, and else 0.
func nearness(typed, name string) float64 {
	const least = 0.6
	if typed == "" || name == "" {
		return 0
	}
	covered := float64(min(len(typed), len(name))) / float64(max(len(typed), len(name)))
	have := strings.Fields(name)
	wanted := strings.Fields(typed)
	last := wanted[len(wanted)-1]
	switch missing := slices.ContainsFunc(wanted[:len(wanted)-1], func(w string) bool { return !slices.Contains(have, w) }); {
	case !missing && slices.Contains(have, last):
		return 2 + covered
	case !missing && slices.ContainsFunc(have, func(w string) bool { return strings.HasPrefix(w, last) }):
		return 1 + covered
	case covered < least:
		return 0
	}
	if likeness := 1 - float64(levenshtein.ComputeDistance(typed, name))/float64(max(len(typed), len(name))); likeness >= least {
		return likeness
	}
	return 0
}
