package blocks

import "slices"

// Renumber changes each line number of a page, as when a line has been put into its file.
func (p *Page) Renumber(line func(was int) int) {
	for _, b := range p.Blocks {
		b.Line = line(b.Line)
	}
	p.Links = slices.Clone(p.Links) // A Clone shares these.
	p.Warnings = slices.Clone(p.Warnings)
	for i := range p.Links {
		p.Links[i].Line = line(p.Links[i].Line)
	}
	for i := range p.Warnings {
		p.Warnings[i].Line = line(p.Warnings[i].Line)
	}
}
