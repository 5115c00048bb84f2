package markup

// Dendron. Its statements are written by hand, as quotations with a run-in title.
var _ = register(generator{
	roles: roles{
		Navigation: ".ant-anchor-wrapper",
		Control:    ".ant-select",
		Inert:      ".portal-container", // It shows another note within this one.
		Layout:     "[class*=ant-col], [class*=ant-row]",
	},
})
