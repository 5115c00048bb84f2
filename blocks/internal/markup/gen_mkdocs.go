package markup

// MkDocs. A statement is an admonition or a <details>, and its title names its kind.
var _ = register(generator{
	roles: roles{
		Control: ".md-source-file, .md-content__button, .md-skip, .page-copyright",
		Inert:   ".highlight",
		Layout:  ".md-typeset, .tabbed-block",
	},
})
