package phrase

import (
	"strings"
	"testing"
	"time"
)

func TestPhrases(t *testing.T) {
	for _, c := range [][2]string{
		{Line("exactly 10", 10), "exactly 10"},
		{Line("just eleven", 10), "just elev…"},
		{Line(" a\r\n\tb\x1b\u202ec ", 10), "a b c"},
		{Line("厚い集合とは何か", 10), "厚い集合…"},
		{Line("e\u0301e\u0301e\u0301", 2), "e\u0301…"},
		{Line("az"+strings.Repeat("\u0301", 5000), 10), "a…"},
		{Span(-time.Hour), "under a minute"},
		{Span(time.Minute), "1 minute"},
		{Span(47 * time.Hour), "47 hours"},
		{Span(100 * time.Hour), "4 days"},
		{Few(strings.Fields("a b")), "a, b"},
		{Few(strings.Fields("a b c d e f g")), "a, b, c, d, e and 2 more"},
	} {
		if c[0] != c[1] {
			t.Errorf("got %q, want %q", c[0], c[1])
		}
	}
}
