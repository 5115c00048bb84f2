package markup

// Documenter.jl. A statement is an admonition, and its id is its title and a hash of its text.
var _ = register(generator{
	boxes: []box{{selector: ".is-category-KIND", callout: true}},
	roles: roles{
		Navigation: ".docs-navbar",
		Control:    ".docs-sourcelink",
		Counted:    ".footnote > a.tag, .citation > dl > dt",
		NoteMark:   ".footnote-reference",
		Inert:      ".docstring",
	},
	counters: []counter{{id: `-[0-9a-f]{12,16}$`}},
})
