package markup

// HTML itself, and ARIA.
var _ = register(generator{
	roles: roles{
		Navigation: "nav, [role=navigation], [role=doc-toc], [role=search], [role=menu], [role=menubar], [role=toolbar]",
		Control:    "head, button, dialog, select, textarea, style, noscript, [role=dialog], [role=tooltip], [role=doc-backlink]",
		Hidden:     `[hidden]:not([hidden=until-found]), [aria-hidden=true], [style#=(display\s*:\s*none)]`,
		NoteMark:   "[role=doc-noteref]",
		Caption:    "figcaption, caption",
		SetApart:   "label, [role=tab]",
		Listing:    "pre",
		Bold:       "b, strong",
		Italic:     "em, i, dfn, var, u",
		Marked:     "[data-cg-block]",
		Inert:      "pre, footer",
		Figure:     "figure",
	},
})
