// Package markdown reads and checks the Markdown of comments: what a person really wrote and
// can be seen to have written, and whether the model's text is safe to post. It is pure:
// no file, no network, no clock.
package markdown

import (
	"regexp"
	"strings"
)

// Said returns what the writer of a comment may have said: the body without the mail that it
// quotes, and without what GitHub hides from people. Text in doubt stays, so that no question
// is lost. A History does better for a comment that may quote others.
func Said(body string) string { return NewHistory(nil).Said(0, body) }

// Unquoted returns what the writer surely said, which is all that may go into a note. Beside
// what Said leaves out, it lacks text in doubt, quotes of earlier comments, and a mail's signature.
func Unquoted(body string) string { return NewHistory(nil).Unquoted(0, body) }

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
		return "" // This path is quick, since every poll asks it of every comment.
	}
	lines := read(visibleLines(body), earlier{}).upTo(own)
	for i, line := range lines {
		wrapped := i > 0 && i+1 < len(lines) && quoted(lines[i-1]) && quoted(lines[i+1]) // A mail program broke this line off a quote.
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
