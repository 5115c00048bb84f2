// Package phrase words values so that they fit in one line of a table: a stranger's text,
// a length of time, a long list.
package phrase

import (
	"fmt"
	"strings"
	"time"
	"unicode"

	"github.com/rivo/uniseg"

	"github.com/cwlin4916/collaborative-generation/internal/diag"
)

// Line returns text on one line of at most width columns, without the characters that would
// steer a terminal or reorder what stands beside it.
func Line(text string, width int) string {
	text = strings.Join(strings.FieldsFunc(strings.ToValidUTF8(text, "\ufffd"), func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
	}), " ")
	// A column may take this many bytes. A pile of accents has no width, but fills a screen.
	const widest = 64
	used, fits := 0, 0
	for g := uniseg.NewGraphemes(text); g.Next(); {
		_, end := g.Positions()
		used += g.Width()
		if used > width || end > widest*width {
			return strings.TrimSpace(text[:fits]) + "…"
		}
		if used < width {
			fits = end
		}
	}
	return text
}

// Span returns a length of time in its largest useful unit.
func Span(d time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case d < time.Minute: // It is negative where two clocks differ.
		return "under a minute"
	case d < 2*time.Hour:
		return diag.Count(int(d/time.Minute), "minute")
	case d < 2*day:
		return diag.Count(int(d/time.Hour), "hour")
	}
	return diag.Count(int(d/day), "day")
}

// Few lists the first few names, and counts the rest.
func Few(names []string) string {
	const few = 5
	if len(names) <= few {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:few], ", "), len(names)-few)
}
