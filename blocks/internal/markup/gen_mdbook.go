package markup

// mdBook with mdbook-admonish, which makes a box's id from its title.
var _ = register(generator{
	boxes:    []box{{selector: ".admonish-KIND", callout: true}},
	counters: []counter{{id: `^admonition-`, pageScope: "admonition-*"}},
})
