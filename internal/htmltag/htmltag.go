// Package htmltag finds where the tags of an HTML page stand in its bytes.
//
// The HTML parser keeps no positions, and its tokenizer costs half as much again as the
// parse. This lexer only skips what the tokenizer would skip (comments, scripts, quoted
// attributes), which is ten times cheaper. A fuzz test holds it to the tokenizer.
package htmltag

import (
	"bytes"
	"html"
	"iter"
)

// A Tag is a start tag, an end tag or a doctype.
type Tag struct {
	Start, End int    // of the whole tag in the page
	Name       []byte // as written; "!doctype" for a doctype
	Closing    bool
	attrs      []byte
}

// Is reports whether t has the name, which must be in lower case.
func (t Tag) Is(name string) bool { return equalFold(t.Name, name) }

// IsAny reports whether t has one of the names.
func (t Tag) IsAny(names []string) bool {
	for _, name := range names {
		if equalFold(t.Name, name) {
			return true
		}
	}
	return false
}

// Opens reports whether t is a start tag with the name.
func (t Tag) Opens(name string) bool { return !t.Closing && t.Is(name) }

// Has reports whether t has an attribute of one of the names.
func (t Tag) Has(names ...string) bool {
	for at := 0; at < len(t.attrs); {
		var key []byte
		key, _, at = attribute(t.attrs, at)
		for _, name := range names {
			if equalFold(key, name) {
				return true
			}
		}
	}
	return false
}

// Attr returns an attribute's value, and the span in the page that spells it.
func (t Tag) Attr(name string) (value string, start, end int) {
	for at := 0; at < len(t.attrs); {
		key, span, next := attribute(t.attrs, at)
		if equalFold(key, name) {
			base := t.End - 1 - len(t.attrs)
			return html.UnescapeString(string(t.attrs[span[0]:span[1]])), base + span[0], base + span[1]
		}
		at = next
	}
	return "", 0, 0
}

// All yields the tags of a page in order.
func All(page []byte) iter.Seq[Tag] {
	return func(yield func(Tag) bool) {
		for at := 0; ; {
			i := bytes.IndexByte(page[at:], '<')
			at += i
			if i < 0 || at+2 >= len(page) {
				return
			}
			t := Tag{Start: at, Closing: page[at+1] == '/'}
			name := at + 1
			if t.Closing {
				name++
			}
			switch {
			case isLetter(page[name]):
				if !t.read(page, name) || !yield(t) {
					return
				}
				at = t.skipRawText(page)
			case bytes.HasPrefix(page[at:], []byte("<!--")):
				at = endOfComment(page, at+4)
			case t.Closing || page[name] == '!' || page[name] == '?':
				at = after(page, name, ">")
				const doctype = "!doctype"
				if !t.Closing && hasPrefixFold(page[name:], doctype) {
					t.Name = page[name : name+len(doctype)]
					t.End = at
					if !yield(t) {
						return
					}
				}
			default:
				at++
			}
		}
	}
}

// read fills in a tag whose name starts at the offset. It fails if the page ends first.
func (t *Tag) read(page []byte, name int) bool {
	at := name
	for at < len(page) && !endsName(page[at]) {
		at++
	}
	t.Name = page[name:at]
	attrs := at
	for at < len(page) && page[at] != '>' {
		_, _, at = attribute(page, at)
	}
	t.attrs, t.End = page[attrs:at], at+1
	return at < len(page)
}

// attribute reads one attribute, and returns where the next one or the ">" may start.
func attribute(b []byte, at int) (key []byte, value [2]int, next int) {
	for at < len(b) && (isSpace(b[at]) || b[at] == '/') {
		at++
	}
	start := at
	for at < len(b) && !endsName(b[at]) && (b[at] != '=' || at == start) {
		at++
	}
	key = b[start:at]
	at = skipSpace(b, at)
	if at == len(b) || b[at] != '=' {
		return key, [2]int{at, at}, at
	}
	at = skipSpace(b, at+1)
	if at < len(b) && (b[at] == '"' || b[at] == '\'') {
		length := bytes.IndexByte(b[at+1:], b[at])
		if length < 0 {
			return key, [2]int{at, at}, len(b)
		}
		return key, [2]int{at + 1, at + 1 + length}, at + length + 2
	}
	for start = at; at < len(b) && !isSpace(b[at]) && b[at] != '>'; {
		at++
	}
	return key, [2]int{start, at}, at
}

var rawText = []string{"script", "style", "title", "textarea", "noscript", "iframe", "noembed", "noframes", "xmp", "plaintext"}

// skipRawText returns where tags can start again after t.
func (t *Tag) skipRawText(page []byte) int {
	if t.Closing || len(t.Name) < 3 {
		return t.End
	}
	for _, name := range rawText {
		if !t.Is(name) {
			continue
		}
		// After "<!--" in a script, a "<script" hides the next "</script" from the browser.
		escaped, hidden := false, false
		for at := t.End; at < len(page) && name != "plaintext"; at++ {
			switch rest := page[at:]; {
			case rest[0] == '-' && escaped && bytes.HasPrefix(rest, []byte("-->")):
				escaped, hidden = false, false
			case rest[0] != '<':
			case len(rest) > 1 && rest[1] == '/' && startsWithName(rest[2:], name):
				if !hidden {
					return at
				}
				hidden = false
			case name == "script" && bytes.HasPrefix(rest, []byte("<!--")):
				escaped = true
			case escaped && startsWithName(rest[1:], name):
				hidden = true
			}
		}
		return len(page)
	}
	return t.End
}

func endOfComment(page []byte, text int) int {
	for at := text; at < len(page); {
		at = after(page, at, ">")
		if bytes.HasSuffix(page[text-2:at], []byte("-->")) || bytes.HasSuffix(page[text:at], []byte("--!>")) {
			return at
		}
	}
	return len(page)
}

func after(page []byte, at int, mark string) int {
	if i := bytes.Index(page[at:], []byte(mark)); i >= 0 {
		return at + i + len(mark)
	}
	return len(page)
}

func skipSpace(b []byte, at int) int {
	for at < len(b) && isSpace(b[at]) {
		at++
	}
	return at
}

func startsWithName(b []byte, name string) bool {
	return len(b) > len(name) && hasPrefixFold(b, name) && endsName(b[len(name)])
}

func hasPrefixFold(b []byte, lower string) bool {
	return len(b) >= len(lower) && equalFold(b[:len(lower)], lower)
}

func equalFold(b []byte, lower string) bool {
	if len(b) != len(lower) {
		return false
	}
	for i, c := range b {
		if c != lower[i] && (!isLetter(c) || c|0x20 != lower[i]) {
			return false
		}
	}
	return true
}

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isSpace(c byte) bool  { return c == ' ' || c == '\n' || c == '\t' || c == '\r' || c == '\f' }
func endsName(c byte) bool { return c <= '>' && (c == '>' || c == '/' || isSpace(c)) }
