package pin

import (
	"errors"

	"github.com/cwlin4916/collaborative-generation/blocks"
)

type passage struct{ opening string }

// PinPassage is for the passages that the reading is about to give.
func (s *Site) PinPassage(*blocks.Block, string) (Pin, error)        { return Pin{}, errors.ErrUnsupported }
func (s *Site) pinPassage(b *blocks.Block, _ *passage) Pin           { return s.Pin(b) }
func (s *Site) passageEdit(j *Judgement, _ Pin, e Edit) (Edit, bool) { return e, false }
