package markup

// LaTeXML, which also makes arXiv's HTML.
var _ = register(generator{
	boxes: []box{
		{selector: "[class*=ltx_theorem_]", name: `ltx_theorem_(\S+)`, namedByTitle: true},
		{selector: ".ltx_theorem"},
		{selector: ".ltx_proof", kind: Proof},
	},
	roles: roles{
		Navigation:   ".ltx_TOC, .ltx_page_navbar, .ltx_page_header, .ltx_page_footer",
		Control:      ".ltx_note_mark, .ltx_tag_note",
		Equation:     ".ltx_equation, .ltx_equationgroup, .ltx_eqn_table",
		Numbering:    ".ltx_tag",
		Counted:      ".ltx_tag_equation, .ltx_tag_equationgroup, .ltx_tag_item",
		InlineNote:   ".ltx_role_footnote",
		BlockTitle:   ".ltx_title",
		SectionBox:   ".ltx_chapter, .ltx_section, .ltx_subsection, .ltx_subsubsection, .ltx_paragraph, .ltx_appendix",
		Figure:       ".ltx_figure, .ltx_table",
		Paragraph:    ".ltx_para",
		CountedProof: ".ltx_proof",
	},
	counters: []counter{
		{id: `^Thm\w+\d+$`, pageScope: "Thm*"},
		{id: `^\w[\w.]*\.Thm\w+\d+$`, pageScope: "*.Thm*"},
		{id: `^((Ch|S+|A|Pt)x?\d+\.?)+$`},
	},
})
