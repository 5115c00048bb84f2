package notes

import "strings"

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

// Segments splits Markdown into prose, code and formulas. It knows $…$, $$…$$, \(…\), \[…\],
// and GitHub's $`…`$ and math fences. "$5 or $6" is prose, by pandoc's rule: a formula has
// no space inside its dollar signs, and no digit after them.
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
		list, start = append(list, s), at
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
		if skip = min(2, len(rest)); strings.HasPrefix(rest, `\(`) {
			s = between(rest, `\(`, `\)`, InlineFormula)
		} else if strings.HasPrefix(rest, `\[`) {
			s = between(rest, `\[`, `\]`, DisplayFormula)
		}
	case '$':
		if skip = 1; strings.HasPrefix(rest, "$$") {
			s, skip = between(rest, "$$", "$$", DisplayFormula), 2
		} else if strings.HasPrefix(rest, "$`") {
			s = between(rest, "$`", "`$", InlineFormula)
		} else {
			s = dollars(paragraph(rest))
		}
	default:
		skip = 1
	}
	if strings.Contains(s.TeX, "\n>") && strings.HasPrefix(linePrefix(text, at), ">") { // in a quotation
		s.TeX = strings.ReplaceAll(s.TeX, "\n>", "\n")
	}
	return s, skip
}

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
	if s = s[:min(len(s), longestSpan)]; kind == InlineFormula {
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

func dollars(s string) Segment {
	isSpace := func(c byte) bool { return c <= ' ' }
	depth := 0
	for at := 1; at < len(s) && !isSpace(s[1]) && s[at] != '`'; at++ {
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
			if isSpace(s[at-1]) || at+1 < len(s) && '0' <= s[at+1] && s[at+1] <= '9' {
				return Segment{}
			}
			return Segment{InlineFormula, s[:at+1], s[1:at]}
		}
	}
	return Segment{}
}
