package site

import (
	"github.com/cwlin4916/collaborative-generation/internal/depend"
	"github.com/cwlin4916/collaborative-generation/site/internal/output"
)

// MacrosFile returns the macros of each page, as the script that typesets cg's own pages loads them.
func MacrosFile(site *depend.Graph) ([]byte, error) { return output.Macros(site) }
