package text

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/lex"
	"github.com/cwlin4916/collaborative-generation/internal/words"
)

// formulaMark stands for any of TeX's delimiters in a canonical text.
const formulaMark = '$'

// AppendCanonical appends a stretch of a page's Markdown without all that can change while the mathematics
// stays: the volatile stretches, white space that parts no words, the shape of quotes and dashes, and how a formula is delimited, spaced or numbered.
func AppendCanonical(out []byte, markdown string, s Span, volatile []Span) []byte {
	c := canon{out: out}
	first, _ := slices.BinarySearchFunc(volatile, s.Start+1, func(v Span, at int) int { return v.End - at })
	for _, hole := range volatile[first:] {
		if hole.Start >= s.End {
			break
		}
		c.write(markdown[s.Start:max(s.Start, hole.Start)])
		s.Start = min(hole.End, s.End)
		c.space = true
	}
	c.write(markdown[s.Start:s.End])
	return c.out
}

type canon struct {
	out   []byte
	space bool // white space was met since the last character
	joins bool // the last character would run together with a letter or a digit

	math  bool   // in TeX, where white space only ends a command
	code  bool   // between backticks, where a dollar sign is a dollar sign
	fence string // that will end the listing, in which all white space counts
}

func (c *canon) write(s string) {
	for len(s) > 0 {
		length := 1
		switch b := s[0]; {
		case c.fence != "":
			length = c.listing(s)
		case lex.IsAlnum(b):
			length = c.run(s)
		case b == ' ':
			c.space = true
		case b == '\n':
			c.space = true
			if strings.HasPrefix(s, "\n\n") { // Nothing reaches across a paragraph's end, so a stray sign alters no later one.
				c.math, c.code = false, false
			}
		case b == '`' && !c.math:
			length = c.backticks(s)
		case b == '\\' && !c.code:
			length = c.command(s)
		case b == '$' && !c.code:
			c.delimiter(!c.math)
			if strings.HasPrefix(s, "$$") {
				length = 2
			}
		case b == '~' && c.math:
		case b < utf8.RuneSelf:
			c.sign(s[:1])
		default:
			length = c.rune(s)
		}
		s = s[length:]
	}
}

// run adds the letters and digits at the start of s, and outside formulas the single spaces between them.
func (c *canon) run(s string) (length int) {
	for length < len(s) {
		spaceBeforeWord := s[length] == ' ' && !c.math && length+1 < len(s) && lex.IsAlnum(s[length+1])
		if !lex.IsAlnum(s[length]) && !spaceBeforeWord {
			break
		}
		length++
	}
	c.word(s[:length])
	return length
}

func (c *canon) word(s string) {
	if c.space && c.joins {
		c.out = append(c.out, ' ')
	}
	c.out = append(c.out, s...)
	c.space = false
	c.joins = !c.math
}

func (c *canon) sign(s string) { c.out, c.joins = append(c.out, s...), false }

func (c *canon) rune(s string) (length int) {
	r, length := utf8.DecodeRuneInString(s)
	breaksAnywhere := r >= 0xe00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lm)
	switch {
	case unicode.IsLetter(r) && !breaksAnywhere:
		c.word(s[:length])
	case c.math, c.code:
		c.sign(s[:length])
	default:
		c.sign(cmp.Or(asTyped[r], s[:length]))
	}
	return length
}

// asTyped gives what an author types for the punctuation that a generator may or may not typeset.
var asTyped = map[rune]string{'‘': "'", '’': "'", '“': `"`, '”': `"`, '‐': "-", '‑': "-", '–': "--", '—': "---", '…': "..."}

func (c *canon) delimiter(opens bool) {
	c.out = append(c.out, formulaMark)
	c.joins = false
	c.math = opens
}

func (c *canon) backticks(s string) (length int) {
	length = len(s) - len(strings.TrimLeft(s, "`"))
	c.sign(s[:length])
	if length >= len("```") && strings.HasPrefix(s[length:], "\n") {
		c.fence = s[:length]
	} else if length == 1 {
		c.code = !c.code
	}
	return length
}

