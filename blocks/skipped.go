package blocks

import (
	"bytes"
	"cmp"
	"slices"

	"golang.org/x/net/html/atom"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/dom"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/markup"
	"github.com/cwlin4916/collaborative-generation/internal/htmltag"
)

// A Skipped is an element that has an id and is no block.
type Skipped struct {
	Page   string `json:"page"`
	Line   int    `json:"line"`
	ID     string `json:"id"`
	Tag    string `json:"tag"`
	Reason string `json:"reason"`
}

var omissionReasons = map[markup.Visibility]string{
	markup.InNavigation: "it is part of the navigation",
	markup.InControl:    "it is part of the interface",
	markup.InHidden:     "it is hidden",
	markup.InIgnored:    "it matches the workspace's ignore",
}

// Skipped reads a page as Scan does, and lists its elements that have an id and are no block, in order.
func (s *Scanner) Skipped(path string, data []byte) ([]Skipped, error) {
	a, err := s.read(path, data)
	if a == nil {
		return nil, err
	}
	defer a.outline.Release()
	return a.skipped(), nil
}

func (a *assembly) skipped() (list []Skipped) {
	doc := a.outline
	for i := range doc.Nodes {
		if n := &doc.Nodes[i]; n.ID != "" {
			if reason := a.whySkipped(n); reason != "" {
				list = append(list, Skipped{Page: doc.Path, Line: n.Line, ID: n.ID, Tag: n.Data, Reason: reason})
			}
		}
	}
	slices.SortStableFunc(list, func(a, b Skipped) int { return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.ID, b.ID)) })
	return list
}

// whySkipped explains an element with an id. It returns "" for a block's own, and for a part of a formula.
func (a *assembly) whySkipped(n *dom.Node) string {
	in := a.outline.Innermost(n)
	namesBlock := in != nil && in.IDNode == n
	switch visibility, part := a.outline.Visibility(n), a.block(in.OutsideSections()); {
	case visibility == markup.Unread && inTemplate(n):
		return omissionReasons[markup.InHidden]
	case !a.outline.IsText(n):
		return omissionReasons[visibility]
	case namesBlock && a.hasKey(in):
		return ""
	case in != nil && in.Node == n && in.Kind != WholePage && in.ID == "":
		return "its id is repeated on the page"
	case part != nil:
		return "it is part of " + part.Key
	case a.isAnchorOfBlock(n):
		return ""
	}
	return "neither its class, its id nor its heading names a kind of block; data-cg-block or the workspace's blocks would make it one"
}

func inTemplate(n *dom.Node) bool {
	for n != nil && n.DataAtom != atom.Template {
		n = n.Parent
	}
	return n != nil
}

func (a *assembly) isAnchorOfBlock(n *dom.Node) bool {
	b := a.page.holder(n.ID)
	return b != nil && b.ID == n.ID && n.IsBlank()
}

// SkippedInFragment lists the ids in a file for which Scan gives nil.
func SkippedInFragment(path string, data []byte) (list []Skipped) {
	line, counted := 1, 0
	for t := range htmltag.All(data) {
		if id, _, _ := t.Attr("id"); id != "" {
			line += bytes.Count(data[counted:t.Start], []byte("\n"))
			counted = t.Start
			list = append(list, Skipped{path, line, id, string(bytes.ToLower(t.Name)), "its file is a fragment; a doctype and a <title> would make it a page"})
		}
	}
	return list
}
