package notes

import (
	"regexp"
	"slices"
	"strings"
)

// SegmentKind says what a stretch of Markdown is.
type SegmentKind int

// The kinds of segment.
const (
	Prose SegmentKind = iota
	Code
	InlineFormula
	DisplayFormula
)

// A Segment is a stretch of Markdown. The Sources of a text's segments add up to the text.
type Segment struct {
	Kind   SegmentKind
	Source string
	TeX    string // of a formula, without its delimiters
}

// IsFormula reports whether the segment is mathematics.
func (s Segment) IsFormula() bool { return s.Kind == InlineFormula || s.Kind == DisplayFormula }

// longestSpan bounds the search for a closing delimiter, which keeps the scan linear.
const longestSpan = 4000

// Segments splits Markdown into prose, code and formulas, as MathJax would. It knows $…$, $$…$$,
// \(…\), \[…\], environments, and GitHub's $`…`$ and math fences. "$5 or $6" is prose all the same.
func Segments(markdown string) (list []Segment) {
	start := 0
	for at := 0; at < len(markdown); {
		s, skip := segmentAt(markdown, at)
		if s.Kind == Prose {
			at += skip
			continue
		}
		if start < at {
			list = append(list, Segment{Source: markdown[start:at]})
		}
		at += len(s.Source)
		list = append(list, s)
		start = at
	}
	if start < len(markdown) {
		list = append(list, Segment{Source: markdown[start:]})
	}
	return list
}

// segmentAt returns the code or formula that starts at an offset, or else how far prose goes on.
func segmentAt(text string, at int) (s Segment, skip int) {
	rest := text[at:]
	switch rest[0] {
	case '`', '~':
		run := len(rest) - len(strings.TrimLeft(rest, rest[:1]))
		info, _, _ := strings.Cut(rest[run:min(len(rest), run+longestSpan)], "\n")
		if run >= 3 && strings.Trim(linePrefix(text, at), " \t>") == "" && !strings.Contains(info, "`") {
			s = fence(rest, run, info)
		} else if rest[0] == '`' {
			s = codeSpan(paragraph(rest), run)
		}
		skip = run
	case '\\':
		skip = min(2, len(rest))
		switch {
		case strings.HasPrefix(rest, `\(`):
			s = between(rest, `\(`, `\)`, InlineFormula)
		case strings.HasPrefix(rest, `\[`):
			s = between(rest, `\[`, `\]`, DisplayFormula)
		case strings.HasPrefix(rest, `\begin`):
			s = environment(rest[:min(len(rest), longestSpan)])
		}
	case '$':
		skip = 1
		switch {
		case strings.HasPrefix(rest, "$$"):
			s = between(rest, "$$", "$$", DisplayFormula)
			skip = 2
		case strings.HasPrefix(rest, "$`"):
			s = between(rest, "$`", "`$", InlineFormula)
		default:
			s = dollars(paragraph(rest), at > 0 && isAlphanumeric(text[at-1]))
		}
	default:
		skip = 1
	}
	if strings.Contains(s.TeX, "\n") {
		// Each further line of a formula in a quotation has that quotation's marks.
		for range strings.Count(quoteMarks.FindString(linePrefix(text, at)), ">") {
			s.TeX = firstQuoteMark.ReplaceAllString(s.TeX, "\n")
		}
	}
	return s, skip
}

var (
	quoteMarks     = regexp.MustCompile(`^[ \t>]*`)
	firstQuoteMark = regexp.MustCompile(`\n[ \t]*>`)
)

func linePrefix(text string, at int) string {
	before := text[max(0, at-longestSpan):at]
	return before[strings.LastIndexByte(before, '\n')+1:]
}

func paragraph(s string) string {
	s, _, _ = strings.Cut(s[:min(len(s), longestSpan)], "\n\n")
	return s
}

func fence(s string, run int, info string) Segment {
	body := min(len(s), run+len(info)+1)
	end, closing := body, 0
	for line := range strings.Lines(s[body:]) {
		if mark := strings.Trim(line, " \t>\r\n"); len(mark) >= run && strings.Trim(mark, s[:1]) == "" {
			closing = len(strings.TrimRight(line, "\r\n"))
			break
		}
		end += len(line)
	}
	if strings.TrimSpace(info) == "math" {
		return Segment{DisplayFormula, s[:end+closing], s[body-1 : end]}
	}
	return Segment{Kind: Code, Source: s[:end+closing]}
}

