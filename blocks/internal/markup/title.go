package markup

import (
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/lex"
	"github.com/cwlin4916/collaborative-generation/internal/words"
)

// A Title is the start of a block, as in "Theorem 3.2 (Euler)".
type Title struct {
	Kind   string
	Number string // as printed; may be ""
	Rest   string // what follows them, from its first sign on
	Named  bool   // the kind ends a name, as in "Zorn's lemma", starts one, or is in the plural
}

var (
	// plurals title a list of several, which is one block.
	plurals = map[string]string{"remarks": "remark", "examples": "example", "definitions": "definition", "propositions": "proposition", "notations": "notation", "conventions": "convention"}
	// namedKinds are those whose members have names.
	namedKinds = words.Set("theorem lemma proposition corollary conjecture axiom")
	// prepositions tell "Uses of the theorem" from a theorem's name.
	prepositions = words.Set("a an the this that our another of to for with without from in on by about using and is no")
	// proofWays may follow "Proof".
	proofWays = words.Set("by for via using without that")
	// topicWords may follow any kind, and start its name: "Theorem on circuits".
	topicWords = words.Set("of on about")
	// plainKinds need no number to be a title in plain text. Other kinds' names start sentences too.
	plainKinds = words.Set("theorem lemma proposition corollary definition conjecture claim remark example exercise proof solution")
)

// ReadTitle reads a text that is set as a title. It reports false unless that names a kind,
// and does not go on as a sentence does: "Theorem 3 is proved below" is no title.
func ReadTitle(text string) (Title, bool) {
	text = strings.TrimLeftFunc(text, isOrnament)
	t := Title{}
	if number, rest := lex.CutNumber(text); lex.HasDigit(number) {
		t.Number = number
		text = strings.TrimLeftFunc(rest, isOrnament)
	}
	word, rest := kindWord(text)
	t.Kind = wordKinds[word]
	if t.Kind == "" {
		t.Kind, t.Named = plurals[word], true
	}
	if t.Kind != "" && t.readNumber(rest) {
		return t, true
	}
	kind, rest := endsName(text)
	return Title{Kind: kind, Number: t.Number, Rest: rest, Named: true}, kind != ""
}

// NumberIn returns the number in a block's title, which may be in a language that we don't know.
func NumberIn(title string) string {
	if t, ok := ReadTitle(title); ok {
		return t.Number
	}
	_, rest := lex.Cut(title)
	if number, rest := lex.CutNumber(lex.TrimSpace(rest)); lex.HasDigit(number) && SetsOff(rest) {
		return number
	}
	return ""
}

// isOrnament reports whether r may stand before a title: a bracket, an emoji, a space.
func isOrnament(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune(`\$"“`, r)
}

const hanNumerals = "一二三四五六七八九十"

// kindWord returns the word of a title that would name its kind, and what follows.
func kindWord(text string) (word, rest string) {
	word, rest = lex.Cut(text)
	switch {
	case word == "main", word == "key":
		word, rest = lex.Cut(lex.TrimSpace(rest))
	case besideProof[word]:
		for qualifiesProof(word) {
			word, rest = lex.Cut(strings.TrimLeft(lex.TrimSpace(rest), "/ "))
		}
		if word != Proof && word != "solution" {
			return "", ""
		}
	}
	if bare := strings.TrimRight(word, hanNumerals); bare != word {
		return bare, word[len(bare):] + rest
	}
	return word, rest
}

// numberInTeX matches a title's number that the author has set as a formula.
var numberInTeX = regexp.MustCompile(`^(\\\(|\$)[\d.]+(\\\)|\$)`)

// readNumber reads what follows the kind, and reports whether that is a title's.
func (t *Title) readNumber(s string) bool {
	s = lex.TrimSpace(s)
	if after := lex.TrimSpace(strings.TrimLeft(s, ".#№")); after != "" && lex.IsDigit(after[0]) && len(s)-len(after) <= len("№ ") {
		s = after // "Thm. 2", "Problem #3"
	}
	s = s[len(numberInTeX.FindString(s)):]
	number, rest := lex.CutNumber(s)
	if after := strings.TrimLeft(s, hanNumerals); after != s {
		number = s[:len(s)-len(after)]
		rest = after
	}
	t.Rest = lex.TrimSpace(rest)
	if number != "" {
		t.Number = number
	}
	next, _ := lex.Cut(t.Rest)
	switch name, after := CutName(t.Rest); {
	case name != "" && IsStatement(t.Kind) && isPredicate(after): // "Lemma 4 (p. 20) is where…"
		return false
	case SetsOff(t.Rest):
		return true
	case t.Kind == Proof || t.Kind == "solution":
		return qualifiesProof(next) || proofWays[next] || next == "to"
	}
	if topicWords[next] && number == "" {
		t.Named = true
		return true
	}
	return lex.HasDigit(number) && !GoesOn(t.Rest)
}

