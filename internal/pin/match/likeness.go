package match

import (
	"hash/maphash"
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A bag holds a hash of each word of a text and of each pair of words in a row, sorted. The pairs
// tell an edit from another statement on the same subject, which has the words but not their order.
type bag []uint64

var seed = maphash.MakeSeed()

// gist returns the part of a text that says which block it is. A section is known by how it
// starts: the rest of its prose comes and goes.
func gist(role Role, text string) string {
	const opening = 800
	if role == Section && len(text) > opening {
		return strings.ToValidUTF8(text[:opening], "")
	}
	return text
}

// newBag leaves out the kind and the number that a text starts with, which change while the statement stays.
func newBag(title, text string) (b bag) {
	heading := slices.Collect(words(title))
	var last uint64
	at := 0
	for word := range words(text) {
		inHeading := at < len(heading) && word == heading[at]
		numbering := at == 0 || isNumber(word)
		at++
		if inHeading && numbering {
			continue
		}
		hash := maphash.String(seed, word)
		b = append(b, hash)
		if last != 0 {
			b = append(b, 31*last+hash)
		}
		last = hash
	}
	slices.Sort(b)
	return b
}

func (b bag) common(other bag) (count int) {
	for len(b) > 0 && len(other) > 0 {
		switch {
		case b[0] < other[0]:
			b = b[1:]
		case b[0] > other[0]:
			other = other[1:]
		default:
			b = b[1:]
			other = other[1:]
			count++
		}
	}
	return count
}

// without returns the bag less every word of another.
func (b bag) without(other bag) bag {
	left := make(bag, 0, len(b))
	for _, word := range b {
		for len(other) > 0 && other[0] < word {
			other = other[1:]
		}
		if len(other) == 0 || other[0] != word {
			left = append(left, word)
		}
	}
	return left
}

// likeness is the Dice coefficient: 0 with nothing in common, and 1 with all.
func (b bag) likeness(other bag) float64 {
	return float64(2*b.common(other)) / float64(max(len(b)+len(other), 1))
}

// Distance counts the words, and the pairs of words, that only one of two texts has.
func Distance(a, b string) int { return newBag("", a).apart(newBag("", b)) }

func (b bag) apart(other bag) int { return len(b) + len(other) - 2*b.common(other) }

// within is the share of the shorter text that the longer has too.
func (b bag) within(other bag) float64 {
	return float64(b.common(other)) / float64(max(min(len(b), len(other)), 1))
}

// sidesWith reports whether a text is as b is, and not as a rival is, in most places where those two differ.
func (b bag) sidesWith(text, rival bag) bool {
	return 2*(rival.apart(text)-b.apart(text)) > rival.apart(b)
}

// dotted stands for any number such as 2.13, which as a rule counts something and shifts.
const dotted = "0.0"

// words yields a text's words in lower case, its numbers, its TeX commands and its signs.
// Punctuation and brackets are left out: every statement has them.
func words(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := strings.ToLower(text); rest != ""; {
			word := rest[:wordLength(rest)]
			rest = rest[len(word):]
			if isNumber(word) && strings.Contains(word, ".") {
				word = dotted
			}
			if !isPunctuation(word) && !yield(word) {
				return
			}
		}
	}
}

func wordLength(text string) int {
	const checksum = 12 // So many hex digits stand for a picture, and would else outweigh a short text as a dozen words.
	if length := len(text) - len(strings.TrimLeft(text, "0123456789abcdef")); length >= checksum {
		return length
	}
	first, size := utf8.DecodeRuneInString(text)
	rest := text[size:]
	switch {
	case first == '\\', isSpelling(first):
		rest = strings.TrimLeftFunc(rest, isSpelling)
	case unicode.IsDigit(first):
		rest = strings.TrimLeftFunc(rest, unicode.IsDigit)
		for strings.HasPrefix(rest, ".") && isNumber(rest[1:]) {
			rest = strings.TrimLeftFunc(rest[1:], unicode.IsDigit)
		}
	}
	return len(text) - len(rest)
}

// isSpelling reports whether r is a letter of a script that parts its words. In the others each sign is a word.
func isSpelling(r rune) bool {
	const thai = 0xe00
	return unicode.IsLetter(r) && (r < thai || unicode.In(r, unicode.Latin, unicode.Greek))
}

func isNumber(word string) bool { return word != "" && '0' <= word[0] && word[0] <= '9' }

func isPunctuation(word string) bool {
	r, size := utf8.DecodeRuneInString(word)
	return size == len(word) && (unicode.IsSpace(r) || unicode.IsPunct(r) || r == '$')
}
