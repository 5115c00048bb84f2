package markup

import (
	"strings"

	"github.com/andybalholm/cascadia"
	"golang.org/x/net/html/atom"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/dom"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/formula"
)

// Settings are a workspace's say in what is a block. Either may be nil.
type Settings struct{ Blocks, Ignore cascadia.SelectorGroup }

// A View is a page as a reader takes it: what each element is, and whether it is part of the text.
type View struct {
	*dom.Document
	settings Settings
	traits   []traits     // by the position of a node
	shown    []Visibility // likewise
	formulas map[int]formula.Formula
}

// A Visibility says whether a node is part of the text, or why not.
type Visibility uint8

// The visibilities.
const (
	Unread Visibility = iota // within a formula, a script or a template
	Shown
	Folded // hidden, and part of the text if it turns out to lie in a block
	InNavigation
	InControl
	InHidden
	InIgnored
)

// NewView applies the generators' tables to a page.
func NewView(doc *dom.Document, settings Settings) *View {
	v := &View{Document: doc, settings: settings, traits: make([]traits, len(doc.Nodes)), shown: make([]Visibility, len(doc.Nodes)), formulas: map[int]formula.Formula{}}
	rules := allRules()
	known := profiles.Get().(map[profileKey]*profile)
	defer profiles.Put(known)
	v.shown[0] = Shown
	for pos := 1; pos < len(doc.Nodes); pos++ {
		n := &doc.Nodes[pos]
		v.shown[pos] = v.shown[n.Parent.Pos]
		if !n.IsElement() {
			continue
		}
		v.traits[pos] = rules.traitsOf(n, known)
		if settings.Blocks.Match(n.Node) {
			v.traits[pos].roles |= Marked
		}
		v.shown[pos] = v.visibility(n, v.shown[pos])
		if v.Is(n, Formula) || n.Is(atom.Script, atom.Template, atom.Title) {
			pos = n.End - 1
		}
	}
	return v
}

// visibility returns that of an element, given that of its parent.
func (v *View) visibility(n *dom.Node, outer Visibility) Visibility {
	box := v.Box(n)
	isBox := box != nil && !box.Callout
	switch {
	case outer == InIgnored, v.settings.Ignore.Match(n.Node):
		return InIgnored
	case n.DataAtom == atom.Template:
		return InHidden
	case v.Is(n, Marked):
		return Shown
	case outer > Folded:
		return outer
	case v.Is(n, Navigation) && !isBox:
		return InNavigation
	case v.Is(n, Control) && (!isBox || n.IsInline() || n.Is(atom.Button, atom.Dialog)), IsPermalink(n):
		return InControl
	case !v.Is(n, Hidden):
		return outer
	case isBox && box.Kind == Proof, !isBox && !n.IsInline() && n.Namespace == "" && !IsStatementID(n.ID):
		return Folded
	}
	return InHidden
}

// Is reports whether an element plays any of the roles.
func (v *View) Is(n *dom.Node, roles Role) bool { return v.traits[n.Pos].roles&roles != 0 }

// Box returns what an element's markup says of the block that it is, or nil.
func (v *View) Box(n *dom.Node) *Box { return v.traits[n.Pos].box }

// Visibility says whether a node is part of the text, or why not.
func (v *View) Visibility(n *dom.Node) Visibility { return v.shown[n.Pos] }

// IsText reports whether a reader takes the node for part of the page's text.
func (v *View) IsText(n *dom.Node) bool { return v.shown[n.Pos] == Shown || v.shown[n.Pos] == Folded }

// Hide takes a folded element out of the text, but for what the author has marked in it.
func (v *View) Hide(n *dom.Node) {
	for pos := n.Pos; pos < n.End; pos++ {
		if v.shown[pos] == Folded {
			v.shown[pos] = InHidden
		}
	}
}

// Formula returns what an element with the role Formula says.
func (v *View) Formula(n *dom.Node) formula.Formula {
	f, known := v.formulas[n.Pos]
	if !known {
		f = formula.Read(v.Document, n)
		f.Display = f.Display || v.Is(n, Display) || v.Is(n.Parent, Display)
		v.formulas[n.Pos] = f
	}
	return f
}

// IsInline reports whether a node is a part of a line.
func (v *View) IsInline(n *dom.Node) bool {
	if v.Is(n, Formula) {
		return !v.Formula(n).Display
	}
	return n.IsText() || n.IsInline() || v.Is(n, InlineNote)
}

// IsPermalink recognises the link with which a page offers its own anchors.
func IsPermalink(n *dom.Node) bool {
	if n.DataAtom != atom.A {
		return false
	}
	text, _ := n.OnlyText()
	text = strings.TrimSpace(text)
	return text != "" && strings.Trim(text, "#¶§🔗⚓↩↑\ufe0e\ufe0f") == ""
}
