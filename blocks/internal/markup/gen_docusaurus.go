package markup

// Docusaurus, whose classes end in a hash.
var _ = register(generator{
	boxes: []box{{selector: ".theme-admonition-KIND", callout: true}},
	roles: roles{BlockTitle: "[class*=admonitionHeading]", Control: "[class*=admonitionIcon]"},
})
