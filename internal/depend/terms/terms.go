// Package terms finds defined terms in a text, in any of their plain inflections.
// It knows words, and nothing of pages or of which definition a reader would take.
package terms

import (
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/internal/words"
)

// A Lexicon holds the terms of one language, each with the places of type T that define it.
type Lexicon[T comparable] struct {
	language words.Language
	root     phrase[T]
	spelt    map[string]*Entry[T] // by each text that was added; nil if that can be no term
}

// An Entry is one term.
type Entry[T comparable] struct {
	Name     string // as it was first added, in lower case
	Everyday bool   // it is mostly used without its definition in mind, as "set" is
	OneWord  bool
	Ordinary bool // it is one word with other senses, as "real" is
	Syllable bool // it is one character, which longer words have too
	Defined  []T  // in the order of adding
}

// A phrase is some words in a row that are a term, or start one.
type phrase[T comparable] struct {
	entry      *Entry[T]
	participle bool                  // it is only another form of the entry, and yields to a term of its own
	longer     map[string]*phrase[T] // by the base of the next word
}

// grow returns the phrase that is one word longer, which it adds if need be.
func (p *phrase[T]) grow(base string) *phrase[T] {
	if p.longer == nil {
		p.longer = map[string]*phrase[T]{}
	}
	if p.longer[base] == nil {
		p.longer[base] = new(phrase[T])
	}
	return p.longer[base]
}

// NewLexicon returns one with no terms.
func NewLexicon[T comparable](language words.Language) *Lexicon[T] {
	return &Lexicon[T]{language: language, spelt: map[string]*Entry[T]{}}
}

// Add notes that a place defines a term. Words that can be no term, such as "if and only if", are passed over.
func (l *Lexicon[T]) Add(term string, place T) {
	e, known := l.spelt[term]
	if !known {
		e = l.enter(term)
		l.spelt[term] = e
	}
	if e != nil && (e.Defined == nil || e.Defined[len(e.Defined)-1] != place) {
		e.Defined = append(e.Defined, place)
	}
}

// enter returns the entry of a term, which it makes if need be, or nil.
func (l *Lexicon[T]) enter(term string) *Entry[T] {
	list := termWords(term)
	if list == nil {
		return nil
	}
	p := &l.root
	for _, w := range list {
		p = p.grow(l.language.Base(w))
	}
	if p.entry == nil || p.participle {
		p.entry = l.newEntry(tidy(term), list)
		p.participle = false
	}
	for _, form := range participles(list) {
		if other := l.root.grow(form); other.entry == nil {
			other.entry = p.entry
			other.participle = true
		}
	}
	return p.entry
}

func (l *Lexicon[T]) newEntry(name string, list []string) *Entry[T] {
	e := &Entry[T]{Name: name, OneWord: len(list) == 1}
	switch first := list[0]; {
	case e.OneWord:
		e.Everyday = everyday.has(l.language, first) || l.language != words.English && l.language.IsStop(first) && !notSmall[first]
		e.Ordinary = ordinary.has(l.language, first)
		e.Syllable = words.IsUnspaced(first)
	case words.IsUnspaced(first):
		e.Everyday = everyday.has(l.language, name)
	}
	return e
}

// participles returns those of a term that is an English verb, as "converges" is. Any other
// has none: what is "ordered" or "limiting" need have no order and no limit.
func participles(term []string) []string {
	base := words.English.Base(term[0])
	if len(term) != 1 || !strings.HasSuffix(term[0], "s") || base == term[0] {
		return nil
	}
	root := strings.TrimSuffix(base, "e")
	doubled := root + root[len(root)-1:]
	return []string{root + "ed", root + "ing", doubled + "ed", doubled + "ing"}
}

// A Text is the bases of a text's words, with a sign for each formula and each mark of punctuation.
type Text []string

// Read prepares a text for a search for terms.
func (l *Lexicon[T]) Read(text string) Text { return l.bases(split(text)) }

func (l *Lexicon[T]) bases(list []string) Text {
	for i, w := range list {
		list[i] = l.language.Base(w)
	}
	return list
}

// In returns the terms of a text, each once and in order. Where two overlap, the longer counts.
func (l *Lexicon[T]) In(text Text) (found []*Entry[T]) {
	seen := map[*Entry[T]]bool{}
	for len(text) > 0 {
		e, length := l.longest(text)
		if e != nil && !seen[e] {
			seen[e] = true
			found = append(found, e)
		}
		text = text[max(length, 1):]
	}
	return found
}

// longest returns the longest term that a text starts with, and how many words it has.
func (l *Lexicon[T]) longest(text Text) (longest *Entry[T], length int) {
	p := &l.root
	for i, base := range text {
		p = p.longer[base]
		if p == nil {
			break
		}
		if p.entry != nil {
			longest, length = p.entry, i+1
		}
	}
	return longest, length
}

// Lookup returns the entry of a term in any of its forms, or nil. A nil lexicon has none.
func (l *Lexicon[T]) Lookup(term string) *Entry[T] {
	if l == nil {
		return nil
	}
	if e, known := l.spelt[term]; known {
		return e
	}
	text := l.bases(termWords(term))
	if e, length := l.longest(text); length == len(text) {
		return e
	}
	return nil
}

// Around returns the other words of those sentences of a text that have a one-word term.
func (l *Lexicon[T]) Around(e *Entry[T], text Text) map[string]bool {
	base := l.language.Base(e.Name)
	around := map[string]bool{}
	for len(text) > 0 {
		end := slices.Index(text, stop)
		if end < 0 {
			end = len(text) - 1
		}
		if sentence := text[:end+1]; slices.Contains(sentence, base) {
			for _, w := range sentence {
				around[w] = true
			}
		}
		text = text[end+1:]
	}
	delete(around, base)
	return around
}

// ContentWords returns the bases of those words of a definition that name something.
func (l *Lexicon[T]) ContentWords(definition string) map[string]bool {
	set := map[string]bool{}
	for _, w := range split(definition) {
		if isContentWord(w) {
			set[l.language.Base(w)] = true
		}
	}
	return set
}

// Agreement counts the words Around a term that are ContentWords of a definition. That tells the
// limit of a sequence from the limit of a function.
func Agreement(around, definition map[string]bool) (shared int) {
	for w := range around {
		if definition[w] {
			shared++
		}
	}
	return shared
}

// tidy returns a term in lower case, without its article and the punctuation around it.
func tidy(term string) string {
	term = strings.Trim(lowerProse(strings.Join(strings.Fields(term), " ")), ` .,;:"“”‘’「」：，。-*`)
	if first, rest, ok := strings.Cut(term, " "); ok && articles[first] {
		return rest
	}
	return term
}

// termWords returns the words of a term, or nil if they can be no term.
func termWords(term string) []string {
	const mostWords, mostCharacters = 5, 12
	list := split(tidy(term))
	if !slices.ContainsFunc(list, isContentWord) || slices.Contains(list, pause) || slices.Contains(list, stop) {
		return nil
	}
	first := list[0]
	last := list[len(list)-1]
	if words.IsUnspaced(last) && len(list) <= mostCharacters {
		return list
	}
	if len(list) > mostWords || particles[first] || particles[last] {
		return nil
	}
	return list
}