func (c *canon) listing(s string) (length int) {
	length = len(s)
	if end := strings.Index(s, c.fence); end >= 0 {
		length = end + len(c.fence)
		c.fence = ""
	}
	c.sign(s[:length])
	return length
}

var (
	// layoutCommands say how a formula is spaced, numbered or referred to, in so many arguments.
	layoutCommands = map[string]int{
		"tag": 1, "label": 1, "seteqnumber": 3, "ref": 1, "eqref": 1, "knowl": 2, "notag": 0, "nonumber": 0, "quad": 0, "qquad": 0,
	}
	// textCommands have words for their argument.
	textCommands = words.Set("text textrm textit textbf textsf texttt textnormal textup emph mbox hbox intertext")
	// displays are the environments that need no delimiters.
	displays = words.Set("equation align gather multline eqnarray alignat flalign displaymath")
)

// command adds the TeX command at the start of s, and returns its length.
func (c *canon) command(s string) int {
	rest := strings.TrimLeftFunc(s[1:], isLetter)
	name := s[1 : len(s)-len(rest)]
	if name == "" {
		return c.symbol(s)
	}
	if count, isLayout := layoutCommands[name]; isLayout {
		if name == "tag" {
			rest = strings.TrimPrefix(rest, "*")
		}
		for range count {
			_, rest = cutGroup(rest)
		}
		return len(s) - len(rest)
	}
	c.sign(s[:len(s)-len(rest)])
	c.sign(" ")
	switch {
	case name == "begin", name == "end":
		var environment string
		environment, rest = cutGroup(rest)
		environment = strings.TrimSuffix(environment, "*") // The star only turns the numbers off.
		c.sign(environment + " ")
		c.math = name == "begin" || c.math && !displays[environment]
	case name == "href":
		rest = c.link(rest)
	case name == "ce", textCommands[name]:
		rest = c.words(rest, name == "ce")
	}
	return len(s) - len(rest)
}

// symbol adds a backslash and the one sign after it.
func (c *canon) symbol(s string) int {
	if len(s) == 1 || s[1] >= utf8.RuneSelf {
		c.sign(s[:1])
		return 1
	}
	switch sign := s[1]; {
	case sign == '(', sign == '[', sign == ')', sign == ']':
		c.delimiter(sign == '(' || sign == '[')
	case !c.math || strings.IndexByte(" \n,:;!", sign) < 0:
		c.sign(s[:2])
	}
	return 2
}

// words adds an argument in which spaces count, and returns what follows it. In chemistry all of them do.
func (c *canon) words(s string, allSpaces bool) string {
	group, rest := cutGroup(s)
	if len(rest) == len(s) {
		return s
	}
	inner := canon{out: append(c.out, '{')}
	if allSpaces {
		inner.sign(strings.TrimSpace(group))
	} else {
		inner.write(group)
	}
	c.out = inner.out
	c.out = append(c.out, '}')
	return rest
}

var referenceWrapping = strings.NewReplacer(`\text`, "", "{", "", "}", "", "~", " ", `\ `, " ")

// link takes the arguments of \href as it would a link of the page, and returns what is left to add.
func (c *canon) link(s string) string {
	address, rest := cutGroup(s)
	if strings.Contains(address, "//") {
		return s
	}
	text, after := cutGroup(rest)
	text = strings.Trim(referenceWrapping.Replace(text), "() ")
	if number, more := lex.CutNumber(text); isReference(text) || strings.Contains(number, ".") && more == "" {
		return after
	}
	return rest
}

// cutGroup splits s after the group in braces with which it starts, if any.
func cutGroup(s string) (group, rest string) {
	const longest = 1000 // An unclosed brace must not make each command read the rest.
	trimmed := strings.TrimLeft(s, " ")
	depth := 0
	if !strings.HasPrefix(trimmed, "{") {
		return "", s
	}
	for i := 0; i < min(len(trimmed), longest); i++ {
		switch trimmed[i] {
		case '\\':
			i++
		case '{':
			depth++
		case '}':
			depth--
			if depth == 0 {
				return trimmed[1:i], trimmed[i+1:]
			}
		}
	}
	return "", s
}
