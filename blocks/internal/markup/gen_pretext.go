package markup

// PreTeXt.
var _ = register(generator{
	boxes: []box{
		{selector: ".KIND-like, .project-like, .computation-like, .openproblem-like, .assemblage-like", family: true},
		{selector: ".hiddenproof", kind: Proof},
	},
	roles: roles{
		Navigation:   ".ptx-sidebar, .ptx-navbar, .ptx-masthead, .ptx-content-footer, .ptx-page-footer",
		Control:      ".autopermalink, .ptx-footnote__number, .assistive",
		Numbering:    ".codenumber",
		InlineNote:   ".ptx-footnote",
		Bold:         "span.terminology",
		Figure:       ".figure-like",
		Paragraph:    ".para",
		CountedProof: "article:haschild([class=heading]), .hiddenproof",
		Continuation: "[id^=hk-]",
	},
	counters: []counter{{id: `(-\d+){2,}$`}}, // It is the path from the nearest label.
})
