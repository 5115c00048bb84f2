package dom

import (
	"bytes"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"unicode/utf8"

	"golang.org/x/net/html/atom"
	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/charmap"

	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/htmltag"
)

var charsetName = regexp.MustCompile(`(?i)\b(?:charset|encoding)\s*=\s*["']?\s*([\w:.-]+)`)

// decode returns the page as UTF-8, reading it as a browser would.
func decode(path string, data []byte) (source []byte, warnings diag.List, err error) {
	refuse := func(cause, fix string) ([]byte, diag.List, error) {
		return nil, nil, diag.Errorf("%s", cause).At(path, 0).Fixf("%s, or add it to exclude in cg.toml", fix)
	}
	switch {
	case len(data) > MaxSize:
		return refuse("the page is larger than "+strconv.Itoa(MaxSize>>20)+" MB", "split it")
	case bytes.HasPrefix(data, []byte("\xff\xfe")), bytes.HasPrefix(data, []byte("\xfe\xff")), bytes.IndexByte(data[:min(len(data), 4)], 0) >= 0:
		return refuse("the page is UTF-16 or not text, so the script line cannot be added to it", "save it as UTF-8")
	}
	data, marked := bytes.CutPrefix(data, []byte("\xef\xbb\xbf"))
	encoding, name := charset.Lookup(declaredEncoding(data))
	switch {
	case marked, name == "utf-8", strings.HasPrefix(name, "utf-16"): // in a file that is not UTF-16, browsers read that as UTF-8
		if utf8.Valid(data) {
			return data, nil, nil
		}
		warnings = append(warnings, diag.Warnf("the page says that it is UTF-8 and is not, so browsers garble some letters").
			At(path, 0).Fixf("save it as UTF-8"))
		encoding = charmap.Windows1252
	case name == "iso-2022-jp", name == "replacement":
		return refuse("the page's encoding does not keep tags apart from text", "save it as UTF-8")
	case encoding == nil && utf8.Valid(data):
		return data, nil, nil
	case encoding == nil:
		encoding = charmap.Windows1252
	}
	source, err = encoding.NewDecoder().Bytes(data)
	return source, warnings, err
}

func declaredEncoding(data []byte) string {
	for t := range htmltag.All(data) {
		if t.Opens("body") {
			break
		}
		if t.Opens("meta") && t.Has("charset", "http-equiv") {
			if m := charsetName.FindSubmatch(data[t.Start:t.End]); m != nil {
				return string(m[1])
			}
		}
	}
	if prolog, _, _ := bytes.Cut(data, []byte(">")); bytes.HasPrefix(prolog, []byte("<?xml")) {
		if m := charsetName.FindSubmatch(prolog); m != nil {
			return string(m[1])
		}
	}
	return ""
}

// isWholePage tells a page from a fragment that other pages load.
func isWholePage(path string, data []byte) bool {
	// PreTeXt's knowls are fragments in the wrapping of a page, but have no title.
	knowl := slices.Contains(strings.Split(path, "/"), "knowl")
	for t := range htmltag.All(data) {
		framed := !knowl && framesPage(t)
		if framed || t.Opens("title") {
			return true
		}
		if t.Opens("svg") || t.Opens("body") { // a picture has a title of its own
			break
		}
	}
	return false
}

func framesPage(t htmltag.Tag) bool {
	if t.Opens("meta") {
		return t.Has("charset")
	}
	return t.Is("!doctype") || t.Opens("html") || t.Opens("head") || t.Opens("body")
}

// lineAttr is the attribute by which a line number gets through the parser.
const lineAttr = "\x01"

var buffers = sync.Pool{New: func() any { return new([]byte) }}

