package blocks

import (
	"fmt"
	"hash/fnv"
	"regexp"
	"strings"
	"unicode"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/lex"
)

const (
	longestLabel = 50
	labelStem    = longestLabel - len("~0123456789abcdef")
)

var outsideStem = regexp.MustCompile(`[^a-z0-9/_.:-]+`)

// Label returns the GitHub label of a key: the key itself where GitHub can hold it and no
// other key differs from it only in case, else a readable stem and a hash of the key.
// The script has a copy of this rule.
func Label(key string) string {
	plain := len(key) <= longestLabel
	for i := 0; plain && i < len(key); i++ {
		c := key[i]
		small := 'a' <= c && c <= 'z'
		plain = small || lex.IsDigit(c) || strings.IndexByte("/-_.:+=@~", c) >= 0
	}
	if plain {
		return key
	}
	stem := outsideStem.ReplaceAllString(strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return unicode.ToLower(r)
		}
		return r
	}, key), "-")
	sum := fnv.New64a()
	_, _ = sum.Write([]byte(key))
	return fmt.Sprintf("%s~%016x", stem[:min(len(stem), labelStem)], sum.Sum64())
}
