package markup

import (
	"strings"
	"unicode"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/lex"
	"github.com/cwlin4916/collaborative-generation/internal/words"
)

var (
	// linkingWords may stand before the kind in a title: "Main Theorem 2", "Proof of Lemma 3".
	linkingWords = words.Set("main key of the de du von des")
	// besideProof may stand beside "proof" in a title: "Sketch of the proof", "Show proof".
	besideProof = words.Set("sketch idea outline show hide second another alternative")
	// controlWords end the ids of a page's controls: def-popup, step-nav.
	controlWords = words.Set("popup popover tooltip nav navigation menu toolbar controls buttons counter template")
)

// TitleKind reads the kind from a title's first word, if that is one of the kindNames. It is certain when a number or
// punctuation follows ("Lemma 2", "Proof."), and not for "Definition lists".
func TitleKind(text string) (kind string, certain bool) {
	if number, rest := lex.CutNumber(strings.TrimPrefix(text, "(")); lex.HasDigit(number) {
		text = strings.TrimLeft(lex.TrimSpace(rest), ".) ")
	}
	word, rest := lex.Cut(text)
	if word == "main" || word == "key" {
		word, rest = lex.Cut(lex.TrimSpace(rest))
	} else if besideProof[word] {
		for qualifiesProof(word) {
			word, rest = lex.Cut(strings.TrimLeft(lex.TrimSpace(rest), "/ "))
		}
		if word != Proof {
			return "", false
		}
	}
	kind = sureKinds[word]
	if kind == "" {
		return "", false
	}
	next, _ := lex.Cut(lex.TrimSpace(rest))
	number, _ := lex.CutNumber(lex.TrimSpace(rest))
	proofOf := kind == Proof && qualifiesProof(next)
	return kind, number != "" || lex.EndsLead(rest) || proofOf
}

func qualifiesProof(word string) bool { return besideProof[word] || linkingWords[word] }

// NameIn returns the first kind and number in a title, as "theorem 2.1", or "".
func NameIn(title string) string {
	for rest := title; rest != ""; {
		word, after := lex.Cut(strings.TrimLeftFunc(rest, func(r rune) bool { return !unicode.IsLetter(r) }))
		if number, _ := lex.CutNumber(lex.TrimSpace(after)); number != "" && wordKinds[word] != "" {
			return wordKinds[word] + " " + number
		}
		rest = after
	}
	return ""
}

// IDKind reads the kind from an id's prefix: def-thick, thm:main, step1. The proof or
// step of thm-main may be thm-main-proof or thm-main-step-1.
func IDKind(id string) string {
	word, rest := lex.Cut(id)
	kind := codeKinds[word]
	switch {
	case kind == Proof && rest == "":
		return Proof
	case kind == "", rest == "", !strings.ContainsRune("-_:. 0123456789", rune(rest[0])):
		return ""
	}
	stem := strings.TrimRight(rest, "-_0123456789")
	last := stem[strings.LastIndexAny(stem, "-_:.")+1:]
	switch {
	case controlWords[last] && len(stem) == len(last)+1:
		return ""
	case last == Proof && len(stem) > len("-proof"), last == Step && stem != rest:
		return last
	}
	return kind
}

// IsStatementID reports whether an id's prefix names a statement.
func IsStatementID(id string) bool {
	kind := IDKind(id)
	return kind != "" && IsStatement(kind)
}
