package text

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/lex"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/markup"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/outline"
	"github.com/cwlin4916/collaborative-generation/internal/words"
)

// "Theorem 2" becoming "Theorem 3" is no change, and "at most 2" becoming "at most 3" is one. A number
// is numbering only in a lead: at the start of a block, a caption or a cross-reference. In doubt it counts.

// leaveOutNumbering completes the volatile stretches, now that the place of each node is known.
func (w *writer) leaveOutNumbering() {
	for _, b := range w.page.Blocks[1:] {
		w.leaveOutNumberOf(b)
	}
	for _, n := range w.numbered {
		own := w.page.Is(n, markup.Numbering)
		s := w.Of(n)
		l := lead{anyWord: own, bare: own}
		if n.Rank() > 0 {
			l.titleEnd = s.End
		}
		w.leaveOut(l, s)
	}
	for _, n := range w.links {
		w.leaveOutOfLink(w.Words(n))
	}
	for _, n := range w.layout {
		w.Volatile = append(w.Volatile, w.Of(n))
	}
	for _, list := range w.page.Lists {
		if list.OnlyLinks {
			w.Volatile = append(w.Volatile, w.Between(list.Pos, list.End))
		}
	}
	w.Volatile = merged(w.Volatile)
	for _, n := range w.setOff {
		if s := w.Words(n); !s.IsEmpty() {
			w.SetOff = append(w.SetOff, s)
		}
	}
}

// leaveOutOfLink makes volatile as much of a link's text as only names its target.
func (w *writer) leaveOutOfLink(s Span) {
	said := w.Markdown[s.Start:s.End]
	switch number := sectionNumber.FindStringSubmatch(said); {
	case isReference(said):
		w.Volatile = append(w.Volatile, s)
	case number != nil:
		w.Volatile = append(w.Volatile, Span{s.Start, s.Start + len(number[1])})
	default:
		w.leaveOut(lead{anyWord: true, bare: true}, s)
	}
}

func (w *writer) leaveOutNumberOf(b *outline.Block) {
	s := w.Between(b.Node.Pos, b.End)
	if b.Head == nil {
		w.leaveOut(lead{anyWord: b.Generated}, s)
		return
	}
	if markup.GoesOn(b.Title) { // It is no title that a generator has numbered, but code: "theorem T2".
		return
	}
	read, _ := markup.ReadTitle(b.Title)
	title := w.TitleOf(b)
	if at := indexOfNumber(w.Markdown[title.Start:title.End], read.Number); at >= 0 && read.Kind != "" && !b.IsSection() {
		w.Volatile = append(w.Volatile, Span{title.Start + at, title.Start + at + len(read.Number)})
		return
	}
	w.leaveOut(lead{anyWord: b.Generated, titleEnd: title.End}, Span{title.Start, s.End})
}

// TitleOf returns the stretch of a block's title, with the marks around it and the sign that closes it.
func (t *Text) TitleOf(b *outline.Block) Span {
	if b.Head == nil {
		return Span{}
	}
	s := t.Of(b.Head)
	whole := t.Between(b.Node.Pos, b.End)
	if b.Head.IsText() || b.Head.IsInline() {
		s.Start = min(s.Start, whole.Start)
		s.End = s.Start + lengthOfTitle(t.Markdown[s.Start:max(s.End, whole.End)], b.Title, s.End-s.Start, b.Head.IsText())
	}
	s.End += len(titleCloser.FindString(t.Markdown[s.End:max(s.End, whole.End)]))
	return s
}

var titleCloser = regexp.MustCompile(`^\**[.:：。．]?\**`)

// lengthOfTitle returns how much of a text spells a title that runs into it, and may be longer or shorter than its element.
func lengthOfTitle(text, title string, element int, isPlain bool) int {
	at := 0
	for i := range len(title) {
		for at < len(text) && text[at] != title[i] && strings.IndexByte("*` \n", text[at]) >= 0 {
			at++
		}
		if at < len(text) && text[at] == title[i] {
			at++
		} else if title[i] != ' ' {
			return element
		}
	}
	if isPlain {
		return at
	}
	return max(at, element)
}

// indexOfNumber finds a number in a title, where it is not a part of a word or of another number.
func indexOfNumber(title, number string) int {
	for from := 0; number != ""; {
		at := strings.Index(title[from:], number)
		if at < 0 {
			break
		}
		at += from
		from = at + len(number)
		joinsBefore := at > 0 && lex.IsAlnum(title[at-1]) && lex.IsDigit(title[at-1]) == lex.IsDigit(number[0])
		if !joinsBefore && (from == len(title) || !lex.IsAlnum(title[from])) {
			return at
		}
	}
	return -1
}

