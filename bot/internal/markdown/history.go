package markdown

import (
	"slices"
	"strings"
)

// A History is the comments of one thread, in order. It reads a text against those before it,
// which is how quoted mail is told from new words. Each comment is indexed once, and only
// when a later one may quote it, so reading a whole thread takes time linear in its bytes.
// It is not safe for concurrent use.
type History struct {
	bodies   []string
	indexed  int // the number of bodies that the maps cover
	readings map[textAt]*reading

	// Each map gives the first comment with some words, which are joined by spaces.
	runs   map[string]int // every run of up to longestRun words
	wholes map[string]int // all the words of a comment
}

type textAt struct {
	comment int
	text    string
}

// longestRun is a number of words in a row that two texts do not share by chance. A longer run
// counts as copied if each such part of it was.
const longestRun = 8

// NewHistory returns the history of a thread whose comments have these bodies.
func NewHistory(bodies []string) *History {
	return &History{bodies: bodies, readings: map[textAt]*reading{}, runs: map[string]int{}, wholes: map[string]int{}}
}

// IsOf reports whether h was made from these bodies. h may be nil.
func (h *History) IsOf(bodies []string) bool { return h != nil && slices.Equal(h.bodies, bodies) }

// Said is the function Said for the text of comment i.
func (h *History) Said(i int, text string) string {
	return tidy(h.read(i, text).upTo(doubtful))
}

// Unquoted is the function Unquoted for the text of comment i.
func (h *History) Unquoted(i int, text string) string {
	r := h.read(i, text)
	lines := withoutDelimited(r.upTo(own))
	if r.isMail {
		lines = withoutCourtesies(lines)
	}
	return tidy(lines)
}

// SaysMore reports whether comment i, which gives a command, has other text too.
func (h *History) SaysMore(i int, text string) bool {
	r := h.read(i, text)
	return slices.ContainsFunc(withoutDelimited(r.upTo(doubtful)), func(line string) bool {
		chosenQuote := quoted(line) && !r.isMail
		return !chosenQuote && !commandLine.MatchString(line) && !isRule(line)
	})
}

func (h *History) read(i int, text string) *reading {
	key := textAt{i, text}
	if h.readings[key] == nil {
		h.readings[key] = read(visibleLines(text), earlier{h, i})
	}
	return h.readings[key]
}

// index makes the maps cover the first count comments.
func (h *History) index(count int) {
	for ; h.indexed < count; h.indexed++ {
		all := joined(words(visible(h.bodies[h.indexed])))
		h.add(h.wholes, all.text)
		for start := range all.len() {
			// Where a run is known already, so are the shorter ones that it starts with.
			end := min(start+longestRun, all.len())
			for end > start && h.add(h.runs, all.run(start, end)) {
				end--
			}
		}
	}
}

// add reports whether the words are new to the map.
func (h *History) add(first map[string]int, words string) bool {
	_, known := first[words]
	if !known {
		first[words] = h.indexed
	}
	return !known
}

// earlier is the first count comments of a history. Its zero value holds nothing.
type earlier struct {
	history *History
	count   int
}

// hold reports whether the words stand in a row in one of the comments.
func (e earlier) hold(words []string) bool {
	if e.count == 0 || len(words) == 0 {
		return false
	}
	all := joined(words)
	length := min(longestRun, all.len())
	for start := range all.len() - length + 1 {
		if !e.have(e.history.runs, all.run(start, start+length)) {
			return false
		}
	}
	return true
}

// holdWhole reports whether the words, joined by spaces, are all of one of the comments.
func (e earlier) holdWhole(words string) bool {
	return e.count > 0 && e.have(e.history.wholes, words)
}

func (e earlier) have(first map[string]int, words string) bool {
	e.history.index(e.count)
	i, known := first[words]
	return known && i < e.count
}

// A wordList is words joined by spaces, from which a run can be taken without copying.
type wordList struct {
	text   string
	starts []int // the offset of each word, and of the one that would come next
}

func joined(words []string) wordList {
	starts := make([]int, len(words)+1)
	for i, word := range words {
		starts[i+1] = starts[i] + len(word) + 1
	}
	return wordList{strings.Join(words, " "), starts}
}

func (l wordList) len() int { return len(l.starts) - 1 }

func (l wordList) run(start, end int) string { return l.text[l.starts[start] : l.starts[end]-1] }
