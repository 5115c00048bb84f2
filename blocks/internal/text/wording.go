package text

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/cwlin4916/collaborative-generation/internal/tex"
)

// AppendWording adds a definition's words and formulas, without punctuation, case and spacing.
func AppendWording(out []byte, text string) []byte {
	for piece := range tex.Pieces(norm.NFC.String(text)) {
		if piece.Formula {
			out = append(out, tex.Plain(piece.Text)...)
			continue
		}
		for at, r := range piece.Text {
			switch {
			case 'a' <= r && r <= 'z':
				out = append(out, byte(r))
			case unicode.IsLetter(r), !unicode.IsSpace(r) && !punctuates(r, piece.Text[at:]):
				out = utf8.AppendRune(out, unicode.ToLower(r))
			}
		}
	}
	return out
}

// punctuates tells punctuation from the signs of mathematics in plain text, as in -1, 2.5 and a/b. The text starts with r.
func punctuates(r rune, text string) bool {
	if r == '-' || r == '.' {
		next, _ := utf8.DecodeRuneInString(text[1:])
		return !unicode.IsDigit(next)
	}
	return unicode.IsPunct(r) && !strings.ContainsRune(`/\*%#&_{}[]′`, r)
}
