package markup

// Instiki, which makes the nLab.
var _ = register(generator{
	boxes: []box{{selector: ".num_KIND, .un_KIND", callout: true}},
})
