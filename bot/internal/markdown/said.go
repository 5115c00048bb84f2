// Package markdown reads and checks the Markdown of comments: what a person really wrote and
// can be seen to have written, and whether the model's text is safe to post. It is pure:
// no file, no network, no clock.
package markdown

import (
	"regexp"
	"slices"
	"strings"
)

// Said returns what the writer of a comment may have said: the body without the mail that it
// quotes, and without what GitHub hides from people. Text in doubt stays, so that no question
// is lost. earlier are the comments before it in its thread.
func Said(body string, earlier ...string) string {
	return tidy(read(visibleLines(body), earlier).keep(doubtful))
}

// Unquoted returns what the writer surely said, which is all that may go into a note. Beside
// what Said leaves out, it lacks text in doubt, quotes of earlier comments, and a mail's signature.
func Unquoted(body string, earlier ...string) string {
	r := read(visibleLines(body), earlier)
	lines := withoutDelimited(r.keep(own))
	if r.isMail {
		lines = withoutCourtesies(lines)
	}
	return tidy(lines)
}

func visibleLines(body string) []string {
	// Quotes go first, while they still hold the markers that give cg's own comments away.
	lines := withoutPrivateQuotes(strings.Split(plainLines(body), "\n"))
	return strings.Split(visible(strings.Join(lines, "\n")), "\n")
}

var lineEnds = strings.NewReplacer("\r\n", "\n", "\r", "\n")

func plainLines(text string) string { return lineEnds.Replace(strings.ToValidUTF8(text, "\uFFFD")) }

// tidy joins lines without the blank ones at either end. The first keeps its indentation,
// which may make it code.
func tidy(lines []string) string {
	for len(lines) > 0 && blank(lines[0]) {
		lines = lines[1:]
	}
	return strings.TrimRight(strings.Join(lines, "\n"), " \t\n")
}

func blank(line string) bool { return strings.TrimSpace(line) == "" }

func quoted(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), ">") }

// A phone may add the capital and the full stop. Four spaces would make the line code.
var commandLine = regexp.MustCompile(`^ {0,3}(/(?i:summary|publish))[.!]?[\s\p{Zs}]*$`)

// Command returns "/summary" or "/publish" if that is the whole of the comment's first
// unquoted line, and otherwise "".
func Command(body string) string {
	if lower := strings.ToLower(body); !strings.Contains(lower, "/summary") && !strings.Contains(lower, "/publish") {
		return "" // the planner asks this of every comment, at every poll
	}
	lines := read(visibleLines(body), nil).keep(own)
	for i, line := range lines {
		wrapped := i > 0 && i+1 < len(lines) && quoted(lines[i-1]) && quoted(lines[i+1]) // by a mail program
		if blank(line) || quoted(line) || wrapped {
			continue
		}
		if m := commandLine.FindStringSubmatch(line); m != nil {
			return strings.ToLower(m[1])
		}
		break
	}
	return ""
}

// SaysMore reports whether a comment that gives a command has other text too.
func SaysMore(body string, earlier ...string) bool {
	r := read(visibleLines(body), earlier)
	lines := withoutDelimited(r.keep(doubtful))
	return slices.ContainsFunc(lines, func(line string) bool {
		chosenQuote := quoted(line) && !r.isMail
		return !chosenQuote && !commandLine.MatchString(line) && !isRule(line)
	})
}
