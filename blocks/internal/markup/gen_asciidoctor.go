package markup

// Asciidoctor and Antora. A statement is a block with its kind for a role, or in its title.
var _ = register(generator{
	roles: roles{
		Captioned: ".exampleblock",
		Figure:    ".imageblock",
		Paragraph: ".paragraph",
		Layout:    `[class^=sect]`,
		NoteMark:  "sup.footnote, sup.footnoteref",
	},
	counters: []counter{{id: `^_[\pL\d_]+$`}},
})
