package pin

import (
	"regexp"
	"strings"
	"unicode"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/depend"
)

var (
	formula    = regexp.MustCompile(`(?s)\\\((.*?)\\\)|\\\[(.*?)\\\]|\$\$(.*?)\$\$|\$(.*?)\$|(\\begin\{.*?\\end\{[^}]*\})`)
	lineMarkup = regexp.MustCompile(`(?m)^[ \t>]*(?:(?:[-+*]|\(?[0-9a-zA-Z]{1,4}[.)])[ \t]+)?(?:[-|: ]+$)?`)
	numbered   = regexp.MustCompile(`(\pL+)[\s\x{a0}*_]*\d+(?:\.\d+)*`)
)

// SameText reports whether two versions say the same, though their hashes cannot be compared. It
// passes over what two readings may spell differently, and over numbering. In doubt they differ.
func SameText(a, b Version) bool {
	if a.Kind == depend.Term {
		a.Text = withoutPunctuation(a.Text)
		b.Text = withoutPunctuation(b.Text)
	}
	return a.Text != "" && essence(a.Text) == essence(b.Text)
}

func withoutPunctuation(text string) string {
	return mapProse(text, strings.NewReplacer(",", "", ";", "", ":", "").Replace, func(match []string) string { return match[0] })
}

// essence returns a text without its layout, its Markdown and the numbers of its statements.
func essence(text string) string {
	text = mapProse(lineMarkup.ReplaceAllString(text, ""), bareProse, func(match []string) string { return strings.Join(match[1:], "") })
	return strings.Join(strings.FieldsFunc(text, unicode.IsSpace), "")
}

func bareProse(prose string) string {
	prose = numbered.ReplaceAllStringFunc(prose, func(phrase string) string {
		if word := numbered.FindStringSubmatch(phrase)[1]; blocks.KindNamed(word) != "" {
			return word
		}
		return phrase
	})
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("*_#|`\\", r) {
			return -1
		}
		return r
	}, prose)
}

// mapProse rewrites the prose of a text in one way and its formulas in another.
func mapProse(text string, prose func(string) string, tex func(match []string) string) string {
	var out strings.Builder
	end := 0
	for _, at := range formula.FindAllStringIndex(text, -1) {
		out.WriteString(prose(text[end:at[0]]))
		out.WriteString(tex(formula.FindStringSubmatch(text[at[0]:at[1]])))
		end = at[1]
	}
	return out.String() + prose(text[end:])
}

// withoutEmphasis returns a text of today's reading as one can be shown beside that of a reading which may have kept none.
func withoutEmphasis(text string) string {
	return mapProse(text, strings.NewReplacer("*", "").Replace, func(match []string) string { return match[0] })
}
