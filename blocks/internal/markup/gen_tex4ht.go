package markup

// TeX4ht and make4ht. Every statement is a .newtheorem, whose title names its kind and has a counted anchor.
var _ = register(generator{
	boxes: []box{{selector: ".newtheorem", callout: true}},
	roles: roles{
		NoteMark: ".footnote-mark",
		Bold:     `span[class#=(\b(cm|ec)bx(ti)?-\d)]`,
		Italic:   `span[class#=(\b(cm|ec)(bx)?ti-\d)]`,
	},
	counters: []counter{{id: `^x\d+-\d+(r|doc)?[\d.]*$`}},
})
