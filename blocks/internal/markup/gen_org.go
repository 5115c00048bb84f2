package markup

// Org mode. A special block has its kind for a class, and an id that each export draws anew.
var _ = register(generator{
	roles:    roles{Inert: ".org-src-container", Layout: "[class*=outline-]", NoteMark: ".footref"},
	counters: []counter{{id: `^(outline-container-)?org[0-9a-f]{7}$`}},
})
