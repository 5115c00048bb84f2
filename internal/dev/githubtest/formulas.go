package githubtest

import (
	"strings"

	"github.com/cwlin4916/collaborative-generation/internal/githubmath"
	"github.com/cwlin4916/collaborative-generation/notes"
)

// checkFormulas fails the test if GitHub would not show each formula of a new comment whole. It sees
// what comes through the API, which is all that cg posts and nothing that people write.
func (s *Server) checkFormulas(i *Issue, body string) {
	spent := cost(i.Body)
	for _, c := range i.Comments {
		spent += cost(c.Body)
	}
	for _, fault := range githubmath.Faults(body, spent) {
		s.t.Errorf("in a comment on #%d, %v:\n%s", i.Number, fault, body)
	}
	for _, segment := range notes.Segments(body) {
		if segment.IsFormula() && !strings.ContainsAny(segment.Source[:2], "`~") {
			s.t.Errorf("in a comment on #%d, Markdown would get at the formula %s:\n%s", i.Number, segment.Source, body)
		}
	}
}

func cost(body string) int {
	total := 0
	for _, segment := range notes.Segments(body) {
		if segment.IsFormula() {
			total += githubmath.Cost(segment.TeX)
		}
	}
	return total
}
