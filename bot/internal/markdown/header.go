package markdown

import (
	"regexp"
	"slices"
	"strings"
	"sync"
)

// A mail's header is known by its shape, which is the same in every language.
var (
	mailAddress = regexp.MustCompile(`[\w*]@[\w*-]+\.[\w*]`) // GitHub turns most addresses into ***@***.***.
	clockTime   = regexp.MustCompile(`(^|[^\p{Nd}.])([0-2]?\d[:.h][0-5]\d|[^\P{Nd}\d]{1,2}:\p{Nd}{2})($|[^\p{Nd}.]|\.\s)`)
	year        = regexp.MustCompile(`(^|\P{Nd})(2\d{3}|[^\P{Nd}\d]{4})(\P{Nd}|$)|\d[./-]\d\d?[./-]\d\d\b`) // Digits of other scripts go with other calendars.

	separator   = onFirstUse(`^-{2,}\s*\pL[\pL\pM\s'’-]{0,40}-{2,}$`)                       // ---- Original ----
	headerField = onFirstUse(`^[|*\s]*\pL[\pL\pM\p{Zs}.-]{0,24}[*\s\p{Zs}]*([:：]|\| ).*\S`) // From: Ann
)

// onFirstUse puts off compiling a pattern that repeats all the letters of Unicode, which would slow every start of cg.
func onFirstUse(pattern string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(pattern) })
}

// header returns how many lines the header at line i has, or 0 if there is none. A shape that
// a person might write too counts only above an old message, or above GitHub's footer.
func (r *reading) header(i int, aboveFooter bool) int {
	lines := r.lines[i:]
	if separator().MatchString(bare(lines[0])) {
		next := nextText(lines, 1)
		if aboveFooter || r.oldMessageAt(i+next) || fields(lines[next:]) > 0 {
			return 1
		}
	}
	if n := fields(lines); n > 0 {
		if addressed(lines[:1]) || r.oldMessageAt(i+n) && r.startsFields(i, n, aboveFooter) {
			return n
		}
	}
	return r.attribution(i, aboveFooter)
}

// startsFields keeps a line of the writer's, such as "Note: it is finite", out of a header below it.
func (r *reading) startsFields(i, n int, aboveFooter bool) bool {
	lines := r.lines[i : i+n]
	if addressed(lines) {
		return !addressed(lines[nextText(lines, 1):][:1])
	}
	return aboveFooter || slices.ContainsFunc(lines, dated)
}

// fields counts the lines of the two or more "Name: value" with which lines begin. Some
// programs leave a blank line between two.
func fields(lines []string) int {
	const mostLines = 16
	found, end := 0, 0
	for i, line := range lines[:min(len(lines), mostLines)] {
		switch text := bare(line); {
		case isField(text):
			found, end = found+1, i+1
		case text != "", i > end, found == 0:
			return endOfFields(found, end)
		}
	}
	return endOfFields(found, end)
}

func endOfFields(found, end int) int {
	if found < 2 {
		return 0
	}
	return end
}

// isField takes a question for the writer's, unless it is the subject, which names the repository in brackets.
func isField(text string) bool {
	asks := strings.ContainsAny(text, "?？$") && !strings.Contains(text, "[")
	return headerField().MatchString(text) && !asks
}

// attribution counts the lines of "On DATE, NAME <ADDRESS> wrote:" at line i. Its time or
// address tells it from "On page 3 you wrote:", which brings in a reader's own quote.
func (r *reading) attribution(i int, aboveFooter bool) int {
	const mostLines, mostBytes = 3, 400
	text := ""
	for n, line := range r.lines[i:min(len(r.lines), i+mostLines)] {
		line = bare(line)
		if line == "" || len(text)+len(line) > mostBytes || n > 0 && !continues(text, line) {
			return 0
		}
		text += " " + line
		stamped := mailAddress.MatchString(text) || dated(text)
		end := i + n + 1
		switch {
		case endsInColon(line) && stamped && r.quoteOrAddress(end, text):
			return n + 1
		case endsInColon(line) && r.notificationAt(end, aboveFooter), stamped && r.oldMessageAt(end):
			return n + 1
		case endsInColon(line):
			return 0
		}
	}
	return 0
}

// continues reports whether an attribution that was wrapped can go on with line.
func continues(text, line string) bool {
	startsAnew := year.MatchString(text) && year.MatchString(line)
	return (year.MatchString(text) || mailAddress.MatchString(text)) && !startsAnew && !strings.ContainsAny(text, "?？$")
}

// quoteOrAddress tells an attribution from a sentence with a date or an address in it.
func (r *reading) quoteOrAddress(end int, text string) bool {
	next := nextText(r.lines, end)
	if next < len(r.lines) && quoted(r.lines[next]) {
		return true
	}
	return mailAddress.MatchString(text) && dated(text)
}

// notificationAt reports whether a whole mail of GitHub's follows, and not just a quote of a comment.
func (r *reading) notificationAt(i int, aboveFooter bool) bool {
	return r.oldMessageAt(i) && (aboveFooter || !r.copies(r.lines[nextText(r.lines, i)]))
}

func (r *reading) oldMessageAt(i int) bool {
	i = nextText(r.lines, i)
	return i < len(r.lines) && r.repeats(r.lines[i])
}

// nextText returns the first line from i on that has text, or the number of lines.
func nextText(lines []string, i int) int {
	for i < len(lines) && bare(lines[i]) == "" {
		i++
	}
	return i
}

func addressed(lines []string) bool { return slices.ContainsFunc(lines, mailAddress.MatchString) }

func dated(text string) bool { return year.MatchString(text) && clockTime.MatchString(text) }

func endsInColon(line string) bool {
	line = strings.TrimSpace(line)
	return strings.HasSuffix(line, ":") || strings.HasSuffix(line, "：")
}
