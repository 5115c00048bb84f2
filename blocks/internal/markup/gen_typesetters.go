package markup

// MathJax, KaTeX, and the ways in which pages hand them a formula.
var _ = register(generator{
	roles: roles{
		Formula: `math, mjx-container, .katex, .mjx-math, script[type^="math/tex"], [data-tex]:empty, [data-latex]:empty,
			img[class*=math][alt]:not([alt=""]), img[class*=latex][alt*="\\"],
			code.math, code.language-math, span.math.inline:not(:has(*)), span.math.display:not(:has(*)),
			.math-inline:not(:has(*)), .math-display:not(:has(*))`,
		Display: `.display, .displaymath, .katex-display, .math-display, .MJXc-display, div.math, p.math,
			div.equation, p.equation, table.equation, div.eq, p.eq, div.eqn, p.eqn, div.formula, p.formula`,
		// MathJax 2 leaves the TeX in a script beside what it shows.
		Control: `.MathJax_Preview, [id^=MathJax-Element][id$=-Frame]`,
	},
})
