package markup

// doc-gen4, Lean's documentation. The id is on the .decl around a declaration.
var _ = register(generator{
	// Theorems and axioms have their kind for a class. The others are structures, classes and instances.
	boxes: []box{{selector: "[class=decl] > div[class]", kind: "definition", callout: true}},
	roles: roles{
		Control: ".gh_link, .instances-for-list, details.instances",
		Listing: ".equations > li.equation",
		Inert:   ".attributes",
	},
})
