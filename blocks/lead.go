package blocks

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// A lead is the start of a block, a caption or a cross-reference: the one place where a
// number is numbering and not mathematics. It may be spread over several elements.
type lead struct {
	active  bool
	anyWord bool // a generator wrote it, so a capitalised word that we don't know is a kind too
	bare    bool // it is nothing but a name and a number, and may be the number alone

	words int  // read so far
	named bool // the last word can be followed by a number
}

// withoutNumber returns the text before and after the lead's number, if that is in s.
func (l *lead) withoutNumber(s string, inHead bool) (before, after string) {
	for rest := s; ; {
		rest = strings.TrimLeftFunc(rest, func(r rune) bool { return unicode.IsSpace(r) || r == '(' || r == '[' || r == '§' || r == '#' })
		if rest == "" {
			return s, ""
		}
		if number, after := cutNumber(rest); number != "" {
			l.active = false
			if l.isNumbering(number, after, inHead) {
				return s[:len(s)-len(rest)], after
			}
			return s, ""
		}
		word, after := cutWord(rest)
		first, _ := utf8.DecodeRuneInString(rest)
		known := wordKinds[word] != "" || numberedWords[word]
		l.named = known || l.anyWord && l.words == 0 && word != "" && !unicode.IsLower(first) && !isNotation(rest[:len(rest)-len(after)], after)
		const longestLead = 4 // "Proof of the Main Theorem"
		if !l.named && !leadWords[word] || l.words > longestLead {
			l.active = false
			return s, ""
		}
		l.words++
		if rest = after; len(word) <= 4 && known && len(word) < len(wordKinds[word]) || numberedWords[word] {
			rest = strings.TrimPrefix(rest, ".") // "Thm. 2", "Eq. 3"
		}
	}
}

// isNotation reports whether a capitalised word is a symbol, as in "GL 2" or "Sp(4)", and no kind.
func isNotation(word, after string) bool {
	return strings.HasPrefix(after, "(") || len(word) <= 3 && word == strings.ToUpper(word) && isASCII(word)
}

func (l *lead) isNumbering(number, after string, inHead bool) bool {
	if l.words == 0 {
		next, _ := utf8.DecodeRuneInString(trimSpace(after))
		counts := !strings.Contains(number, ".") && unicode.IsLower(next) // "2 is prime", "3 dimensions"
		return l.bare && endsLead(after) || inHead && hasDigit(number) && !counts
	}
	return l.named && (endsLead(after) || hasDigit(number) && (inHead || l.bare))
}

// stockWords make up the texts that could stand under any statement.
var stockWords = set("omitted omit trivial trivially obvious obviously clear clearly immediate immediately easy easily straightforward routine " +
	"standard similar similarly analogous analogously same direct directly follows follow left leave leaves reader readers exercise exercises " +
	"induction computation calculation inspection see above below previous preceding later todo tbd tba sorry skipped postponed missing " +
	"qed square blacksquare box done known well definitions details this that it is are an a as to the by from of on in and we for " +
	"be written now consequence")

// isStock reports whether a block's text, from the canon, is too bare to tell it from others.
func isStock(text []byte) bool {
	const longestStock, leastContent = 200, 8
	if len(text) > longestStock {
		return false
	}
	content, weight := 0, 1
	for rest := string(text); rest != ""; {
		word, after := cutWord(rest)
		switch {
		case word == "":
			if _, size := utf8.DecodeRuneInString(rest); rest[0] == markMath {
				weight, after = 3-weight, rest[1:] // a formula says more in fewer signs
			} else if after = rest[size:]; weight > 1 || isDigit(rest[0]) {
				content += weight
			}
		case !stockWords[word] && wordKinds[word] == "":
			content += weight * utf8.RuneCountInString(word)
		}
		rest = after
	}
	return content < leastContent
}
