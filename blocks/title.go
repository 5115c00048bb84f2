package blocks

import (
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/markup"
	"github.com/cwlin4916/collaborative-generation/internal/tex"
	"github.com/cwlin4916/collaborative-generation/internal/words"
)

// hasBareTitle reports whether b's title says no more than what kind of block it is.
func (b *Block) hasBareTitle() bool {
	return b.Title == "" || KindNamed(strings.Trim(b.Title, " .:：。")) != ""
}

// lead returns the kind and the number that b's title starts with, as "Theorem 3.2", or "" if it has no number.
func (b *Block) lead() string {
	number := markup.NumberIn(b.Title)
	before, after, found := strings.Cut(b.Title, number)
	switch {
	case number == "" || !found:
		return ""
	case strings.Trim(before, "([ ") == "": // The kind follows, as in "3.2 Theorem".
		kind, _, _ := strings.Cut(strings.TrimLeft(after, ".)] "), " ")
		return strings.TrimSpace(number + " " + strings.TrimRight(kind, ".:"))
	}
	return strings.TrimLeft(before, "([ ") + number
}

// statedInTitle returns what b's title says beside its kind, its number and a name in parentheses.
// That may be the whole of the statement, as the signature of a declaration is.
func (b *Block) statedInTitle() string {
	if b.hasBareTitle() {
		return ""
	}
	rest := strings.Trim(strings.Replace(b.Title, b.lead(), "", 1), " .:")
	if kind, name, _ := strings.Cut(rest, " "); KindNamed(kind) != "" {
		rest = name
	}
	if strings.HasPrefix(rest, "(") && strings.HasSuffix(rest, ")") {
		return ""
	}
	return rest
}

// declaration returns the start of a title that declares b's id, as "theorem Nat.add_comm", or "".
func (b *Block) declaration() string {
	if kind, _, found := strings.Cut(b.Title, " "+b.ID+" "); found && b.ID != "" && kind == strings.ToLower(kind) && !strings.Contains(kind, "(") {
		return kind + " " + b.ID
	}
	return ""
}

// kindWord returns the word that a page has for the kind of a block with a bare title, or else the English one.
func (b *Block) kindWord() string {
	if b.Title != "" || b.Kind == "" {
		return strings.Trim(b.Title, " .:：。")
	}
	return capitalized(b.Kind)
}

func capitalized(word string) string {
	for i := range word {
		if i > 0 {
			return strings.ToUpper(word[:i]) + word[i:]
		}
	}
	return strings.ToUpper(word)
}

// ownLabels returns what the site itself calls b: the labels that it prints, and an id that the author made up.
func (b *Block) ownLabels() []string {
	if b.ID == "" || b.HasCounterID() || KindNamed(b.ID) != "" {
		return b.SiteLabels
	}
	return append(b.SiteLabels[:len(b.SiteLabels):len(b.SiteLabels)], b.ID)
}

// plainName returns a name with its formulas spelt in Unicode.
func plainName(name string) string {
	if !strings.ContainsAny(name, `\$`) {
		return name
	}
	var plain strings.Builder
	for piece := range tex.Pieces(name) {
		if piece.Formula {
			plain.WriteString(tex.Unicode(tex.Plain(piece.Text)))
		} else {
			plain.WriteString(piece.Text)
		}
	}
	return plain.String()
}

// spelling returns a name in a form that case, accents, punctuation and a short word for its kind do
// not affect: "Thm. 3.2" and "theorem 3.2" have the same.
func spelling(name string) string {
	list := words.Split(words.Fold(name))
	if len(list) > 1 && KindNamed(list[0]) != "" {
		list[0] = KindNamed(list[0])
	}
	return strings.Join(list, " ")
}
