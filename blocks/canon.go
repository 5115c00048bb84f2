package blocks

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// canon is a page's text with everything taken out that can change while the mathematics
// stays. A block's hash is that of its stretch of the canon, so every rule in this file
// is part of the stored format h1.
type canon struct {
	out   []byte
	space bool // white space was met since the last character
	joins bool // the last character would run together with a letter or digit
	math  bool // in TeX, where white space only ends a command
	lead  lead
}

// The marks stand for what is not text. A page's own control characters are dropped.
const (
	markSub byte = iota + 1
	markSup
	markEmphasis
	markStrong
	markStruck
	markMath
	markReference
	markEnd
)

func (c *canon) len() int { return len(c.out) }

func (c *canon) mark(m byte) { c.out, c.joins = append(c.out, m), false }

// reference adds the address of a picture or of another site.
func (c *canon) reference(address string) {
	c.mark(markReference)
	c.out = append(c.out, address...)
	c.mark(markEnd)
}

// boundary is the edge of a paragraph, a cell or the like. No formula reaches across
// one, so a stray dollar sign cannot alter the hash of a later block.
func (c *canon) boundary() {
	c.space, c.math = true, false
	c.lead.active = c.lead.active && c.lead.words == 0
}

func (c *canon) text(s string, inHead, verbatim bool) {
	if !isASCII(s) {
		s = norm.NFC.String(s)
	}
	if c.lead.active {
		before, after := c.lead.withoutNumber(s, inHead)
		c.write(before, verbatim)
		s = after
	}
	c.write(s, verbatim)
}

// tex adds a formula that the page holds outside its text.
func (c *canon) tex(source string) {
	c.lead.active, c.math = false, true
	c.mark(markMath)
	c.write(norm.NFC.String(source), false)
	c.mark(markMath)
	c.math = false
}

var alnum = func() (table [256]bool) {
	for c := range table {
		table[c] = isAlnum(byte(c))
	}
	return table
}()

func (c *canon) write(s string, verbatim bool) {
	for i := 0; i < len(s); {
		b := s[i]
		switch {
		case alnum[b]:
			start := i
			// Words with one space between them are canonical already, and are copied in one go.
			for i++; i < len(s) && (alnum[s[i]] || s[i] == ' ' && !c.math && i+1 < len(s) && alnum[s[i+1]]); {
				i++
			}
			c.word(s[start:i])
		case b <= ' ':
			c.space = true
			i++
		case b == '\\' && !verbatim:
			i += c.command(s[i:])
		case b == '$' && !verbatim:
			c.delimiter(!c.math)
			if i++; i < len(s) && s[i] == '$' {
				i++
			}
		case b < utf8.RuneSelf:
			c.mark(b)
			i++
		default:
			r, size := utf8.DecodeRuneInString(s[i:])
			c.rune(r, s[i:i+size])
			i += size
		}
	}
}

// word adds letters or digits, after one space if they would else run into the last ones.
func (c *canon) word(s string) {
	if c.space && c.joins {
		c.out = append(c.out, ' ')
	}
	c.out, c.space, c.joins = append(c.out, s...), false, !c.math
}

func (c *canon) rune(r rune, s string) {
	switch {
	case unicode.IsSpace(r):
		c.space = true
	case unicode.Is(unicode.Cf, r): // soft hyphens, joiners, invisible operators
	case unicode.IsLetter(r) && !isUnspaced(r):
		c.word(s)
	default:
		c.out, c.joins = append(c.out, s...), false
	}
}

// isUnspaced reports whether r is of a script in which a line may break anywhere.
func isUnspaced(r rune) bool {
	return r >= 0xe00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lm)
}

func (c *canon) delimiter(opens bool) {
	c.mark(markMath)
	c.math = opens
}

// numberCommands say how an equation is numbered or referred to, in so many arguments.
var numberCommands = map[string]int{
	"tag": 1, "label": 1, "seteqnumber": 3, "ref": 1, "eqref": 1, "knowl": 2, "notag": 0, "nonumber": 0,
}

// command adds the TeX command at the start of s, and returns its length.
func (c *canon) command(s string) int {
	end := 1
	for end < len(s) && isLetter(s[end]) {
		end++
	}
	if end == 1 {
		switch {
		case len(s) == 1 || s[1] <= ' ' || s[1] >= utf8.RuneSelf:
			c.mark('\\')
			return 1
		case s[1] == '(' || s[1] == '[' || s[1] == ')' || s[1] == ']':
			c.delimiter(s[1] == '(' || s[1] == '[')
		default:
			c.mark('\\')
			c.mark(s[1])
		}
		return 2
	}
	name := s[1:end]
	if arguments, ok := numberCommands[name]; ok {
		return len(s) - len(skipArguments(strings.TrimPrefix(s[end:], "*"), arguments))
	}
	c.out = append(append(c.out, s[:end]...), ' ')
	c.joins = false
	if name == "begin" || name == "end" {
		c.math = c.math || name == "begin"
		rest := skipArguments(s[end:], 1)
		// The star of align* only turns the numbers off.
		c.out = append(c.out, strings.Trim(s[end:len(s)-len(rest)], "{}* \t\n")...)
		c.mark(markEnd)
		if name == "end" && isDisplayEnvironment(s[end:len(s)-len(rest)]) {
			c.math = false
		}
		return len(s) - len(rest)
	}
	return end
}

func isDisplayEnvironment(argument string) bool {
	switch strings.Trim(argument, "{}* \t\n") {
	case "equation", "align", "gather", "multline", "eqnarray", "alignat", "flalign", "displaymath":
		return true
	}
	return false
}

// skipArguments returns what follows up to n groups in braces.
func skipArguments(s string, n int) string {
	const longest = 300 // an unclosed brace must not make each command read the rest
	for ; n > 0; n-- {
		group, depth := trimSpace(s), 0
		end := strings.IndexFunc(group[:min(len(group), longest)], func(r rune) bool {
			switch r {
			case '{':
				depth++
			case '}':
				depth--
			}
			return depth <= 0
		})
		if end <= 0 {
			break
		}
		s = group[end+1:]
	}
	return s
}

// hash returns the h1 of a stretch without some stretches within it, which are in order.
func (c *canon) hash(whole span, holes []span) string {
	text := bytes.TrimLeft(c.out[whole.start:whole.end], " ")
	if len(holes) > 0 {
		text = nil
		for _, hole := range append(holes, span{whole.end, whole.end}) {
			text = append(text, bytes.TrimLeft(c.out[whole.start:hole.start], " ")...)
			whole.start = hole.end
		}
	}
	return h1(text)
}

func h1(text []byte) string {
	sum := sha256.Sum256(text)
	var out [15]byte
	return string(hex.AppendEncode(append(out[:0], "h1:"...), sum[:6]))
}

func isASCII(s string) bool {
	var all byte
	for ; len(s) >= 8; s = s[8:] {
		all |= s[0] | s[1] | s[2] | s[3] | s[4] | s[5] | s[6] | s[7]
	}
	for i := range len(s) {
		all |= s[i]
	}
	return all < utf8.RuneSelf
}
