// Package markup says what each generator's HTML means, and which words name a kind of block.
// A generator is one table of CSS selectors in one file, gen_NAME.go.
//
// It looks at one element or title at a time, and knows nothing of where a block ends.
package markup

// A generator is the table of one program's conventions.
type generator struct {
	boxes    []box
	roles    roles
	counters []counter
	// countedFile is a regular expression for the part of an image's name that the generator counts.
	countedFile string
}

// roles gives the selectors of the elements that play each role.
type roles map[Role]string

// A Role is something that an element is to a reader. Roles combine as bits.
type Role uint32

// The roles that leave an element out of the text.
const (
	Navigation Role = 1 << iota // a menu or a table of contents
	Control                     // interface within the text: a button, a permalink, words for screen readers
	Hidden                      // not shown, unless it is the folded part of a block

	// The roles that decide how an element is written.

	Formula    // stands for one formula, in any rendering
	Display    // sets a formula on a line of its own
	Equation   // arranges displays; its ids are an equation's, whatever they look like
	Numbering  // holds a counted number, perhaps after a word
	Counted    // holds nothing but a counted number: that of an equation, or the marker of a list's item
	Caption    // may start with the number of a figure or a table
	NoteMark   // refers to a footnote
	InlineNote // holds a footnote where its mark stands
	Listing    // shows its lines and its indents as they are
	SetApart   // is parted from the words beside it by a style sheet, as a tab or a badge is
	Bold
	Italic

	// The roles that help to find the blocks.

	Marked       // is a block by the author's word
	BlockTitle   // holds a block's title
	OwnTitle     // holds a title that the generator wrote, in a language that we may not know
	SectionBox   // is a section if it has an id, whatever its title says
	HeadingLink  // ends the heading of such a section
	Inert        // holds nothing that is a block by its title alone, as a listing does
	Figure       // holds ids that are a figure's
	Paragraph    // wraps one paragraph, and sets nothing off
	Layout       // wraps the running text, and sets nothing off
	Captioned    // has "Example 1." for a title whatever it holds, so another class knows its kind better
	CountedProof // is a proof whose id, if that ends in a digit, is its position
	Continuation // holds the text of the block before it, with whose id its own ends
	Tombstone    // ends a proof
	Uses         // holds the links to what a block uses, even where they are hidden
	Backlinks    // holds the links to what uses a block
)

// A box is a selector that makes an element a block.
type box struct {
	selector string // KIND in it stands for each kind that we know
	kind     string // if the selector has no KIND
	name     string // or a regular expression that finds the author's own name for the kind in the class

	namedByTitle bool // the author's word in the title names the kind better than the class
	family       bool // the element's first class says which of the family it is
	byHand       bool // people write it too, so nothing is known of what is in it
	decorates    bool // it marks a block as the generator's, but makes none
	callout      bool // it is a style of box that also serves for other things, so it is no sure sign
}

// A counter is a sort of id that a generator makes up, by counting or from the text.
type counter struct {
	id        string // a regular expression
	pageScope string // a pattern for page_scoped, if the same ids come again on each page
	serial    bool   // the generator gives it to whatever has no label, so any other name is better
}

var generators []generator

// register adds a generator. Each file calls it once.
func register(g generator) bool { //nolint:unparam // The result lets a variable's declaration call it.
	generators = append(generators, g)
	return true
}
