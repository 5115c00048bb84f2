package markup

// plasTeX, and leanblueprint, which is built on it.
var _ = register(generator{
	boxes: []box{
		{selector: "[class*=_thmwrapper]", name: `(\S+)_thmwrapper`},
		{selector: ".proof_wrapper", kind: Proof},
	},
	roles: roles{
		Navigation: ".dep-modal-container",
		Control:    ".thm_header_extras, .thm_header_hidden_extras, .expand-proof",
		Numbering:  "[class*=_thmlabel]",
		Counted:    ".equation_label",
		NoteMark:   "a.footnote",
		Uses:       ".uses",
	},
	counters: []counter{{id: `^a\d{10}$`, pageScope: "a0000*", serial: true}},
})
