package markup

// lwarp. What follows amsthmbody is a style, and no kind.
var _ = register(generator{
	boxes: []box{
		{selector: "[class*=amsthmbody]"},
		{selector: ".amsthmproof", kind: Proof},
	},
	roles: roles{
		Navigation: ".sidetoccontainer",
		Numbering:  "[class*=amsthmnumber]",
		Counted:    ".enumerate > li > p > .listmarker, .itemize > li > p > .listmarker",
		BlockTitle: ".listmarker",
	},
	counters: []counter{
		{id: `autopage-\d+$`, pageScope: "*autopage-*", serial: true},
		{id: `^LWR.*\d$|auto(index|sec)-\d+$`, serial: true},
	},
})
