package match

import (
	"cmp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Of more blocks than this, a name that they share says nothing: each chapter has its "Exercises".
const manyNamesakes = 8

// names are what the author calls a block, whatever its number and page. Either may be empty.
type names struct{ title, label string }

func namesOf(t Trace, role Role) names {
	n := names{title: nameIn(t.Title, role)}
	if t.Label != "" || t.Labelled {
		n.label = labelIn(cmp.Or(t.Label, t.Key))
	}
	return n
}

func (s *Site) names(i int) names {
	b := s.Block(i)
	return namesOf(Trace{Key: b.Key, Title: b.Title, Label: b.Label, Labelled: !s.Counted(i)}, b.Role)
}

func (n names) agree(other names) bool {
	return n.title != "" && n.title == other.title || n.label != "" && n.label == other.label
}

// differ reports whether two blocks are both named, and otherwise.
func (n names) differ(other names) bool {
	return !n.agree(other) && (n.title != "" && other.title != "" || n.label != "" && other.label != "")
}

// nameIn returns what a title says beside a kind and a number: "hall" for "Theorem 2 (Hall)".
func nameIn(title string, role Role) string {
	list := slices.Collect(words(title))
	if numbered := len(list) > 2 && isNumber(list[1]); len(list) > 0 && (role != Section || numbered) { // "Chapter 2 Trees"
		kind := 1
		if first, _ := utf8.DecodeRuneInString(list[0]); !isSpelling(first) && role != Section {
			kind = 2 // 定理
		}
		list = list[min(kind, len(list)):]
	}
	return strings.Join(slices.DeleteFunc(list, func(word string) bool { return !strings.ContainsFunc(word, unicode.IsLetter) }), " ")
}

// labelIn returns the end of a key in a form that survives a change of generator: thm:clt is thm-clt.
func labelIn(key string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune(":-_.", r) {
			return -1
		}
		return unicode.ToLower(r)
	}, key[strings.LastIndexByte(key, '/')+1:])
}

// namesakes returns the blocks of a workspace that have one of the names, unless that is a common one.
func (s *Site) namesakes(workspace string, n names) (list []int) {
	for _, found := range [...][]int{s.byName(n.title), s.byLabel(n.label)} {
		if len(found) <= manyNamesakes {
			list = union(list, filter(found, func(i int) bool { return s.Block(i).workspace() == workspace && s.names(i).agree(n) }))
		}
	}
	return list
}
