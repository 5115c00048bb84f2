package blocks

import (
	"iter"
	"maps"
	"slices"
	"strings"
	"sync"
)

// An Index is the blocks of a whole site. It may be read by several goroutines.
type Index struct {
	pages          []*Page
	byPath         map[string]*Page
	byComposedPath map[string]*Page // those whose path has an accent as a character of its own
	blocks         []*Block         // without the second of two with one key
	positions      map[string]int   // in blocks, by key
	aliases        map[string]string
	clashes        []Clash
	titles         map[string]pageTitle // by path
	main           map[*Page]*Block     // the statement of its own that a page is about
	subjects       map[string]*Block    // the statement that a folder is about, at its home
	copies         map[*Block][]*Block  // by their home
	unread         []string             // the pages that could not be read whole

	// What only some questions need is worked out when they are asked.
	byName     func() map[string][]*Block
	shells     func() map[string]*Block
	callings   func() []calling
	byOwnLabel func() map[string][]*Block
}

// NewIndex joins pages into a site. The blocks of scanned pages get their names, homes and citations here;
// those of pages that were read back from their published indexes keep theirs.
func NewIndex(pages []*Page, aliases map[string]string) *Index {
	x := &Index{pages: slices.Clone(pages), aliases: aliases, byPath: make(map[string]*Page, len(pages)), byComposedPath: map[string]*Page{}}
	slices.SortFunc(x.pages, func(a, b *Page) int { return strings.Compare(a.Path, b.Path) })
	count := 0
	for _, p := range x.pages {
		x.byPath[p.Path] = p
		x.noteSpelling(p)
		count += len(p.Blocks)
		if p.Unread {
			x.unread = append(x.unread, p.Path)
		}
	}
	x.collectKeys(count)
	x.aliasFormerKeys()
	x.byName = sync.OnceValue(func() map[string][]*Block { return x.groupBy(names) })
	x.shells = sync.OnceValue(x.shellsByScope)
	x.byOwnLabel = sync.OnceValue(x.collectOwnLabels)
	x.titlePages()
	x.findMainStatements()
	x.findCopies()
	x.findSubjects()
	x.giveNames()
	x.findCitations()
	x.callings = sync.OnceValue(x.collectCallings)
	return x
}

func (x *Index) collectKeys(count int) {
	x.blocks, x.positions = make([]*Block, 0, count), make(map[string]int, count)
	for b := range x.All() {
		if first := x.Block(b.Key); first != nil {
			x.clashes = append(x.clashes, Clash{first, b})
		} else {
			x.positions[b.Key], x.blocks = len(x.blocks), append(x.blocks, b)
		}
	}
}

func (x *Index) groupBy(keys func(*Block) []string) map[string][]*Block {
	groups := make(map[string][]*Block, len(x.blocks))
	for b := range x.All() {
		for _, key := range keys(b) {
			groups[key] = append(groups[key], b)
		}
	}
	return groups
}

// Pages returns the pages, sorted by path.
func (x *Index) Pages() []*Page { return x.pages }

// Page returns the page at a path relative to the site's root, or nil. The routes of a page that
// could not be read are not known, so that page stands for each.
func (x *Index) Page(path string) *Page {
	if p := x.byPath[path]; p != nil || x.unread == nil {
		return p
	}
	file, _ := SplitRoute(path)
	if p := x.byPath[file]; p != nil && p.Unread {
		return p
	}
	return nil
}

// Len returns the number of keys.
func (x *Index) Len() int { return len(x.blocks) }

// All yields the blocks, page by page and in the order of each page.
func (x *Index) All() iter.Seq[*Block] {
	return func(yield func(*Block) bool) {
		for _, p := range x.pages {
			for _, b := range p.Blocks {
				if !yield(b) {
					return
				}
			}
		}
	}
}

// Block returns the block in the pages' HTML that has exactly this key, or nil.
func (x *Index) Block(key string) *Block {
	if i, ok := x.positions[key]; ok {
		return x.blocks[i]
	}
	return nil
}

// HasTexts reports whether the pages are from a scan. Those from the public branch's indexes have no text.
func (x *Index) HasTexts() bool { return len(x.pages) == 0 || x.pages[0].HasText() }

// HasText reports whether the text of a block's page is at hand.
func (x *Index) HasText(b *Block) bool { return x.byPath[b.Page] != nil && x.byPath[b.Page].HasText() }

// TextOf returns the text that a block's hash covers, or "" if that is not at hand.
func (x *Index) TextOf(b *Block) string {
	if !x.HasText(b) {
		return ""
	}
	return x.byPath[b.Page].TextOf(b)
}

// aliasFormerKeys leads the key that a block had from a figure in it to the block, as an alias of the author's would.
func (x *Index) aliasFormerKeys() {
	aliases := map[string]string{}
	for b := range x.All() {
		if b.Former != "" && x.Block(b.Former) == nil {
			aliases[b.Former] = b.Key
		}
	}
	if len(aliases) > 0 {
		maps.Copy(aliases, x.aliases)
		x.aliases = aliases
	}
}
