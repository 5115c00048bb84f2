package markdown

import (
	"bytes"
	"html"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"github.com/cwlin4916/collaborative-generation/notes"
)

const (
	linkTitle  = `(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\((?:[^()\\]|\\.)*\))`
	linkTarget = `(?:<[^<>\n]*>|(?:[^\s()]|\([^\s()]*\))*)`
	linkText   = `\[(?:[^\[\]]|\[[^\[\]]*\])*\]`
	attribute  = `\s+[a-zA-Z_:][\w.:-]*(?:\s*=\s*(?:"[^"]*"|'[^']*'|[^\s"'=<>` + "`" + `]+))?`
)

// A concealment is Markdown that holds text which the rendered comment doesn't show.
// The patterns are narrow where mathematics looks the same, as "a<b and c>d" does.
type concealment struct {
	signs   []string // each match holds one of these, which are much quicker to look for
	pattern *regexp.Regexp
	shown   string // a template for what takes its place
}

var concealments = []concealment{
	{[]string{"<!", "<?"}, regexp.MustCompile(`(?s)<!-?-->|<!--.*?-->|<\?.*?\?>|<!\[CDATA\[.*?\]\]>|<![A-Z][^>]*>`), ""},
	{[]string{"<!", "<?"}, regexp.MustCompile(`(?ms)^[ >]*<(?:!--|\?|!\[CDATA\[).*`), ""}, // One that is left open hides all the rest.
	{[]string{"</"}, regexp.MustCompile(`(?is)<(?:span|div|p)\s[^<>]*(?:\bhidden\b|display:\s*none)[^<>]*>.*?</(?:span|div|p)>`), ""},
	{[]string{"![", "<i", "<I"}, regexp.MustCompile(`(?i)<img(?:` + attribute + `)+\s*/?>|!` + linkText + `\(\s*` + linkTarget + `(?:\s+` + linkTitle + `)?\s*\)`), "[image]"},
	{[]string{"\"", "'"}, regexp.MustCompile(`<([a-zA-Z][\w-]*)(?:` + attribute + `)*\s+[\w.:-]+\s*=\s*(?:"[^"]*"|'[^']*')(?:` + attribute + `)*\s*/?>`), "<$1>"},
	{[]string{"]("}, regexp.MustCompile(`(\]\(\s*` + linkTarget + `)\s+(?:"(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*')\s*\)`), "$1)"},
	{[]string{"]("}, regexp.MustCompile(`(\]\(\s*<?(?:https?:|#)\S*)\s+` + linkTitle + `\s*\)`), "$1)"},
	{[]string{"]:"}, regexp.MustCompile(`(?m)^[ >]*\[[^\]]+\]:\s*(?:#|<>)(?:\s+` + linkTitle + `)? *$`), ""},
	{[]string{"]:"}, regexp.MustCompile(`(?m)^([ >]*\[[^\]]+\]:\s*\S+)\s+` + linkTitle + ` *$`), "$1"},
}

// Without a definition to refer to, "n![k][l]" is no image.
var (
	referredImage = concealment{[]string{"!["}, regexp.MustCompile(`!` + linkText + `(?:\[[^\[\]]*\])?([^(]|$)`), "[image]$1"}
	definition    = regexp.MustCompile(`(?m)^[ >]*\[[^\]]+\]:`)
)

// visible returns Markdown without the text that its readers can't see.
func visible(markdown string) string {
	if strings.Contains(markdown, "]:") && definition.MatchString(markdown) {
		markdown = replaceOutsideCode(markdown, referredImage)
	}
	for _, c := range concealments {
		markdown = replaceOutsideCode(markdown, c)
	}
	return withoutInvisible(markdown)
}

func replaceOutsideCode(markdown string, c concealment) string {
	present := func(sign string) bool { return strings.Contains(markdown, sign) }
	if !slices.ContainsFunc(c.signs, present) || !c.pattern.MatchString(markdown) {
		return markdown
	}
	// The search runs over a copy whose code is blanked, so that no match begins or ends there.
	var out []byte
	done := 0
	for _, m := range c.pattern.FindAllSubmatchIndex(blankFactorials(blankCode(markdown), markdown), -1) {
		out = c.pattern.ExpandString(append(out, markdown[done:m[0]]...), c.shown, markdown, m)
		done = m[1]
	}
	return string(out) + markdown[done:]
}

// hasFactorial tells $n![z^n](e^z-1)$ from an image. With no address in the formula nothing
// can load, and a browser shows the text of an image that does not.
func hasFactorial(s notes.Segment) bool {
	return s.IsFormula() && strings.Contains(s.TeX, "![") && !strings.ContainsAny(s.TeX, `"&`) && !strings.Contains(s.TeX, "//")
}

func blankFactorials(blanked []byte, markdown string) []byte {
	at := 0
	for _, s := range notes.Segments(markdown) {
		if hasFactorial(s) {
			copy(blanked[at:], bytes.ReplaceAll(blanked[at:at+len(s.Source)], []byte("!["), []byte("x[")))
		}
		at += len(s.Source)
	}
	return blanked
}

var commonMark = goldmark.DefaultParser()

// blankCode returns Markdown with each byte of code replaced by "x". It takes a real parser
// to say what is code: a backtick inside an HTML comment begins none.
func blankCode(markdown string) []byte {
	source := []byte(markdown)
	var code []text.Segment
	_ = ast.Walk(commonMark.Parse(text.NewReader(source)), func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		switch word, isText := n.(*ast.Text); {
		case !entering:
		case isText && n.Parent().Kind() == ast.KindCodeSpan:
			code = append(code, word.Segment)
		case n.Kind() == ast.KindCodeBlock, n.Kind() == ast.KindFencedCodeBlock:
			code = append(code, n.Lines().Sliced(0, n.Lines().Len())...)
		}
		return ast.WalkContinue, nil
	})
	for _, segment := range code {
		for i := segment.Start; i < segment.Stop; i++ {
			if source[i] != '\n' {
				source[i] = 'x'
			}
		}
	}
	return source
}

var entity = regexp.MustCompile(`&#?\w{1,32};`)

// withoutInvisible drops the characters that take no room, also when spelt as entities.
func withoutInvisible(s string) string {
	s = entity.ReplaceAllStringFunc(s, func(spelt string) string {
		if r, _ := utf8.DecodeRuneInString(html.UnescapeString(spelt)); invisible(r) {
			return ""
		}
		return spelt
	})
	previous := ' '
	return strings.Map(func(r rune) rune {
		// Persian, the scripts of India and emoji need one of these after a character.
		shapes := (r == '\u200C' || r == '\u200D' || r == '\uFE0F') && previous > unicode.MaxASCII && (!invisible(previous) || previous == '\uFE0F' && r == '\u200D')
		previous = r
		if invisible(r) && !shapes {
			return -1
		}
		return r
	}, s)
}

func invisible(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsControl(r) && r != '\n' && r != '\t'
	}
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Variation_Selector, unicode.Other_Default_Ignorable_Code_Point)
}
