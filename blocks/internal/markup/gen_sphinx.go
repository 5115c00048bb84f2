package markup

// Sphinx with sphinx-proof or sphinxcontrib-proof, and Jupyter Book. A statement has its kind in a class.
var _ = register(generator{
	boxes: []box{
		{selector: ".admonition", decorates: true},
		{selector: ".proof-type-KIND", callout: true},
	},
	roles: roles{
		Navigation:   ".toctree-wrapper, .sphinxsidebar, .bd-sidebar, .bd-sidebar-primary, .bd-sidebar-secondary, .onlyprint, .prev-next-area",
		Control:      ".headerlink, .bd-header-article, .bd-search, .viewcode-link",
		Numbering:    ".caption-number",
		NoteMark:     ".footnote-reference",
		CountedProof: ".proof[class*=proof-type-]", // Statements have the class of a proof too.
		HeadingLink:  ".headerlink",
		Inert:        ".py, .sig", // Python has properties too.
	},
	counters: []counter{
		{id: `^(id\d+|index-\d+)$`, serial: true},
		{id: `^(theorem|lemma|corollary|proposition|definition|example|remark|axiom|algorithm|property|observation|conjecture|criterion|assumption)-\d+$`},
	},
})
