// Package facts collects what a page defines beside its blocks, and what those mention: equations,
// macros, terms, figures and checks. What they mean takes the whole site, and is package depend's to say.
package facts

import (
	"regexp"
	"slices"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/dom"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/markup"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/outline"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/text"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/tex"
)

// Facts are what a page defines beside its blocks.
type Facts struct {
	Language  string // as the page states it
	Next      string // the page that its navigation leads on to
	Preambles []Preamble
	Equations []Equation // sorted by name
}

// A Mention is something that a block names or defines.
type Mention struct {
	Block int // the innermost that holds it, by position
	Kind  MentionKind
	Name  string
	Path  string // of a figure or picture that is a file of the site, from its root
}

// A MentionKind says what the name of a Mention is.
type MentionKind int

// The kinds of mention.
const (
	Commands  MentionKind = iota // TeX commands, one after the other: \in\K
	Reference                    // the label in an \eqref or \ref
	Figure                       // the address of a file that the block's hash does not cover
	Picture                      // that of one which it does
	Term                         // words that a definition sets off
	Check                        // the name of a check that it asks for
)

// Read collects the facts of a page, and what its blocks mention. holder gives the position of the innermost block around a node, or -1.
func Read(page *outline.Page, holder func(*dom.Node) int) (Facts, []Mention) {
	r := reader{Page: page, holder: holder}
	for i := range page.Nodes {
		r.node(&page.Nodes[i])
	}
	r.flushCommands()
	r.readTerms()
	slices.SortStableFunc(r.Equations, func(a, b Equation) int { return strings.Compare(a.Name, b.Name) })
	return r.Facts, r.mentions
}

type reader struct {
	*outline.Page
	Facts
	holder   func(*dom.Node) int
	mentions []Mention

	commands   []string // those that commandsIn has had since another block had any
	commandsIn int
}

func (r *reader) node(n *dom.Node) {
	switch {
	case n.Type == html.CommentNode:
		if request := verifyComment.FindStringSubmatch(n.Data); request != nil {
			r.askForChecks(n, request[1])
		}
	case r.Visibility(n) == markup.Unread:
	case n.IsText():
		r.source(n, n.Data)
	case r.Is(n, markup.Formula):
		r.source(n, r.Formula(n).TeX)
		r.equationAt(n)
	case n.IsElement() && (len(n.Attr) > 0 || n.DataAtom == atom.Script):
		r.element(n)
	}
}

func (r *reader) element(n *dom.Node) {
	if n.DataAtom == atom.Script {
		r.script(n)
	} else if r.IsText(n) {
		r.figures(n)
	}
	if n.DataAtom == atom.Html {
		r.Language = n.Get("lang")
	}
	if r.Next == "" && leadsOn(n) {
		r.Next = r.Addresses.Resolve(n.Get("href")).Path
	}
	if names, ok := n.Lookup("data-cg-verify"); ok {
		r.askForChecks(n, names)
	}
	r.equationAt(n)
}

// leadsOn recognises the link to the next page.
func leadsOn(n *dom.Node) bool {
	return n.Is(atom.A, atom.Link) && (strings.Contains(n.Get("rel"), "next") || strings.Contains(n.Class, "next")) && n.Get("href") != ""
}

// source reads a text that may have TeX in it. Only definitions count where it is hidden.
func (r *reader) source(n *dom.Node, source string) {
	if !strings.Contains(source, `\`) || isCode(n) {
		return
	}
	block := r.holder(n)
	shown := r.IsText(n)
	const delimiters = `()[]\`
	defines, labels := false, false
	for command := range tex.Commands(source) {
		if strings.Contains(delimiters, command) { // as most are
			continue
		}
		defines = defines || tex.Defines(command)
		labels = labels || command == "label" || command == "eqref" || command == "ref"
		if shown && block >= 0 {
			r.command(block, command)
		}
	}
	if defines {
		r.Preambles = append(r.Preambles, Preamble{TeX: source, From: r.blocksBefore(n)})
	}
	if labels && shown {
		r.labels(n, source)
	}
}

// isCode reports whether n is in text that shows TeX and does not run it. Code of the class math is a formula.
func isCode(n *dom.Node) bool {
	for n = n.Parent; n != nil; n = n.Parent {
		if n.Is(atom.Code, atom.Pre, atom.Textarea, atom.Style) {
			return !strings.Contains(n.Class, "math")
		}
		if !n.IsInline() {
			break
		}
	}
	return false
}

func (r *reader) command(block int, name string) {
	const most = 200 // so that the search for a repeat stays short
	if block != r.commandsIn || len(r.commands) == most {
		r.flushCommands()
	}
	r.commandsIn = block
	if !slices.Contains(r.commands, name) {
		r.commands = append(r.commands, name)
	}
}

func (r *reader) flushCommands() {
	if len(r.commands) > 0 {
		r.mentions = append(r.mentions, Mention{Block: r.commandsIn, Kind: Commands, Name: `\` + strings.Join(r.commands, `\`)})
		r.commands = r.commands[:0]
	}
}

func (r *reader) mention(n *dom.Node, m Mention) {
	m.Block = r.holder(n)
	if m.Block >= 0 {
		r.mentions = append(r.mentions, m)
	}
}

var verifyComment = regexp.MustCompile(`(?is)^\s*verify\s*:(.*)`)

func (r *reader) askForChecks(n *dom.Node, list string) {
	names := strings.Fields(strings.ReplaceAll(list, ",", " "))
	if len(names) > 0 && (r.holder(n) < 0 || r.Innermost(n).Is(markup.Page)) {
		r.Warn(n.Line, diag.Warnf("the check %s is asked for outside any block, so it never runs", names[0]).Fixf("move it into the statement or step that it checks"))
		return
	}
	for _, name := range names {
		r.mention(n, Mention{Kind: Check, Name: name})
	}
}

// figures notes the files that an element shows, now or once a script has run.
func (r *reader) figures(n *dom.Node) {
	for _, a := range n.Attr {
		kind := Figure
		switch a.Key {
		case "data-src", "data-lazy-src", "data-original", "data-image", "data-svg", "poster":
		case "src", "data":
			if n.IsImage() {
				kind = Picture
			}
		case "href":
			if n.DataAtom != atom.Image {
				continue
			}
		default:
			continue
		}
		if address := strings.TrimSpace(a.Val); address != "" {
			r.mention(n, r.figure(kind, address))
		}
	}
}

func (r *reader) figure(kind MentionKind, address string) Mention {
	if strings.HasPrefix(address, "data:") {
		return Mention{Kind: kind, Name: "data:" + text.Hash([]byte(address))}
	}
	file := r.Addresses.Resolve(address).Path
	if file != "" {
		address, _, _ = strings.Cut(address, "?") // on a static site a query only defeats caches
	}
	// Without its leading dots the name survives a move of the page to another folder.
	return Mention{Kind: kind, Name: strings.TrimLeft(address, "./"), Path: file}
}
