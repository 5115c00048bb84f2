package markup

// MyST, and Jupyter Book 2. The title of a .myst-proof names its kind.
var _ = register(generator{
	boxes: []box{
		{selector: ".myst-exercise", kind: "exercise", callout: true},
		{selector: ".myst-solution", kind: Solution, callout: true},
	},
	roles: roles{Control: ".myst-skip-to-article, .myst-fm-block-header"},
})
