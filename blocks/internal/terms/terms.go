// Package terms finds defined terms in a text, in any of their plain inflections.
// It knows words, and nothing of pages or of which definition a reader would take.
package terms

import (
	"slices"
	"strings"
)

// A Lexicon holds terms, each with the places of type T that define it.
type Lexicon[T comparable] struct {
	roots map[Language]*phrase[T]
	spelt map[spelling]*Entry[T] // by each text that was added; nil if that can be no term
}

type spelling struct {
	language Language
	text     string
}

// A phrase is some stems in a row that are a term, or start one.
type phrase[T comparable] struct {
	entry      *Entry[T]
	participle bool // it is only another form of the entry, and yields to a term of its own
	longer     map[string]*phrase[T]
}

// with returns the phrase that is one stem longer, or nil. The nil phrase starts nothing.
func (p *phrase[T]) with(stem string) *phrase[T] {
	if p == nil {
		return nil
	}
	return p.longer[stem]
}

// grow is with, but adds what is missing.
func (p *phrase[T]) grow(stem string) *phrase[T] {
	if p.longer == nil {
		p.longer = map[string]*phrase[T]{}
	}
	if p.longer[stem] == nil {
		p.longer[stem] = new(phrase[T])
	}
	return p.longer[stem]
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

// Add notes that a place defines a term. Words that can be no term, such as "if and only if", are passed over.
func (l *Lexicon[T]) Add(language Language, term string, place T) {
	if l.spelt == nil {
		l.roots, l.spelt = map[Language]*phrase[T]{}, map[spelling]*Entry[T]{}
	}
	e, known := l.spelt[spelling{language, term}]
	if !known {
		e = l.enter(language, term)
		l.spelt[spelling{language, term}] = e
	}
	if e != nil && (e.Defined == nil || e.Defined[len(e.Defined)-1] != place) {
		e.Defined = append(e.Defined, place)
	}
}

// enter returns the entry of a term, which it makes if need be, or nil.
func (l *Lexicon[T]) enter(language Language, term string) *Entry[T] {
	list := termWords(term)
	if list == nil {
		return nil
	}
	if l.roots[language] == nil {
		l.roots[language] = new(phrase[T])
	}
	p := l.roots[language]
	for _, w := range list {
		p = p.grow(language.stem(w))
	}
	if p.entry == nil || p.participle {
		p.entry, p.participle = newEntry[T](language, term, list), false
	}
	for _, form := range participles(list) {
		if other := l.roots[language].grow(form); other.entry == nil {
			other.entry, other.participle = p.entry, true
		}
	}
	return p.entry
}

func newEntry[T comparable](language Language, term string, words []string) *Entry[T] {
	e := &Entry[T]{Name: tidy(term), OneWord: len(words) == 1}
	if stem := language.stem(words[0]); e.OneWord {
		e.Everyday, e.Ordinary, e.Syllable = everyday[stem], ordinary[stem], isUnspaced(stem)
	} else if isUnspaced(stem) {
		e.Everyday = everyday[e.Name]
	}
	return e
}

// In returns the terms of a text, each once and in order. Where two overlap, the longer counts.
func (l *Lexicon[T]) In(language Language, text string) (found []*Entry[T]) {
	stems := split(text)
	for i, w := range stems {
		stems[i] = language.stem(w)
	}
	root, seen := l.roots[language], map[*Entry[T]]bool{}
	for len(stems) > 0 {
		e, length := root.longest(stems)
		if e != nil && !seen[e] {
			seen[e], found = true, append(found, e)
		}
		stems = stems[max(length, 1):]
	}
	return found
}

// longest returns the longest term that the phrase and some more stems start with, and how many of those it takes.
func (p *phrase[T]) longest(stems []string) (longest *Entry[T], length int) {
	for i, stem := range stems {
		if p = p.with(stem); p == nil {
			break
		}
		if p.entry != nil {
			longest, length = p.entry, i+1
		}
	}
	return longest, length
}

// IsEmpty reports whether no term has been added.
func (l *Lexicon[T]) IsEmpty() bool { return len(l.roots) == 0 }

// Lookup returns the entry of a term in any of its forms, or nil.
func (l *Lexicon[T]) Lookup(language Language, term string) *Entry[T] {
	if e, known := l.spelt[spelling{language, term}]; known {
		return e
	}
	p := l.roots[language]
	for _, w := range termWords(term) {
		p = p.with(language.stem(w))
	}
	if p == nil {
		return nil
	}
	return p.entry
}

// tidy returns a term in lower case, without its article and the punctuation around it.
func tidy(term string) string {
	term = strings.Trim(mapProse(strings.Join(strings.Fields(term), " "), strings.ToLower), ` .,;:"“”‘’「」：，。-`)
	if first, rest, ok := strings.Cut(term, " "); ok && articles[first] {
		return rest
	}
	return term
}

// Agreement counts the other words of a definition that a text has in the sentences with its one-word
// term. That tells the limit of a sequence from the limit of a function.
func Agreement(language Language, term, text, definition string) int {
	term = language.stem(tidy(term))
	defining, shared := map[string]bool{}, map[string]bool{}
	for _, w := range split(definition) {
		stem := language.stem(w)
		defining[stem] = isContentWord(w) && stem != term
	}
	var sentence []string
	for _, w := range append(split(text), stop) {
		if w != stop {
			sentence = append(sentence, language.stem(w))
			continue
		}
		if slices.Contains(sentence, term) {
			for _, stem := range slices.DeleteFunc(sentence, func(stem string) bool { return !defining[stem] }) {
				shared[stem] = true
			}
		}
		sentence = sentence[:0]
	}
	return len(shared)
}

// termWords returns the words of a term, or nil if they can be no term.
func termWords(term string) []string {
	const mostWords, mostCharacters = 5, 12
	list := split(tidy(term))
	if !slices.ContainsFunc(list, isContentWord) || slices.Contains(list, pause) || slices.Contains(list, stop) {
		return nil
	}
	first, last := list[0], list[len(list)-1]
	if isUnspaced(last) && len(list) <= mostCharacters {
		return list
	}
	if len(list) > mostWords || particles[first] || particles[last] {
		return nil
	}
	return list
}