// isPredicate reports whether a text makes a sentence of what stands before it, and is no subtitle.
func isPredicate(text string) bool {
	return strings.Count(text, " ") > 1 && GoesOn(strings.TrimLeft(text, ", "))
}

// IsClosed reports whether a title sets itself off from the text, by a sign or by saying more.
func (t Title) IsClosed() bool {
	if t.Named {
		return strings.TrimRight(t.Rest, closers) != t.Rest
	}
	_, afterName := CutName(t.Rest)
	return afterName != ""
}

// IsSentence reports whether a title goes on with a whole statement, as when an author sets all of one in bold.
func (t Title) IsSentence() bool {
	const fewest = 4 // words
	_, rest := CutName(t.Rest)
	return !t.Named && len(strings.Fields(strings.Trim(rest, closers))) >= fewest
}

// closers end a title.
const closers = ".:．。："

// CutName splits a text after the name in brackets that it starts with, if any.
func CutName(text string) (name, rest string) {
	text = lex.TrimSpace(text)
	depth := 0
	for i, r := range text {
		switch {
		case depth == 0 && i > 0:
			return text[:i], lex.TrimSpace(text[i:])
		case r == '(' || r == '（':
			depth++
		case depth == 0:
			return "", text
		case r == ')' || r == '）':
			depth--
		}
	}
	if depth > 0 {
		return "", text
	}
	return text, ""
}

// CutPlainTitle splits a text that nothing styles after its title, as in "Lemma 2 (Euler). A path…".
// The kind is "" if it has none. Only a sign tells such a title from the start of a sentence.
func CutPlainTitle(text string) (kind, title, rest string) {
	text = lex.TrimSpace(text)
	if GoesOn(text) {
		return "", "", ""
	}
	word, rest := lex.Cut(text)
	kind = wordKinds[word]
	if kind == "" {
		return "", "", ""
	}
	number, rest := lex.CutNumber(lex.TrimSpace(rest))
	_, rest = CutName(rest)
	closer, size := utf8.DecodeRuneInString(rest)
	title = strings.Join(strings.Fields(text[:len(text)-len(rest)]), " ")
	rest = lex.TrimSpace(rest[size:])
	abbreviated := codeKinds[word] != "" && word != kind // so that its dot closes nothing
	needsNumber := abbreviated || !plainKinds[kind]
	lacksNumber := needsNumber && number == ""
	goesOn := closer == '.' && GoesOn(rest)
	if lacksNumber || goesOn || !strings.ContainsRune(closers, closer) {
		return "", "", ""
	}
	return kind, title, rest
}

// SetsOff reports whether a text is empty, or starts with a sign that parts a title from what follows.
func SetsOff(text string) bool {
	return lex.EndsLead(text) || strings.HasPrefix(text, "- ") || strings.IndexAny(text, "·|】「［") == 0
}

// GoesOn reports whether a text continues the sentence that it follows.
func GoesOn(text string) bool {
	first, _ := utf8.DecodeRuneInString(text)
	return unicode.IsLower(first) || strings.ContainsRune(",;'’，、", first)
}

// endsName returns the kind with which a name ends, as in "Mean value theorem (Lagrange)" and "中国剩余定理".
func endsName(text string) (kind, rest string) {
	const longest = 5 // words
	if i := strings.IndexAny(text, ".:(（："); i >= 0 {
		text, rest = text[:i], text[i:]
	}
	name := strings.Fields(strings.TrimPrefix(strings.ToLower(text), "the "))
	if len(name) == 0 || len(name) > longest || GoesOn(text) {
		return "", ""
	}
	for _, word := range name {
		if prepositions[word] {
			return "", ""
		}
	}
	last := name[len(name)-1]
	if runes := []rune(last); len(runes) > 2 && unicode.Is(unicode.Han, runes[len(runes)-1]) {
		last = string(runes[len(runes)-2:]) // Chinese parts no words
		if wordKinds[last] == Proof {
			return Proof, rest
		}
	}
	abbreviated := codeKinds[last] != "" && codeKinds[last] != last
	kind = wordKinds[last]
	if !namedKinds[kind] || abbreviated {
		return "", ""
	}
	return kind, rest
}
