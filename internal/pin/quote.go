package pin

import (
	"errors"

	"github.com/cwlin4916/collaborative-generation/blocks"
)

// PassageWith returns the passage of a block in which a quote starts. A nil b stands for the whole page.
// The quote may have its formulas as the author wrote them, or as a reader's selection has them.
func (s *Site) PassageWith(page *blocks.Page, b *blocks.Block, quote string) (blocks.Passage, error) {
	asWritten, err := page.PassageWith(b, quote)
	asShown, shownErr := page.PassageShowing(b, quote, s.Macros(page.Path))
	if errors.Is(err, blocks.ErrQuoteAbsent) {
		return asShown, shownErr
	}
	// One passage may spell out what another has a macro for. If only the macros make them alike, the reader may mean either.
	if _, plainErr := page.PassageShowing(b, quote, nil); plainErr == nil && errors.Is(shownErr, blocks.ErrQuoteRepeated) {
		return blocks.Passage{}, shownErr
	}
	return asWritten, err
}