// stampLines returns a copy of the page, from buffers, in which enough tags carry their line to
// give that of each block and citation. Counting alone would go wrong wherever the parser
// mends the page by adding, dropping or moving an element.
// On its way it counts the paragraphs and their like, so that a page with too many is never parsed.
func stampLines(data []byte, all bool) (buffer *[]byte, paragraphs int) {
	buffer = buffers.Get().(*[]byte)
	out := (*buffer)[:0]
	copied := 0
	line := 1
	lineEnd := []byte("\n")
	if !bytes.Contains(data, lineEnd) {
		lineEnd = []byte("\r")
	}
	count := lineCount{lost: true}
	foreign := 0 // foreign counts the open drawings and formulas
	for t := range htmltag.All(data) {
		starts := !t.Closing && t.Name[0] != '!'
		if t.Is("svg") || t.Is("math") {
			foreign += depthChange(t)
		}
		if starts && (isParagraph(t) || foreign <= 0 && isInvented(t)) {
			paragraphs++
		}
		stamped := starts && (all || count.needsStamp(t, data))
		count.pass(t, data, stamped)
		if !stamped {
			continue
		}
		name := t.Start + 1 + len(t.Name)
		line += bytes.Count(data[copied:name], lineEnd)
		out = append(append(out, data[copied:name]...), " "+lineAttr+`="`...)
		out = append(strconv.AppendInt(out, int64(line), 10), '"')
		copied = name
	}
	out = append(out, data[copied:]...)
	*buffer = out
	return buffer, paragraphs
}

func isParagraph(t htmltag.Tag) bool {
	switch string(t.Name) {
	case "p", "div", "li", "dt", "section", "article", "details", "blockquote", "h1", "h2", "h3", "h4", "h5", "h6":
		return true
	}
	return false
}

func depthChange(t htmltag.Tag) int {
	if t.Closing {
		return -1
	}
	return 1
}

// isInvented reports whether a tag is one word that HTML lacks, such as <lemma>.
func isInvented(t htmltag.Tag) bool {
	return 'a' <= t.Name[0] && atom.Lookup(t.Name) == 0 && bytes.IndexByte(t.Name, '-') < 0
}

// A lineCount knows whether the line ends in the texts since the last stamp still give a tag's
// line. Each stamp costs the parser time, so where they do, the tag gets none.
type lineCount struct {
	lost   bool
	tables int // in which the parser may move an element
}

func (c *lineCount) needsStamp(t htmltag.Tag, page []byte) bool {
	// The outline knows an empty paragraph of the author's from one of the parser's by its stamp.
	doubtful := c.lost || c.tables > 0 || t.Is("p") || t.Is("table")
	return doubtful && needsLine(t, page)
}

func (c *lineCount) pass(t htmltag.Tag, page []byte, stamped bool) {
	c.lost = c.lost && !stamped
	if c.tables > 0 || bytes.IndexByte(page[t.Start:t.End], '\n') >= 0 {
		c.lost = true
	}
	switch {
	case len(t.Name) < len("pre"):
	case t.Opens("table"):
		c.tables++
	case t.Is("table"):
		c.tables = max(0, c.tables-1)
	case t.IsAny(dropsText):
		c.lost = true
	}
}

// dropsText are the tags around which the parser drops or moves a line end, or whose stamp it may drop.
var dropsText = []string{"html", "head", "body", "pre", "textarea", "listing", "select", "form", "template"}

// needsLine passes over the tags that are seldom a block or a citation, and make up most of a page.
func needsLine(t htmltag.Tag, page []byte) bool {
	tag := page[t.Start:t.End]
	switch string(t.Name) {
	case "a":
		return bytes.IndexByte(tag, '#') >= 0 || isNamed(t, tag)
	case "p", "li", "td": // such a one is a block by its attributes, or by a heading at its start
		next := bytes.TrimLeft(page[t.End:], " \t\r\n")
		return len(tag) > len(t.Name)+len("<>") || bytes.HasPrefix(next, []byte("<"))
	case "span", "em", "i", "b", "strong", "sub", "sup", "code", "br", "path", "use":
		return isNamed(t, tag)
	}
	isMathML := t.Name[0] == 'm' && !t.Is("meta") && !bytes.ContainsRune(t.Name, '-')
	return !isMathML || isNamed(t, tag)
}

func isNamed(t htmltag.Tag, tag []byte) bool {
	return len(tag) > len(t.Name)+len("<>") && t.Has("id", "name", "data-cg-block", "data-cg-key")
}