// siteLabel matches a link's text such as Q1-L2 or def:tree.
var siteLabel = regexp.MustCompile("^`?(\\p{Lu}\\pL?\\d+(-\\pL{1,2}\\d+)+|\\pL+:[\\pL\\d_:.-]+)`?$")

// sectionNumber matches the start of a link's text such as "6.1 Vectors", or "6 Linear algebra".
var sectionNumber = regexp.MustCompile(`^(\d+(?:\.\d+)*\.?) \p{Lu}\p{Ll}`)

// isReference reports whether a link's text only repeats what its target is called: a label, or
// a kind and a number, perhaps with the target's name.
func isReference(text string) bool {
	if !strings.Contains(text, " ") {
		return strings.ContainsAny(text, "-:") && siteLabel.MatchString(text)
	}
	word, rest := lex.Cut(text)
	number, rest := lex.CutNumber(strings.TrimLeft(rest, ". "))
	if !lex.HasDigit(number) || !takesNumber(word) {
		return false
	}
	name, after := markup.CutName(rest)
	isPart := len(name) <= len("(iii)") // "Lemma 2(b)" says which part is meant.
	return rest == "" || !isPart && after == "" || strings.HasPrefix(rest, ": ")
}

var (
	// numberedWords stand before a number as kinds do, and name no statement.
	numberedWords = words.Set(`section subsection subsubsection sec chapter chap ch part appendix paragraph lecture equation eq eqn
		figure fig table listing item page note activity abschnitt kapitel chapitre capítulo sección глава раздел`)
	// leadWords may stand before the kind: "Main Theorem 2", "Proof of Lemma 3".
	leadWords = words.Set("main key of the de du von des")
)

func takesNumber(word string) bool { return markup.WordKind(word) != "" || numberedWords[word] }

// A lead says how far the start of a stretch may be trusted to be a name and a number.
type lead struct {
	anyWord  bool // a generator wrote it, so a capitalised word that we don't know is a kind too
	bare     bool // it is nothing but a name and a number, and may be the number alone
	titleEnd int  // where in the text its title ends, if it has one
}

// leaveOut makes the number at the start of a stretch volatile, if it is numbering.
func (w *writer) leaveOut(l lead, s Span) {
	const longest = 4 // words, as in "Proof of the Main Theorem"
	rest := w.Markdown[s.Start:s.End]
	named := false
	for count := 0; count <= longest; count++ {
		rest = strings.TrimLeft(rest, " *([§#")
		if number, after := lex.CutNumber(rest); number != "" {
			start := s.End - len(rest)
			if l.isNumbering(number, after, count, named, start < l.titleEnd) {
				w.Volatile = append(w.Volatile, Span{start, start + len(number)})
			}
			return
		}
		word, after := lex.Cut(rest)
		named = takesNumber(word) || l.anyWord && count == 0 && mayName(rest[:len(rest)-len(after)], after)
		if !named && !leadWords[word] {
			return
		}
		rest = after
		if len(word) <= len("prop") {
			rest = strings.TrimPrefix(rest, ".") // "Thm. 2", "Eq. 3"
		}
	}
}

// mayName reports whether a word that we don't know can be the name of a kind, and is no symbol as in "GL 2" or "Sp(4)".
func mayName(word, after string) bool {
	first, _ := utf8.DecodeRuneInString(word)
	acronym := len(word) <= 3 && first < utf8.RuneSelf && word == strings.ToUpper(word)
	return word != "" && !unicode.IsLower(first) && !acronym && !strings.HasPrefix(after, "(")
}

// isNumbering decides of a number that follows so many words, of which the last may be the name of a kind.
func (l lead) isNumbering(number, after string, count int, named, inTitle bool) bool {
	after, _, _ = strings.Cut(strings.TrimLeft(after, "*"), "\n")
	setOff := lex.EndsLead(after)
	arabic := lex.HasDigit(number)
	if count > 0 {
		return named && (setOff || arabic && (inTitle || l.bare))
	}
	next, _ := utf8.DecodeRuneInString(lex.TrimSpace(after))
	counts := !strings.Contains(number, ".") && unicode.IsLower(next) // "2 is prime", "3 dimensions"
	return l.bare && setOff || inTitle && arabic && !counts
}
