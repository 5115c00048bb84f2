package canon

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/dom"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/words"
)

// A Writer writes a page's Text, as a walk hands it the nodes in order.
type Writer struct {
	Text
	space bool // white space was met since the last character
	math  bool // in TeX, where white space only ends a command
	lead  lead
	sorts map[string]Sort // by class attribute, since a page repeats a few
}

// writers keeps one page's buffers for the next.
var writers = sync.Pool{New: func() any { return &Writer{sorts: map[string]Sort{}} }}

// NewWriter returns a writer for a page.
func NewWriter(doc *dom.Document) *Writer {
	w := writers.Get().(*Writer)
	w.readings = append(w.readings, make([]Reading, len(doc.Nodes))...)
	return w
}

// Release hands the writer's memory to the next NewWriter. Its Text may not be used afterwards.
func (w *Writer) Release() {
	clear(w.sorts)
	*w = Writer{Text: Text{out: w.out[:0], readings: w.readings[:0]}, sorts: w.sorts}
	writers.Put(w)
}

// Record notes how the walk reads a node.
func (w *Writer) Record(n *dom.Node, r Reading) {
	r.offset = int32(w.Len())
	w.readings[n.Pos] = r
}

// StartBlock says that a block starts here, so that its number is left out. In a
// generator's block any capitalised word may name the kind.
func (w *Writer) StartBlock(generated bool) { w.lead = lead{active: true, anyWord: generated} }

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

func (w *Writer) mark(m byte) { w.out, w.joins = append(w.out, m), false }

// reference adds the address of a picture or of another site.
func (w *Writer) reference(address string) {
	w.mark(markReference)
	w.out = append(w.out, address...)
	w.mark(markEnd)
}

// Boundary is the edge of a paragraph, a cell or the like. No formula reaches across
// one, so a stray dollar sign cannot alter the hash of a later block.
func (w *Writer) Boundary() {
	w.space, w.math = true, false
	w.lead.active = w.lead.active && w.lead.words == 0
}

// Write adds a text. In code, which is verbatim, a dollar sign is a dollar sign.
func (w *Writer) Write(s string, inTitle, verbatim bool) {
	if !isASCII(s) {
		s = norm.NFC.String(s)
	}
	if w.lead.active {
		before, after := w.lead.withoutNumber(s, inTitle)
		w.write(before, verbatim)
		s = after
	}
	w.write(s, verbatim)
}

// tex adds a formula that the page holds outside its text.
func (w *Writer) tex(source string) {
	w.lead.active, w.math = false, true
	w.mark(markMath)
	w.write(norm.NFC.String(source), false)
	w.mark(markMath)
	w.math = false
}

// gap says how far a byte parts two words: 0 for a letter or a digit, 1 for a space, and 2 for all else.
var gap = func() (table [256]byte) {
	for c := range table {
		if !words.IsAlnum(byte(c)) {
			table[c] = 2
		}
	}
	table[' '] = 1
	return table
}()

func (w *Writer) write(s string, verbatim bool) {
	for i := 0; i < len(s); {
		b := s[i]
		switch {
		case gap[b] == 0:
			run := w.canonicalRun(s[i:])
			w.word(run)
			i += len(run)
		case b <= ' ':
			w.space = true
			i++
		case b == '\\' && !verbatim:
			i += w.command(s[i:])
		case b == '$' && !verbatim:
			w.delimiter(!w.math)
			if i++; i < len(s) && s[i] == '$' {
				i++
			}
		case b < utf8.RuneSelf:
			w.mark(b)
			i++
		default:
			r, size := utf8.DecodeRuneInString(s[i:])
			w.rune(r, s[i:i+size])
			i += size
		}
	}
}

// canonicalRun returns the words at the start of s that have one space between them, and so can be copied in one go.
func (w *Writer) canonicalRun(s string) string {
	end, widest := 1, byte(1)
	if w.math {
		widest = 0
	}
	for end < len(s) && gap[s[end-1]]+gap[s[end]] <= widest {
		end++
	}
	return strings.TrimSuffix(s[:end], " ")
}

// word adds letters or digits, after one space if they would else run into the last ones.
func (w *Writer) word(s string) {
	if w.space && w.joins {
		w.out = append(w.out, ' ')
	}
	w.out, w.space, w.joins = append(w.out, s...), false, !w.math
}

func (w *Writer) rune(r rune, s string) {
	switch {
	case unicode.IsSpace(r):
		w.space = true
	case unicode.Is(unicode.Cf, r): // soft hyphens, joiners, invisible operators
	case unicode.IsLetter(r) && !isUnspaced(r):
		w.word(s)
	default:
		w.out, w.joins = append(w.out, s...), false
	}
}

// isUnspaced reports whether r is of a script in which a line may break anywhere.
func isUnspaced(r rune) bool {
	return r >= 0xe00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lm)
}

func (w *Writer) delimiter(opens bool) {
	w.mark(markMath)
	w.math = opens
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
