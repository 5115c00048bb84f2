package markup

// Quarto and bookdown, and pandoc under both. A statement has its kind for a class.
var _ = register(generator{
	boxes: []box{{selector: ".theorem-environment"}},
	roles: roles{
		Navigation: ".book-summary",
		Control:    ".anchor-section, .footnote-back",
		Numbering:  ".header-section-number",
		OwnTitle:   ".theorem-title, .proof-title",
		SectionBox: ".level1, .level2, .level3, .level4, .level5, .level6",
		Figure:     ".quarto-figure, .quarto-float",
	},
	counters: []counter{
		{id: `unnamed-chunk-\d+$`, pageScope: "*unnamed-chunk-*", serial: true},
		{id: `unlabeled-div-\d+$`, pageScope: "*unlabeled-div-*", serial: true},
	},
	countedFile: `(unnamed-chunk|cell)-\d+-`,
})
