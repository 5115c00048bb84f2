package blocks

import (
	"strings"

	"golang.org/x/net/html/atom"
)

// traits is what an element's tag and classes say about it.
type traits struct {
	flags
	kind  string // "" if they name none
	class string // the class that made it a block
}

type flags uint16

const (
	navigation flags = 1 << iota // never a block, nor part of one
	furniture                    // interface within the text: ticks, permalinks, dialogs
	hidden
	usesList     // furniture whose links are citations
	numbering    // holds a number that a generator counted
	titled       // is a block's heading
	generated    // is a block by a generator's convention
	sectionClass // is a section by a generator's convention
	namedByHead  // the author's word in the heading names the kind better than the class
	formula      // KaTeX's output
)

func (f flags) is(other flags) bool { return f&other != 0 }

// classFlags is part of the h1 format, as far as it says what a hash leaves out.
var classFlags = func() map[string]flags {
	table := map[string]flags{}
	for flag, names := range map[flags]string{
		navigation: "nav navbar navigation menu toc sidebar breadcrumb breadcrumbs table-of-contents book-summary sidetoccontainer " +
			"ltx_TOC ltx_page_navbar ltx_page_header ltx_page_footer toctree-wrapper sphinxsidebar bd-sidebar bd-sidebar-primary " +
			"bd-sidebar-secondary onlyprint ptx-sidebar ptx-navbar dep-modal-container",
		furniture: "thm_header_extras thm_header_hidden_extras expand-proof modal modal-container autopermalink headerlink " +
			"anchor-section anchorjs-link permalink tooltiptext tooltip-text sr-only visually-hidden icon used-by footnote-back " +
			"MathJax_Preview eqno eqn-num equation_label equation-number eq-number ltx_tag_equation ltx_note_mark ptx-footnote__number",
		hidden:   "hidden d-none",
		usesList: "uses",
		numbering: "codenumber caption-number sectionnumber section-number header-section-number chapter-number secno ltx_tag " +
			"theorem-number thm-number thmnumber",
		titled:       "heading title head header caption label name listmarker admonition-title ltx_title",
		generated:    "theorem-environment admonition",
		sectionClass: "section subsection subsubsection chapter level1 level2 level3 level4 level5 level6 ltx_chapter ltx_section ltx_subsection ltx_subsubsection ltx_paragraph ltx_appendix",
		formula:      "katex",
	} {
		for name := range strings.FieldsSeq(names) {
			table[name] |= flag
		}
	}
	return table
}()

// traitsOf remembers what it found for each class attribute, since a page repeats a few.
func (w *walker) traitsOf(e element) traits {
	var t traits
	if e.class != "" {
		var known bool
		if t, known = w.classes[e.class]; !known {
			t = classTraits(e.class)
			w.classes[e.class] = t
		}
	}
	switch e.DataAtom {
	case atom.Html, atom.Body, atom.Main: // their classes describe the layout around them
		return traits{}
	case atom.Nav:
		t.flags |= navigation
	case atom.Button, atom.Dialog, atom.Select, atom.Textarea, atom.Style, atom.Noscript:
		t.flags |= furniture
	case 0:
		if kind := codeKinds[e.Data]; kind != "" {
			t.kind = kind
		}
	}
	if e.id == "toc" || e.id == "TOC" || e.id == "sidebar" {
		t.flags |= navigation
	}
	if e.rare {
		t.flags |= attributeFlags(e)
	}
	return t
}

func attributeFlags(e element) (f flags) {
	for _, a := range e.Attr {
		switch a.Key {
		case "hidden":
			if a.Val != "until-found" {
				f |= hidden
			}
		case "aria-hidden":
			if a.Val == "true" {
				f |= hidden
			}
		case "style":
			if strings.Contains(a.Val, "none") && strings.Contains(strings.Join(strings.Fields(a.Val), ""), "display:none") {
				f |= hidden
			}
		case "role":
			switch a.Val {
			case "navigation", "doc-toc", "search", "menu", "menubar":
				f |= navigation
			case "dialog", "tooltip":
				f |= furniture
			}
		}
	}
	return f
}

func classTraits(classes string) (t traits) {
	var guess string // a kind that a generator's class gives, in case no word of ours names one
	for class := range strings.FieldsSeq(classes) {
		t.flags |= classFlags[class]
		name, flags := generatorClass(class)
		t.flags |= flags
		kind := codeKinds[strings.ToLower(name)]
		switch {
		case flags.is(generated) && strings.HasSuffix(class, "-like"): // after the class that says what it is
			guess, t.class = strings.TrimSuffix(strings.Fields(classes)[0], "-like"), class
		case flags.is(generated) && kind == "":
			if guess == "" || name != "" {
				guess, t.class = strings.ToLower(name), class
			}
		// Quarto gives every statement the class "theorem", and sphinx-proof the class "proof".
		case kind != "" && (t.kind == "" || t.kind == Proof || t.kind == "theorem" && kind != Proof):
			t.kind, t.class = kind, class
		}
	}
	if t.kind == "" && t.class != "" {
		t.kind, t.flags = guess, t.flags|namedByHead
		if guess == "" {
			t.kind = "statement"
		}
	}
	return t
}

var pretextFamilies = set("project computation openproblem assemblage")

// generatorClass reads one class by the conventions of the generators. It returns the
// name that the class gives to a kind, which is the class itself if it follows none.
func generatorClass(class string) (name string, f flags) {
	if name, ok := strings.CutSuffix(class, "_thmwrapper"); ok { // plasTeX
		return name, generated
	}
	if name, ok := strings.CutPrefix(class, "ltx_theorem_"); ok { // LaTeXML
		return name, generated | namedByHead
	}
	if name, ok := strings.CutSuffix(class, "-like"); ok && (codeKinds[name] != "" || pretextFamilies[name]) { // PreTeXt
		return name, generated
	}
	if name, ok := strings.CutPrefix(class, "env-"); ok && codeKinds[name] != "" { // Gerby
		return name, generated
	}
	switch {
	case class == "proof_wrapper", class == "ltx_proof", class == "amsthmproof", class == "hiddenproof":
		return Proof, generated
	case class == "proof-step":
		return Step, 0
	case class == "ltx_theorem", class == "theorem-environment", strings.HasPrefix(class, "amsthmbody"): // lwarp's suffix is a style
		return "", generated
	case strings.HasSuffix(class, "_thmlabel"), strings.HasPrefix(class, "amsthmnumber"):
		return "", numbering
	}
	for _, suffix := range [...]string{"title", "heading", "header", "head"} {
		if strings.HasSuffix(class, suffix) {
			return "", titled
		}
	}
	return class, 0
}
