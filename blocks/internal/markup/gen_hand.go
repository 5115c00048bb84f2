package markup

// What people write by hand, and generators share with them. A kind's name as a class or a tag is a box too.
var _ = register(generator{
	boxes: []box{
		{selector: ".proof-step", kind: Step, byHand: true},
		{selector: ".KIND-box, .KIND-block, .KIND-env, .box-KIND, .math-KIND", callout: true},
		{selector: "[data-type=KIND i], [data-kind=KIND i], [data-env=KIND i]", callout: true},
		{selector: ".answer, .answer-box, .answer-block", kind: Answer, callout: true},
		{selector: ".solutions, .answers, .solution-content, .solution-body, .solution-text, .solution-container", kind: Solution, callout: true},
	},
	roles: roles{
		Navigation: `.nav, .navbar, .navigation, .menu, .toc, .sidebar, .breadcrumb, .breadcrumbs, .table-of-contents,
			.dropdown-menu, .toolbar, #toc, #TOC, #sidebar`,
		Control: `.modal, .modal-container, .permalink, .anchorjs-link, .tooltiptext, .tooltip-text, .icon, .used-by, .skip-link,
			.sr-only, .visually-hidden, .visuallyhidden, .screen-reader-only, .screen-reader-text, .linenos, .lineno, .line-numbers-wrapper`,
		Hidden:     ".hidden, .d-none",
		Numbering:  ".sectionnumber, .section-number, .chapter-number, .secno, .theorem-number, .thm-number, .thmnumber",
		Counted:    ".eqno, .eqn-num, .equation-number, .eq-number",
		Caption:    "p.caption, div.caption",
		SetApart:   ".badge",
		NoteMark:   `.footnote-ref, sup[id^=fnref], a[href^="#fn"]:haschild(sup), a[data-footnote-ref]`,
		InlineNote: ".sidenote, .marginnote",
		Bold: `span[class*=bold], span.textbf, span.term, span.defterm, span.definiendum,
			[style#=(font-weight:\s*(bold|[6-9]00))]`,
		Italic:     `span[class*=italic], span[class*=emph], span.textit, [style#=(font-style:\s*italic)]`,
		BlockTitle: `[class#=((title|heading|header|head)(\s|$))], .caption, .label, .name`,
		SectionBox: ".section, .subsection, .subsubsection, .chapter",
		Figure:     ".figure",
		Layout: `[class#=((contents?|body|container|wrapper|text)(\s|$))], [class#=((^|\s)(markdown|col))],
			.prose, .post, .entry, .page, .main, .section, .chapter, .row`,
		Tombstone: ".qed",
		Backlinks: ".backlinks, .backlink-list",
	},
})
