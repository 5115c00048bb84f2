package threads

import (
	"net/url"
	"regexp"
	"strings"
)

// A comment link opens a thread with the words that the reader selected, and with an address
// that leads back to them. The reader can change both in the form, so they are only claims.

// Quote returns the first quotation in the thread's opening, as Markdown, or "".
func (t *Thread) Quote() string { return QuoteIn(t.Comments[0].Text()) }

// QuoteIn is Quote for the text of an opening.
func QuoteIn(opening string) string {
	var lines []string
	for line := range strings.Lines(opening) {
		text, isQuoted := strings.CutPrefix(strings.TrimLeft(line, " "), ">")
		if isQuoted {
			lines = append(lines, strings.TrimPrefix(text, " "))
		} else if lines != nil {
			break
		}
	}
	// A long selection is cut to fit the link, and ends in an ellipsis.
	return strings.TrimSuffix(strings.TrimSpace(strings.Join(lines, "")), "…")
}

// LinkedLetters returns the first letters of the selection that the thread's address was made for, or "".
func (t *Thread) LinkedLetters() string {
	address, err := url.Parse(t.Footer.Page)
	if err != nil {
		return ""
	}
	_, words, _ := strings.Cut(address.Query().Get("cg"), ".")
	letters, _, _ := strings.Cut(words, ".")
	return letters
}

// notPlain matches what a browser would read otherwise than net/url does.
var notPlain = regexp.MustCompile(`(?i)\\|%2e`)

// Address returns where the reader was when they asked, or "" unless that is on the site.
func (t *Thread) Address(siteURL string) string {
	site, err := url.Parse(siteURL)
	if err != nil || !strings.HasPrefix(t.Footer.Page, siteURL) || notPlain.MatchString(t.Footer.Page) {
		return ""
	}
	if address, err := site.Parse(t.Footer.Page); err != nil || !strings.HasPrefix(address.String(), siteURL) {
		return ""
	}
	return t.Footer.Page
}
