package pin

import "github.com/cwlin4916/collaborative-generation/internal/depend"

// EditKey returns the Key that an edit of a thing would have.
func EditKey(t *depend.Thing) string {
	return keyOf(Version{Kind: t.Kind, Key: t.Key, Page: t.Page, Label: t.Label, Hash: t.Hash})
}
