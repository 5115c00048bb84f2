package markup

// Typst. A statement is a <figure> with a caption or a run-in title, and has an id only if a link leads to it.
var _ = register(generator{
	roles:    roles{Inert: ".typst-frame, .typst-doc"},
	counters: []counter{{id: `^loc-\d+$`, pageScope: "loc-*"}},
})
