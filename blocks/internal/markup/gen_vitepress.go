package markup

// VitePress and VuePress. A statement is a custom block with its kind for a class, or in its title.
var _ = register(generator{
	roles: roles{
		Navigation: ".VPNav, .VPLocalNav, .VPSidebar, .VPDocAside, .VPDocFooter, .VPSkipLink",
		Control:    ".header-anchor, [class*=language-] > span.lang",
	},
})
