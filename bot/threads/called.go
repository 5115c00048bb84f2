package threads

import (
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/bot/internal/markdown"
)

// byName finds the block of a thread that was opened by hand, and has no key: by a name or label
// that starts its title or a comment, or by an address on the site. Once found, the block is
// followed by its pin, since a renumbering gives "Lemma 2" to another.
func (s *search) byName() *blocks.Block {
	t := s.t
	if t.Footer.Key != "" {
		return nil
	}
	names := slices.Concat(leadingNames(t.Title), addresses(t.Comments[0].Body))
	for _, c := range slices.Backward(t.Comments[1:]) {
		if t.mayNameBlock(&c) {
			own := markdown.Unquoted(c.Body)
			names = slices.Concat(names, leadingNames(own), addresses(own))
		}
	}
	if i := slices.IndexFunc(names, t.knows); i >= 0 {
		s.claim = names[i]
		return s.follow(t.Pin)
	}
	for _, name := range names {
		// A key is no name, and an address of another site may end like one of ours.
		isOnSite := s.siteURL != "" && strings.HasPrefix(name, s.siteURL)
		if strings.Contains(name, "/") && !isOnSite {
			continue
		}
		if b := s.Called(name); b != nil {
			s.claim = name
			return b
		}
	}
	return nil
}

// leadingNames returns what may be a name at the start of a text: its first two words, and its
// first. Only those with a number or a label's colon count, since "Thanks" may be a heading too.
func leadingNames(text string) (names []string) {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	words := strings.Fields(strings.Replace(line, "]", "] ", 1))
	for n := min(len(words), 2); n > 0; n-- {
		name := strings.Trim(strings.Join(words[:n], " "), "[]`*_.,:;!?")
		if strings.ContainsAny(name, "0123456789:") && strings.ContainsFunc(name, unicode.IsLetter) {
			names = append(names, name)
		}
	}
	return names
}

var webAddress = regexp.MustCompile(`https?://[^\s<>()]*[^\s<>().,;:!?]`)

func addresses(text string) []string { return webAddress.FindAllString(text, -1) }
