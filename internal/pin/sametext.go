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
	lineMarkup = regexp.MustCompile(`\n[ \t>]*(?:(?:[-+]|\(?[0-9a-zA-Z]{1,4}[.)])[ \t]+)*(?:[-: ]+(?m:$))?`)
	numbered   = regexp.MustCompile(`(\pL+)[\s\x{a0}]*\d+(?:\.\d+)*`)

	markdownSigns = strings.NewReplacer("*", "", "_", "", "#", "", "|", "", "`", "", `\`, "")
)

// SameText reports whether two versions say the same, though their hashes cannot be compared. It
// passes over what two readings may spell differently, and over numbering. In doubt they differ.
func SameText(a, b Version) bool {
	if a.Kind == depend.Term {
		a.Text = withoutPunctuation(a.Text)
		b.Text = withoutPunctuation(b.Text)
	}
	return a.Text != "" && Essence(a.Text) == Essence(b.Text)
}

func withoutPunctuation(text string) string {
	return mapProse(text, strings.NewReplacer(",", "", ";", "", ":", "").Replace, func(match []string) string { return match[0] })
}

// Essence returns a text without its layout, its Markdown and the numbers of its statements.
func Essence(text string) string {
	text = mapProse("\n"+text, bareProse, func(match []string) string { return strings.Join(match[1:], "") })
	return strings.Join(strings.FieldsFunc(text, unicode.IsSpace), "")
}

// Prose returns a text without its formulas.
func Prose(text string) string { return formula.ReplaceAllString(text, " ") }

func bareProse(prose string) string {
	prose = lineMarkup.ReplaceAllString(markdownSigns.Replace(prose), " ")
	return numbered.ReplaceAllStringFunc(prose, func(phrase string) string {
		if word := numbered.FindStringSubmatch(phrase)[1]; blocks.KindNamed(word) != "" {
			return word
		}
		return phrase
	})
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
