package markup

// Gerby, which makes the Stacks project and Kerodon.
var _ = register(generator{
	boxes: []box{{selector: ".env-KIND"}},
	roles: roles{NoteMark: ".footnotemark"},
})
