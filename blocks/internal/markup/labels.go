package markup

import (
	"slices"
	"strings"
	"unicode"

	"github.com/cwlin4916/collaborative-generation/internal/words"
)

// listLabels gives the role of a list of links by its label.
//
//nolint:misspell // These are other languages too.
var listLabels = func() map[string]Role {
	labels := map[string]Role{}
	for role, list := range map[Role]string{
		Uses: "uses, depends on, depends, dependencies, dependency, direct dependencies, rests on, relies on, requires, builds on, prerequisites, " +
			"direct prerequisites, proof uses, utilise, dépend de, dépendances, prérequis, verwendet, benutzt, abhängigkeiten, usa, depende de, " +
			"dependencias, dipende da, использует, зависит от, 依赖, 前置知识, 依存",
		Backlinks: "used by, used in, required by, needed by, needed for, cited by, cited in, referenced by, referenced in, referred to by, " +
			"mentioned in, linked from, links to this page, links to this note, what links here, backlinks, dependents, dependants, depended on by, " +
			"dependency for, utilisé par, utilisé dans, verwendet von, verwendet in, usado por, usado en, usato da, используется в, 被引用, 反向链接, 被参照",
	} {
		for label := range strings.SplitSeq(list, ", ") {
			labels[label] = role
		}
	}
	return labels
}()

// CutListLabel splits a text after the label of a list of links, such as "Used by:". The role is 0 if it has none.
func CutListLabel(text string) (role Role, rest string) {
	const longest = 32 // bytes
	text = strings.TrimSpace(text)
	label := text
	start := text[:min(len(text), longest)]
	beforeColon, _, _ := strings.Cut(start, ":")
	beforeColon, _, _ = strings.Cut(beforeColon, "：")
	if beforeColon != start {
		label = beforeColon
		rest = strings.TrimLeft(text[len(label):], ":：")
	}
	if len(label) > longest || label == "" {
		return 0, ""
	}
	label = strings.Map(func(r rune) rune {
		if r == '-' || r == '_' {
			return ' '
		}
		return unicode.ToLower(r)
	}, label)
	return listLabels[strings.TrimRight(label, " .()0123456789")], strings.TrimSpace(rest)
}

// foldWords make up the labels that only say that something can be unfolded.
var foldWords = words.Set("show hide toggle expand collapse reveal open click tap here to see view read more the a an why how " +
	"details detail argument explanation reason justification full hint hints sketch for check your my model sample suggested worked")

// IsFoldLabel reports whether the label of a fold says nothing of what is in it, as "Show proof" or "the argument".
func IsFoldLabel(text string) bool {
	for _, word := range wordsOf(text) {
		if !foldWords[word] && wordKinds[word] == "" {
			return false
		}
	}
	return true
}

// NamesSolution reports whether a fold's label only offers a solution, as "Click to see the answer" does.
func NamesSolution(label string) bool {
	solves := func(word string) bool { return wordKinds[strings.TrimSuffix(word, "s")] == Solution }
	return IsFoldLabel(strings.TrimSuffix(label, "s")) && slices.ContainsFunc(wordsOf(label), solves)
}

func wordsOf(label string) []string {
	return strings.FieldsFunc(strings.ToLower(label), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
