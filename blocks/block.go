// Package blocks turns the bytes of a page into blocks: it finds the statements, proofs,
// steps and sections, gives each a key and a hash, and links them by their citations.
//
// A page goes through the stages under internal/: dom parses it, outline finds its blocks with
// markup's tables, text writes what it says, and this package keys and hashes the blocks and
// joins the pages into an Index.
//
// It reads no file and no clock. The same bytes, path and settings give the same blocks.
package blocks

import (
	"slices"
	"strings"
	"time"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/facts"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/locate"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/markup"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
)

// The kinds that are no statements. Every other kind, such as "lemma", is one.
const (
	WholePage = markup.Page
	Section   = markup.Section
	Proof     = markup.Proof
	Step      = markup.Step
	Case      = markup.Case
)

// A Block is a part of a page on which a reader can comment.
type Block struct {
	Key   string `json:"key"`
	ID    string `json:"id"`   // as the page has it; a block may have none
	Page  string `json:"page"` // relative to the site's root
	Line  int    `json:"line"`
	Kind  string `json:"kind"`
	Title string `json:"title"`
	Hash  string `json:"hash"`
	Label string `json:"label"`

	// An Index fills these in.
	Name    string   `json:"name"`              // by which a person knows it on this site
	SameAs  string   `json:"same_as,omitempty"` // of a copy: the key of the block at home
	Differs bool     `json:"differs,omitempty"` // it is a copy that does not say what its home says
	Cites   []string `json:"cites"`             // the keys of the homes of what it cites, sorted

	Anchor    string `json:"-"` // the id that a link to the block should name; may be empty
	Statement string `json:"-"` // the key of the statement that a proof or a step rests on
	OwnHash   string `json:"-"` // of a section: the hash of its text outside the blocks in it
	BodyHash  string `json:"-"` // of its text without its title
	TermHash  string `json:"-"` // of one that defines a term: the hash of its body without punctuation, case and spacing

	Position  int  `json:"-"` // in its page's Blocks
	Around    int  `json:"-"` // the position of the innermost block around it, or -1
	Parent    int  `json:"-"` // the same among the blocks that are no sections
	Span      Span `json:"-"` // in its page's Text
	TitleSpan Span `json:"-"` // likewise; empty if it prints none

	Locator   Locator `json:"-"`
	Former    string  `json:"-"` // another key that leads to it: from a figure in it, the kind of its box or its statement's heading
	Stock     bool    `json:"-"` // its text, such as "Omitted.", tells nothing about which block this is
	YieldsKey bool    `json:"-"` // its id does not say that it is a block, so it gives way to another with the same key
	Solution  bool    `json:"-"` // it solves an exercise, and no worked example

	StatedUses   []string `json:"-"` // from data-cg-uses
	StatedSameAs string   `json:"-"` // from data-cg-same-as
	SiteLabels   []string `json:"-"` // what the site itself calls it, beside its id: def:generation, Q1-L2
}

// A Locator tells the script where a block is.
type Locator struct {
	locate.Locator
	More int `json:"more,omitempty"` // how many elements after its own are part of it, so that its notes go after those
	All  int `json:"all,omitempty"`  // and how many in all, if it goes on after its proof, as a problem with parts does
}

// Href returns the block's address relative to the site's root. It is safe in Markdown too.
func (b *Block) Href() string { return href(b.Page, b.Anchor) }

// linkDigits is how many digits of its hash a link has of a block.
const linkDigits = 8

// Link is Href for an address that others will keep. Where a renumbering could give the anchor to
// another block it also has the start of the hash, by which the script finds this one.
func (b *Block) Link() string {
	_, hash, _ := strings.Cut(b.Hash, ":")
	address, fragment, _ := strings.Cut(b.Href(), "#")
	_, route := SplitRoute(b.Page)
	anchorIsEnough := !strings.ContainsAny(b.Anchor, "0123456789") && !strings.Contains(route, "#")
	if anchorIsEnough || len(hash) < linkDigits {
		return b.Href()
	}
	separator := "?"
	if strings.Contains(address, "?") {
		separator = "&"
	}
	return address + separator + "cg=" + hash[:linkDigits] + "#" + fragment
}

