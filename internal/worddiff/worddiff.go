// Package worddiff shows how a text changed: typeset for a page, or on one line in the notation of
// git diff --word-diff. It knows nothing of blocks or pages.
package worddiff

import (
	"regexp"
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"
)

// These bound what one text can add to a report.
const (
	contextWords = 6  // shown on each side of an edit
	longestRun   = 60 // words shown of one deletion or insertion
	mostEdits    = 12
	longestWord  = 80 // in characters
)

// A word is a number, a TeX command, a run of letters or any one sign, so that a formula
// without spaces still has parts. Scripts that have no spaces go by character.
var word = regexp.MustCompile(`\pN+(?:\.\pN+)*|\\[A-Za-z]+|\\\S|[\p{Latin}\p{Greek}\p{Cyrillic}\p{Arabic}\p{Hebrew}\p{Hangul}\pM]+|\S`)

// Words splits a text into the units that Diff compares.
func Words(text string) []string { return word.FindAllString(text, -1) }

// Diff returns, on one line, the edits that turn before into after, as [-gone-]{+new+} with
// a few words around each. It returns "" if the texts differ only in white space.
func Diff(before, after string) string { return LineOf(before, after).String() }

// A Line is a diff that is short enough for one.
type Line []Stretch

// A Stretch is some words that have stayed, and the edit that follows them.
type Stretch struct{ Same, Gone, Added string }

// LineOf returns the parts of Diff, or nil. Mathematics has brackets of its own, so they cannot be read back from that.
func LineOf(before, after string) (line Line) {
	a := split(before)
	b := split(after)
	edits := joinClose(lcs.DiffLines(a.words, b.words))
	if len(edits) == 0 {
		return nil
	}
	at, head := 0, 0 // at is a place in after.
	for _, e := range edits[:min(len(edits), mostEdits)] {
		same := b.abridged(at, e.ReplStart, head, contextWords)
		gone := a.abridged(e.Start, e.End, longestRun/2, longestRun/2)
		added := b.abridged(e.ReplStart, e.ReplEnd, longestRun/2, longestRun/2)
		if strings.HasPrefix(gone, " ") || strings.HasPrefix(added, " ") {
			same += " "
		}
		line = append(line, Stretch{same, strings.TrimSpace(gone), strings.TrimSpace(added)})
		at, head = e.ReplEnd, contextWords
	}
	if len(edits) > mostEdits {
		return append(line, Stretch{Same: " … and more edits"})
	}
	return append(line, Stretch{Same: b.abridged(at, len(b.words), contextWords, 0)})
}

func (l Line) String() string {
	var out strings.Builder
	for _, s := range l {
		out.WriteString(s.Same)
		if s.Gone != "" {
			out.WriteString("[-" + s.Gone + "-]")
		}
		if s.Added != "" {
			out.WriteString("{+" + s.Added + "+}")
		}
	}
	return strings.TrimSpace(out.String())
}

// chanceWords is how many words two unrelated sentences may share in a row.
const chanceWords = 2

// joinClose makes one edit of those that only a word or two keep apart. In a rewritten
// sentence those are chance matches, and splitting there leaves nothing readable.
func joinClose(edits []lcs.Diff) (joined []lcs.Diff) {
	for _, e := range edits {
		if last := len(joined) - 1; last >= 0 && e.Start-joined[last].End <= chanceWords {
			joined[last].End = e.End
			joined[last].ReplEnd = e.ReplEnd
		} else {
			joined = append(joined, e)
		}
	}
	return joined
}

type text struct {
	words  []string
	spaced []bool // white space comes before the word
}

func split(s string) (t text) {
	end := 0
	for _, at := range word.FindAllStringIndex(s, -1) {
		t.words = append(t.words, s[at[0]:at[1]])
		t.spaced = append(t.spaced, at[0] > end)
		end = at[1]
	}
	return t
}

// abridged returns a range of words, or of a long one so many at its head and its tail.
func (t text) abridged(from, to, head, tail int) string {
	if to-from <= head+tail+2 {
		return t.join(from, to)
	}
	short := t.join(from, from+head) + " …"
	if tail > 0 {
		short += " " + strings.TrimSpace(t.join(to-tail, to))
	}
	return short
}

func (t text) join(from, to int) string {
	var out strings.Builder
	for i := from; i < to; i++ {
		if t.spaced[i] {
			out.WriteByte(' ')
		}
		if runes := []rune(t.words[i]); len(runes) > longestWord {
			out.WriteString(string(runes[:longestWord]) + "…")
		} else {
			out.WriteString(t.words[i])
		}
	}
	return out.String()
}
