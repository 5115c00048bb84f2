// Package lex cuts a title into words and numbers, and spells a text one way. It knows no word's meaning.
package lex

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

const softHyphen = '\u00ad'

// Cut splits s after its leading letters, and returns them in lower case.
func Cut(s string) (word, rest string) {
	end := 0
	for end < len(s) && IsLetter(s[end]) {
		end++
	}
	if end == len(s) || s[end] < utf8.RuneSelf {
		return strings.ToLower(s[:end]), s[end:]
	}
	end = strings.IndexFunc(s, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) && r != softHyphen })
	if end < 0 {
		end = len(s)
	}
	return strings.ToLower(strings.ReplaceAll(s[:end], string(softHyphen), "")), s[end:]
}

// CutNumber splits s after a number such as 3, 2.1a, A.4, H3, IV or B.
func CutNumber(s string) (number, rest string) {
	end := 0
	for end < len(s) && (IsAlnum(s[end]) || joinsDigits(s, end)) {
		end++
	}
	number, rest = s[:end], s[end:]
	next, _ := utf8.DecodeRuneInString(rest)
	startsWord := next == '-' || unicode.Is(unicode.Latin, next) // "2-transitive", "Lösung"
	if end == 0 || startsWord || !isNumber(number) {
		return "", s
	}
	return number, rest
}

// joinsDigits reports whether s[i] is the dot of 2.1 or the hyphen of 2-1.
func joinsDigits(s string, i int) bool {
	separates := s[i] == '.' || s[i] == '-'
	return separates && i > 0 && i+1 < len(s) && IsDigit(s[i+1])
}

func isNumber(s string) bool {
	afterRoman := strings.TrimLeft(s, "IVX")
	letters := 0
	for i := range len(afterRoman) {
		if IsLetter(afterRoman[i]) {
			letters++
		}
	}
	arabic := letters <= 2 && HasDigit(s)
	capital := len(s) == 1 && s[0] <= 'Z'
	return arabic || capital || afterRoman == ""
}

// EndsLead reports whether what follows a title's word or number sets it off from the text.
func EndsLead(rest string) bool {
	r, _ := utf8.DecodeRuneInString(TrimSpace(rest))
	return r == utf8.RuneError || strings.ContainsRune(".:()[]—–（．。：", r)
}

// TrimSpace returns s without its leading white space.
func TrimSpace(s string) string { return strings.TrimLeftFunc(s, unicode.IsSpace) }

// HasDigit reports whether s has one of 0 to 9.
func HasDigit(s string) bool {
	for i := range len(s) {
		if IsDigit(s[i]) {
			return true
		}
	}
	return false
}

// EndsInDigit reports whether s ends with one of 0 to 9.
func EndsInDigit(s string) bool { return s != "" && IsDigit(s[len(s)-1]) }

// IsDigit reports whether c is one of 0 to 9.
func IsDigit(c byte) bool { return '0' <= c && c <= '9' }

// IsLetter reports whether c is an ASCII letter.
func IsLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }

// IsAlnum reports whether c is an ASCII letter or digit.
func IsAlnum(c byte) bool { return IsDigit(c) || IsLetter(c) }

// IsNameByte reports whether c needs no escape in a URL or in a CSS name.
func IsNameByte(c byte) bool { return IsAlnum(c) || c == '-' || c == '_' }

// ligatures are what some converters from TeX write for these letters.
var ligatures = strings.NewReplacer("ﬀ", "ff", "ﬁ", "fi", "ﬂ", "fl", "ﬃ", "ffi", "ﬄ", "ffl")

// Normalize returns a text in the one spelling of all that look the same: composed, without
// ligatures or invisible characters, and with a plain space for each other kind of space.
func Normalize(text string) string {
	if isASCII(text) {
		return text
	}
	text = strings.Map(func(r rune) rune {
		switch {
		case r < utf8.RuneSelf:
		case unicode.IsSpace(r):
			return ' '
		case unicode.Is(unicode.Cf, r):
			return -1
		}
		return r
	}, text)
	if strings.Contains(text, "\xef\xac") { // Each ligature starts with these bytes.
		text = ligatures.Replace(text)
	}
	return norm.NFC.String(text)
}

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// IsSpacedByStyle reports whether a style sheet would part a text from the element after it,
// as in <span>Lemma</span><span>4</span> and <span>4</span><span>Knots</span>.
func IsSpacedByStyle(last byte, next string) bool {
	startsWord := len(next) > 1 && 'A' <= next[0] && next[0] <= 'Z' && IsLetter(next[1])
	if IsDigit(last) {
		return startsWord || strings.HasPrefix(next, `\(`)
	}
	startsNumber := next != "" && IsDigit(next[0])
	return IsLetter(last) && startsNumber || ('a' <= last && last <= 'z' || last == ':') && startsWord
}
