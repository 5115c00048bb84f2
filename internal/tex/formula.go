package tex

import (
	"iter"
	"regexp"
	"slices"
	"strings"
)

// A Piece is a stretch of a text: prose, or one formula with its delimiters.
type Piece struct {
	Text             string
	Formula, Display bool
}

// Pieces cuts a page's text into prose and formulas. A delimiter that nothing closes is prose.
func Pieces(text string) iter.Seq[Piece] {
	return func(yield func(Piece) bool) {
		done := 0
		var unclosed []string // so that the search for each fails only once
		for at := 0; ; {
			next := strings.IndexAny(text[at:], `\$`)
			if next < 0 {
				break
			}
			start := at + next
			open, shut := delimiters(text[start:])
			at = start + len(open)
			if shut == "" || slices.Contains(unclosed, shut) {
				continue
			}
			length := indexUnescaped(text[at:], shut)
			if length < 0 {
				unclosed = append(unclosed, shut)
				continue
			}
			if open == "$" && strings.Contains(text[at:at+length], "\n\n") {
				continue
			}
			at += length + len(shut)
			if start > done && !yield(Piece{Text: text[done:start]}) {
				return
			}
			done = at
			if !yield(Piece{text[start:at], true, open != "$" && open != `\(`}) {
				return
			}
		}
		if done < len(text) {
			yield(Piece{Text: text[done:]})
		}
	}
}

var environment = regexp.MustCompile(`^\\begin\s*\{[a-zA-Z*]+\}`)

// delimiters returns what s starts with, and what would close it if it opens a formula.
func delimiters(s string) (open, shut string) {
	open = firstToken(s)
	switch {
	case strings.HasPrefix(s, "$$"):
		return "$$", "$$"
	case open == "$":
		return open, open
	case open == `\(`:
		return open, `\)`
	case open == `\[`:
		return open, `\]`
	case open == `\begin` && environment.MatchString(s):
		open = environment.FindString(s)
		return open, `\end` + open[len(`\begin`):]
	}
	return open, ""
}

func indexUnescaped(s, delimiter string) int {
	for i := 0; i < len(s); i++ {
		if s[i] == delimiter[0] && strings.HasPrefix(s[i:], delimiter) {
			return i
		}
		if s[i] == '\\' {
			i++
		}
	}
	return -1
}

var labelOrReference = regexp.MustCompile(`\\(label|ref|eqref)\s*\{([^{}]*)\}`)

// Labels returns the names that a text gives to equations, and those that it refers to.
func Labels(text string) (given, referred []string) {
	for _, m := range labelOrReference.FindAllStringSubmatch(text, -1) {
		if name := strings.TrimSpace(m[2]); m[1] == "label" {
			given = append(given, name)
		} else {
			referred = append(referred, name)
		}
	}
	return given, referred
}

// presentation has the tokens that only delimit, number or space a formula, and how many arguments each takes.
var presentation = map[string]int{
	"$": 0, `\(`: 0, `\)`: 0, `\[`: 0, `\]`: 0,
	`\tag`: 1, `\label`: 1, `\ref`: 1, `\eqref`: 1, `\seteqnumber`: 3, `\notag`: 0, `\nonumber`: 0,
	`\ `: 0, //nolint:gocritic // TeX's control space
	"~":  0, `\,`: 0, `\:`: 0, `\;`: 0, `\!`: 0, `\quad`: 0, `\qquad`: 0,
}

var plainDisplay = regexp.MustCompile(`\\(begin|end)\s*\{(equation|displaymath)\*?\}`)

// Plain returns what a formula says, without its delimiters, numbers, spacing and final punctuation.
// Notes store digests of it, so the rule is a stored format.
func Plain(formula string) string {
	hasEnvironment := strings.Contains(formula, `\begin`) || strings.Contains(formula, `\end`)
	if hasEnvironment {
		formula = plainDisplay.ReplaceAllString(formula, "")
	}
	// A text that was put on one line has no comments, as each would swallow the rest.
	in := newInput(strings.ReplaceAll(formula, "%", `\%`))
	var kept joiner
	kept.Grow(len(formula))
	for len(*in) > 0 {
		token := in.nextVisible()
		arguments, dropped := presentation[token]
		if token == `\tag` {
			in.accept("*")
		}
		for range arguments {
			in.argument()
		}
		if !dropped && token != "" {
			kept.add(token)
		}
	}
	plain := kept.String()
	if hasEnvironment {
		plain = starredEnvironment.ReplaceAllString(plain, "$1}")
	}
	if strings.ContainsAny(plain, ".,;") {
		plain = finalPunctuation.ReplaceAllString(plain, "$2")
	}
	return plain
}

var (
	starredEnvironment = regexp.MustCompile(`(\\(?:begin|end)\{[a-zA-Z]+)\*\}`)
	finalPunctuation   = regexp.MustCompile(`([.,;]|\\text\{[.,;]\})((?:\\end\{[a-zA-Z]+\})*)$`)
)
