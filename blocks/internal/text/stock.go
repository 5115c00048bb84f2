package text

import (
	"unicode/utf8"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/lex"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/markup"
	"github.com/cwlin4916/collaborative-generation/internal/words"
)

// stockWords make up the texts that could stand under any statement.
var stockWords = words.Set("omitted omit trivial trivially obvious obviously clear clearly immediate immediately easy easily straightforward routine " +
	"standard similar similarly analogous analogously same direct directly follows follow left leave leaves reader readers exercise exercises " +
	"induction computation calculation inspection see above below previous preceding later todo tbd tba sorry skipped postponed missing " +
	"qed square blacksquare box done known well definitions details this that it is are an a as to the by from of on in and we for " +
	"be written now consequence")

// IsStock reports whether a canonical text, such as "Omitted.", is too bare to tell its block from others.
func IsStock(text []byte) bool {
	const longestStock, leastContent = 200, 8
	if len(text) > longestStock {
		return false
	}
	content, weight := 0, 1
	for rest := string(text); rest != ""; {
		word, after := lex.Cut(rest)
		switch {
		case word == "":
			_, size := utf8.DecodeRuneInString(rest)
			after = rest[size:]
			if rest[0] == formulaMark {
				weight = 3 - weight // A formula says more in fewer signs.
			} else if weight > 1 || lex.IsDigit(rest[0]) {
				content += weight
			}
		case !stockWords[word] && markup.WordKind(word) == "":
			content += weight * utf8.RuneCountInString(word)
		}
		rest = after
	}
	return content < leastContent
}