func codeSpan(s string, run int) Segment {
	for at := run; at < len(s); at++ {
		if n := len(s[at:]) - len(strings.TrimLeft(s[at:], "`")); n == run {
			return Segment{Kind: Code, Source: s[:at+n]}
		} else if n > 0 {
			at += n - 1
		}
	}
	return Segment{}
}

func between(s, open, shut string, kind SegmentKind) Segment {
	s = s[:min(len(s), longestSpan)]
	if kind == InlineFormula {
		s = paragraph(s)
	}
	for at := len(open); at < len(s); at++ {
		if strings.HasPrefix(s[at:], shut) {
			if tex := s[len(open):at]; strings.TrimSpace(tex) != "" {
				return Segment{kind, s[:at+len(shut)], tex}
			}
			break
		}
		if s[at] == '\\' {
			at++
		}
	}
	return Segment{}
}

var beginning = regexp.MustCompile(`^\\begin *(\{[a-zA-Z]+\*?\})`)

// textEnvironments hold prose, and the formulas in them are found one by one.
var textEnvironments = strings.Fields(`itemize enumerate description center quote verbatim document figure table tabular
	proof theorem lemma proposition corollary definition remark example`)

// environment returns one that stands with no dollars round it, which is a display.
func environment(s string) Segment {
	m := beginning.FindStringSubmatch(s)
	if m == nil || slices.Contains(textEnvironments, strings.Trim(m[1], "{*}")) {
		return Segment{}
	}
	for depth, at := 1, len(m[0]); ; {
		next := strings.Index(s[at:], m[1])
		if next < 0 {
			return Segment{}
		}
		command := strings.TrimRight(s[:at+next], " ")
		at += next + len(m[1])
		switch {
		case strings.HasSuffix(command, `\begin`):
			depth++
		case strings.HasSuffix(command, `\end`):
			depth--
		}
		if depth == 0 {
			return Segment{DisplayFormula, s[:at], s[:at]}
		}
	}
}

// dollars returns the formula that the dollar sign at the start of s opens, if it does open one.
func dollars(s string, afterWord bool) Segment {
	depth := 0
	for at := 1; at < len(s) && s[at] != '`'; at++ {
		switch s[at] {
		case '\\':
			at++
		case '{':
			depth++
		case '}':
			depth--
		case '$':
			if depth > 0 { // \text{if $x$ is odd}
				continue
			}
			if isProse(s[1:at], s[at+1:], afterWord) {
				return Segment{}
			}
			return Segment{InlineFormula, s[:at+1], s[1:at]}
		}
	}
	return Segment{}
}

var (
	plainWord = regexp.MustCompile(`(^|\s)[a-zA-Z]{2,}(\s|$)`)
	price     = regexp.MustCompile(`^ ?\d[\d.,]*(, |,?( [a-zA-Z]{2,},?)+ )$`)
)

// isProse tells the text between two prices, or between a stray dollar sign and a formula, from a
// formula. MathJax takes both for one, but nobody means them so. rest follows the second sign.
func isProse(inside, rest string, afterWord bool) bool {
	spaceFirst := strings.TrimLeft(inside, " \t\n") != inside
	spaceLast := strings.TrimRight(inside, " \t\n") != inside
	hasTeX := strings.ContainsAny(inside, `\^_=<>{`)
	wordy := !hasTeX && plainWord.MatchString(inside)
	opensNext := spaceLast && rest != "" && (isAlphanumeric(rest[0]) || rest[0] == '\\')
	switch {
	case strings.TrimSpace(inside) == "":
		return true
	case rest != "" && isDigit(rest[0]): // $5 or $6
		return true
	case afterWord && (wordy || spaceFirst && !hasTeX): // 5$ or 6$
		return true
	case opensNext: // $5 for $x$, but not $ n $th
		return !spaceFirst || wordy
	}
	return spaceLast && price.MatchString(inside) // $ 5 or $ 6
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isAlphanumeric(c byte) bool { return isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z' }
