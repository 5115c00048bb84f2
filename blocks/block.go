// Package blocks turns the bytes of a page into blocks: it finds the statements, proofs,
// steps and sections, gives each a key and a hash, and links them by their citations.
//
// A page goes through the stages under internal/: dom parses it, outline finds its blocks with
// markup's tables while canon writes the text to hash, and this package keys them and joins
// the pages into an Index.
//
// It reads no file and no clock. The same bytes, path and settings give the same blocks.
package blocks

import (
	"net/url"
	"strings"
	"time"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/depend"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/markup"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/match"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
)

// The kinds that are no statements. Every other kind, such as "lemma", is one.
const (
	Section = markup.Section
	Proof   = markup.Proof
	Step    = markup.Step
	Case    = markup.Case
)

// A Block is a part of a page on which a reader can comment.
type Block struct {
	Key   string   `json:"key"`
	ID    string   `json:"id"`   // as the page has it; a block may have none
	Page  string   `json:"page"` // relative to the site's root
	Line  int      `json:"line"`
	Kind  string   `json:"kind"`
	Title string   `json:"title"`
	Hash  string   `json:"hash"`
	Label string   `json:"label"`
	Cites []string `json:"cites"` // the keys that its links point to, sorted

	Anchor    string `json:"-"` // the id that a link to the block should name; may be empty
	Statement string `json:"-"` // the key of the statement that a proof or a step rests on
	OwnHash   string `json:"-"` // of a section: the hash of its text outside the blocks in it

	// A site may have half a million blocks, so what few have or few need takes little room.
	whereabouts packed // of one
	sketch      match.Sketch
	parent      int    // the innermost block around it that is no section, by position; or -1
	former      string // the key that a figure in it gave it
	stock       bool   // the text, such as "Omitted.", tells nothing about which block this is

	isNew    bool      // h1 gives it no key
	inH1     *standing // nil if it is the same as today
	restedOn []string  // the keys that it rests on in h1; nil if they are the same as today
}

// Href returns the block's address relative to the site's root. It is safe in Markdown too.
func (b *Block) Href() string {
	u := url.URL{Path: "/" + b.Page, Fragment: b.Anchor}
	return parentheses.Replace(strings.TrimPrefix(u.String(), "/"))
}

var parentheses = strings.NewReplacer("(", "%28", ")", "%29")

// HasWorkspaceKey reports whether b's key is workspace/id, which page_scoped would change.
func (b *Block) HasWorkspaceKey() bool {
	_, name := splitKey(b.Key)
	return name == spell(b.ID)
}

// IsStatement reports whether b is neither a section nor a proof nor part of one.
func (b *Block) IsStatement() bool { return markup.IsStatement(b.Kind) }

// A Page is one HTML file of the site.
type Page struct {
	Path      string // relative to the site's root, with slashes
	Workspace string
	Title     string
	Hash      string
	StatedRev string // from <meta name="cg-rev">
	Rev       string // for a build to fill in
	Sum       string // of its bytes; for a build to fill in and compare
	Dynamic   bool   // its blocks seem to be drawn by script
	Blocks    []*Block
	Unnamed   diag.List // always empty, since a block needs no id
	Warnings  diag.List // their File is Path
	Signs     Signs

	// These are not from a scan, and are not cached.
	Drawing    string   // the hash of the text that a browser drew, if the blocks are from that
	DrawingSum string   // of that drawing's bytes, which may differ from browser to browser
	Unread     bool     // the page was to be drawn and was not, so it may lack blocks
	AlsoAt     []string // the paths that lead to it through a symbolic link
	static     *Page    // what its file alone holds, if it was drawn

	grown    bool     // it has blocks that h1 does not see, or sees otherwise
	scope    string   // what a page-scoped key starts with
	anchors  []anchor // every id on the page, sorted
	links    packed   // see allLinks
	mounts   []mount
	facts    depend.Facts
	mentions packed // see allMentions
	noTerms  bool   // its blocks do not rest on the definitions of their terms
}

// Day returns the date that a rev starts with, as in 2026-10-16, or "" if it is no date.
func Day(rev string) string {
	rev = rev[:min(len(rev), len(time.DateOnly))]
	if _, err := time.Parse(time.DateOnly, rev); err != nil {
		return ""
	}
	return rev
}

// Href returns the page's address relative to the site's root.
func (p *Page) Href() string { return (&Block{Page: p.Path}).Href() }

// Clone returns a copy of the page that can go into another Index.
func (p *Page) Clone() *Page {
	clone, storage := *p, make([]Block, len(p.Blocks))
	clone.Blocks = make([]*Block, len(p.Blocks))
	for i, b := range p.Blocks {
		storage[i], clone.Blocks[i] = *b, &storage[i]
	}
	return &clone
}

type anchor struct {
	id        string
	block     int // the innermost block that holds it, by position; or -1
	blockInH1 int
}

// A link leads to a page of the same site.
type link struct {
	path, id         string
	line             int
	block, blockInH1 int // as in anchor
}

// KindNamed returns the kind that a word names in any spelling or language that cg knows, or "".
func KindNamed(word string) string { return markup.All().WordKind(strings.ToLower(word)) }
