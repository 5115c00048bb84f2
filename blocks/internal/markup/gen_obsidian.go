package markup

// Obsidian's callouts, as its exports and Quartz write them.
var _ = register(generator{
	boxes: []box{{selector: ".theorem-callout-KIND, .callout-KIND, [data-callout=KIND i]", callout: true}},
	roles: roles{Control: ".callout-icon", Paragraph: ".el-p"},
})