var parentheses = strings.NewReplacer("(", "%28", ")", "%29")

// HasWorkspaceKey reports whether b's key is workspace/id, which page_scoped would change.
func (b *Block) HasWorkspaceKey() bool {
	_, name := splitKey(b.Key)
	return name == spell(b.ID)
}

// IsStatement reports whether b is neither a section nor a proof nor part of one.
func (b *Block) IsStatement() bool { return markup.IsStatement(b.Kind) }

// IsSection reports whether b stands for a part of the page, and not for one piece of mathematics.
func (b *Block) IsSection() bool { return markup.IsSection(b.Kind) }

// A Page is one HTML file of the site. It is plain data, and whole once it is scanned.
type Page struct {
	Path      string // relative to the site's root, with slashes
	Workspace string
	Scope     string // what a page-scoped key starts with
	Title     string
	Heading   string // its first of the highest rank
	Hash      string
	StatedRev string // from <meta name="cg-rev">

	Text     string      // all that it says, as Markdown with TeX
	Volatile []Span      // what no hash covers: numbering, markers and lists of links
	Breaks   []int       // where each Passage starts
	SetOff   []Span      // what is bold or italic, in order
	Blocks   []*Block    // in the order in which they start
	Anchors  []Anchor    // every id on the page, sorted
	Links    []Hyperlink // in order
	Facts    facts.Facts
	Mentions []facts.Mention // what its blocks name or define
	NoTerms  bool            // its blocks do not rest on the definitions of their terms
	Warnings diag.List       // their File is Path
	Signs    Signs

	// These are not from a scan.
	Rev        string            // for a build to fill in
	Sum        string            // of its bytes; for a build to fill in and compare
	Drawing    string            // the hash of the text that a browser drew, if the blocks are from that
	DrawingSum string            // of that drawing's bytes, which may differ from browser to browser
	Unread     bool              // it is half written, could not be drawn or is not at hand, so it may lack blocks and has no text
	Draft      bool              // readers will not get it, so none of its blocks is a copy or has one
	Routes     map[string]string // the page that each route of this one shows
	AlsoAt     []string          // the paths that lead to it through a symbolic link
	static     *Page             // what its file alone holds, if it was drawn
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

// OwnBlock returns the page's block of the kind WholePage, or nil if all its text lies in others.
func (p *Page) OwnBlock() *Block {
	if len(p.Blocks) > 0 && p.Blocks[0].Kind == WholePage {
		return p.Blocks[0]
	}
	return nil
}

// Clone returns a copy of the page that can go into another Index.
func (p *Page) Clone() *Page {
	clone := *p
	storage := make([]Block, len(p.Blocks))
	clone.Blocks = make([]*Block, len(p.Blocks))
	for i, b := range p.Blocks {
		storage[i] = *b
		clone.Blocks[i] = &storage[i]
	}
	return &clone
}

// An Anchor is a place on a page to which a link can lead.
type Anchor struct {
	ID    string
	Block int // the position of the innermost block that holds it, or -1
}

// HasAnchor reports whether a link with this fragment leads to a place on the page.
func (p *Page) HasAnchor(fragment string) bool {
	_, found := p.findAnchor(fragment)
	return found || slices.ContainsFunc(p.Blocks, func(b *Block) bool { return b.Anchor == fragment })
}

// A Hyperlink leads to a page of the same site.
type Hyperlink struct {
	Path, ID string // Path is relative to the site's root, and ID may be empty
	Line     int
	Block    int  // the position of the innermost block that holds it, or -1
	Span     Span // its words in the page's Text; empty if it is hidden
	List     List
}

// A List says what the heading of the list that a link stands in makes of it.
type List uint8

// The lists.
const (
	NoList    List = iota
	UsesList       // headed "uses", "depends on" or their like
	Backlinks      // headed "used by" or its like
)

// KindNamed returns the kind that a word names in any spelling or language that cg knows, or "".
func KindNamed(word string) string { return markup.WordKind(strings.ToLower(word)) }
