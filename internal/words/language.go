package words

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/bleve/v2/analysis"
	"github.com/blevesearch/bleve/v2/analysis/lang/da"
	"github.com/blevesearch/bleve/v2/analysis/lang/de"
	"github.com/blevesearch/bleve/v2/analysis/lang/en"
	"github.com/blevesearch/bleve/v2/analysis/lang/es"
	"github.com/blevesearch/bleve/v2/analysis/lang/fi"
	"github.com/blevesearch/bleve/v2/analysis/lang/fr"
	"github.com/blevesearch/bleve/v2/analysis/lang/hu"
	"github.com/blevesearch/bleve/v2/analysis/lang/it"
	"github.com/blevesearch/bleve/v2/analysis/lang/nl"
	"github.com/blevesearch/bleve/v2/analysis/lang/no"
	"github.com/blevesearch/bleve/v2/analysis/lang/pt"
	"github.com/blevesearch/bleve/v2/analysis/lang/ru"
	"github.com/blevesearch/bleve/v2/analysis/lang/sv"
)

// A Language says how words are inflected. It is the first part of a tag such as de-CH.
type Language string

// English is also the language of a page that names none, or one whose grammar is not known here.
const English Language = "en"

type grammar struct {
	base      func(word string) string
	stopWords func() analysis.TokenMap
}

// grammars has the lightest of bleve's stemmers for each language. A full one also takes off the
// endings that make another word, and so takes "números" for "numerable".
var grammars = map[Language]grammar{
	English: {singular, stopList(en.EnglishStopWords)},
	"da":    {stemmer(da.NewDanishStemmerFilter()), stopList(da.DanishStopWords)},
	"de":    {stemmer(de.NewGermanLightStemmerFilter()), stopList(de.GermanStopWords)},
	"es":    {ofAnyLength(es.NewSpanishNormalizeFilter(), es.NewSpanishLightStemmerFilter()), stopList(es.SpanishStopWords)},
	"fi":    {stemmer(fi.NewFinnishStemmerFilter()), stopList(fi.FinnishStopWords)},
	"fr":    {ofAnyLength(fr.NewFrenchMinimalStemmerFilter()), stopList(fr.FrenchStopWords)},
	"hu":    {stemmer(hu.NewHungarianStemmerFilter()), stopList(hu.HungarianStopWords)},
	"it":    {ofAnyLength(it.NewItalianLightStemmerFilterFilter()), stopList(it.ItalianStopWords)},
	"nl":    {stemmer(nl.NewDutchStemmerFilter()), stopList(nl.DutchStopWords)},
	"no":    {stemmer(no.NewNorwegianStemmerFilter()), stopList(no.NorwegianStopWords)},
	"pt":    {ofAnyLength(pt.NewPortugueseLightStemmerFilter()), stopList(pt.PortugueseStopWords)},
	"ru":    {stemmer(ru.NewRussianStemmerFilter()), stopList(ru.RussianStopWords)},
	"sv":    {stemmer(sv.NewSwedishStemmerFilter()), stopList(sv.SwedishStopWords)},
}

// LanguageOf returns the language that a tag names.
func LanguageOf(tag string) Language {
	primary, _, _ := strings.Cut(strings.ToLower(tag), "-")
	if primary == "nb" || primary == "nn" {
		return "no"
	}
	if _, known := grammars[Language(primary)]; known {
		return Language(primary)
	}
	return English
}

// Base returns what the inflections of a word in lower case have in common. "Vertex" and
// "vertices" have the same base, and "general" and "generator" have not.
func (l Language) Base(word string) string { return l.grammarOf(word).base(word) }

// IsStop reports whether a word in lower case is one of the language's small words, such as "the".
func (l Language) IsStop(word string) bool { return l.grammarOf(word).stopWords()[word] }

// grammarOf goes by the alphabet first, since generators declare English whatever a page is written in.
func (l Language) grammarOf(word string) grammar {
	if first, _ := utf8.DecodeRuneInString(word); first >= utf8.RuneSelf && unicode.Is(unicode.Cyrillic, first) {
		return grammars["ru"]
	}
	if g, known := grammars[l]; known {
		return g
	}
	return grammars[English]
}

func stemmer(filters ...analysis.TokenFilter) func(string) string {
	return func(word string) string {
		tokens := analysis.TokenStream{{Term: []byte(word)}}
		for _, filter := range filters {
			tokens = filter.Filter(tokens)
		}
		return string(tokens[0].Term)
	}
}

// ofAnyLength is stemmer for the filters that leave a word of under six letters alone, and would
// so part "arbre" from "arbres". They get the word with padding before it.
func ofAnyLength(filters ...analysis.TokenFilter) func(string) string {
	const padding, shortest = "01", 4
	stem := stemmer(filters...)
	return func(word string) string {
		if utf8.RuneCountInString(word) < shortest {
			return word
		}
		return strings.TrimPrefix(stem(padding+word), padding)
	}
}

func stopList(source []byte) func() analysis.TokenMap {
	return sync.OnceValue(func() analysis.TokenMap {
		list := analysis.NewTokenMap()
		_ = list.LoadBytes(source) // Reading from memory cannot fail.
		return list
	})
}
