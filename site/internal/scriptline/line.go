package scriptline

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"html"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/internal/htmltag"
)

// A scriptLine is a <script> that loads some comments.js, ours or not.
type scriptLine struct {
	start, end       int // with the line's indentation and end, if it has the line to itself
	src              string
	srcStart, srcEnd int
}

func scriptLines(page []byte) (lines []scriptLine) {
	mentions := countMentions(page) // once all are found, the rest of the page need not be read
	var open *scriptLine
	inert := 0
	for t := range htmltag.All(page) {
		switch {
		case open != nil: // the lexer has skipped to the end tag
			open.start, open.end = wholeLine(page, open.start, t.End)
			lines = append(lines, *open)
			open = nil
		case len(lines) >= mentions:
			return lines
		case t.Opens("template"):
			inert++
		case t.Is("template"):
			inert = max(0, inert-1)
		case t.Opens("script") && inert == 0:
			src, start, end := t.Attr("src")
			src = strings.TrimSpace(src)
			if u, err := url.Parse(src); err == nil && path.Base(u.Path) == Script {
				open = &scriptLine{start: t.Start, src: src, srcStart: start, srcEnd: end}
			}
		}
	}
	return lines
}

// countMentions counts the script's name in a page. It looks for the rare "js" first,
// which is several times faster than stopping at every "c".
func countMentions(page []byte) (n int) {
	for at := 0; ; {
		i := bytes.Index(page[at:], []byte("js"))
		if i < 0 {
			return n
		}
		at += i + len("js")
		if bytes.HasSuffix(page[:at], []byte(Script)) {
			n++
		}
	}
}

// wholeLine widens a span to its line, if nothing else is on it.
func wholeLine(page []byte, start, end int) (int, int) {
	before := bytes.TrimRight(page[:start], " \t")
	if eol := lineEndOf(before); eol != "" {
		after := bytes.TrimLeft(page[end:], " \t")
		for _, eol := range []string{eol, "\r\n", "\n"} {
			if bytes.HasPrefix(after, []byte(eol)) {
				return len(before), len(page) - len(after) + len(eol)
			}
		}
	}
	return start, end
}

func lineEndOf(text []byte) string {
	for _, eol := range []string{"\r\n", "\n", "\r"} {
		if bytes.HasSuffix(text, []byte(eol)) {
			return eol
		}
	}
	return ""
}

// Tag returns the element that loads a script.
func Tag(src string) string {
	return `<script src="` + html.EscapeString(src) + `" defer></script>`
}

// WithTag returns the page with a tag added at the end of its head: on a line of its own
// if the next tag starts one, so that taking it out again restores every byte.
func WithTag(page []byte, tag string) []byte {
	at, beforeTag := endOfHead(page)
	if before := bytes.TrimRight(page[:at], " \t"); beforeTag && lineEndOf(before) != "" {
		at = len(before)
		tag += lineEndOf(before)
	}
	return slices.Concat(page[:at], []byte(tag), page[at:])
}

var headTags = []string{"!doctype", "html", "head", "meta", "title", "link", "base", "style", "script", "noscript"}

// endOfHead returns the offset of </head> or <body>, or of the first tag that cannot be
// in a head. Failing those it returns the end of the last element of the head.
func endOfHead(page []byte) (at int, beforeTag bool) {
	inert := 0
	for t := range htmltag.All(page) {
		switch {
		case t.Opens("template"):
			inert++
		case inert > 0:
			if t.Is("template") {
				inert--
			}
		case t.Closing && (t.Is("head") || t.Is("html")), !t.IsAny(headTags):
			return t.Start, true
		case t.Closing || !t.IsAny([]string{"title", "style", "script", "noscript"}):
			if page[t.End-1] == '>' {
				at = t.End
			}
		}
	}
	return at, false
}

func without(page []byte, lines []scriptLine) []byte {
	for _, line := range slices.Backward(lines) {
		page = slices.Concat(page[:line.start], page[line.end:])
	}
	return page
}

// Scan returns the address of each comments.js that a page loads, and the page's sum.
func Scan(page []byte) (scripts []string, sum string) {
	lines := scriptLines(page)
	for _, line := range lines {
		scripts = append(scripts, line.src)
	}
	return scripts, sumWithout(page, lines)
}

// Lines returns the numbers of the lines that a page has only for the sake of some comments.js, in order.
func Lines(page []byte) (numbers []int) {
	newline := []byte("\n")
	for _, line := range scriptLines(page) {
		first := 1 + bytes.Count(page[:line.start], newline)
		for i := range bytes.Count(page[line.start:line.end], newline) {
			numbers = append(numbers, first+i)
		}
	}
	return numbers
}

// sumWithout names a page's bytes apart from its script lines, and apart from the line
// ends and byte-order mark, which differ from one checkout to another.
func sumWithout(page []byte, lines []scriptLine) string {
	sum := sha256.New()
	at := len(page) - len(bytes.TrimPrefix(page, []byte("\xef\xbb\xbf")))
	for _, line := range append(slices.Clip(lines), scriptLine{start: len(page)}) {
		for part := range bytes.SplitSeq(page[at:line.start], []byte("\r")) {
			sum.Write(part)
		}
		at = line.end
	}
	return hex.EncodeToString(sum.Sum(nil)[:10])
}
