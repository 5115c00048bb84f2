package threads

import (
	"strconv"
	"strings"
)

// banner is the first line of whatever a model wrote.
const banner = "AI · unverified"

// A Marker is the hidden line by which cg knows its own comments, and what each was for.
// It is a stored format: markers on GitHub outlive every version of cg.
type Marker struct {
	Type    Type
	To      int64  // the comment that it deals with, if any
	Event   Event  // what a notice tells
	Note    string // the ID of the note that it announces
	Flagged bool   // the thread now waits for the maintainer
	Closed  int64  // cg closed the thread, which settled the comments up to this one
	Heard   Heard  // the comments that waited for this answer, with their words
}

// Type is the type of a comment of cg's.
type Type string

// The types. Only a reply is part of the conversation.
const (
	Reply   Type = "reply"
	Summary Type = "summary"
	Notice  Type = "notice"
)

// Event is what a notice tells.
type Event string

// The events.
const (
	Quiet     Event = "quiet"     // the thread was closed for silence
	Referred  Event = "referred"  // the turn is left to the maintainer, with no reply
	Refused   Event = "refused"   // the command will not be carried out
	Held      Event = "held"      // the note of a /publish waits for the maintainer
	Published Event = "published" // the note of a /publish is on the page
	Answered  Event = "answered"  // the author's answer is on the page
	Erratum   Event = "erratum"   // the author's erratum is on the page, and the thread waits for the fix
	Fixed     Event = "fixed"     // the error of an erratum has been corrected
)

// Answers reports whether the comment deals with what was said, and not with a command.
func (m Marker) Answers() bool { return m.Type == Reply || m.Event == Referred || m.AnswersByNote() }

// AnswersByNote reports whether the comment announces a note of the maintainer's.
func (m Marker) AnswersByNote() bool { return m.Event == Answered || m.Event == Erratum }

// firstFormat reports whether a reply covers the comments up to To without naming their words.
func (m Marker) firstFormat() bool { return m.Heard == "" && !m.AnswersByNote() }

const (
	markerStart = "<!-- cg:"
	markerEnd   = " -->"
)

// Body returns the comment that says text under the marker. The marker goes first: no
// unclosed code fence can then show it, and no mail program's quoting leaves it there.
func (m Marker) Body(text string) string {
	var b strings.Builder
	if m.Type != Notice {
		b.WriteString(banner + "\n\n")
	}
	b.WriteString(markerStart + string(m.Type))
	field := func(name, value string) {
		if value != "" {
			b.WriteString(" " + name + "=" + value)
		}
	}
	field("to", formatID(m.To))
	field("event", string(m.Event))
	field("note", m.Note)
	field("closed", formatID(m.Closed))
	field("heard", string(m.Heard))
	if m.Flagged {
		b.WriteString(" needs-maintainer")
	}
	return b.String() + markerEnd + "\n\n" + strings.TrimSpace(text)
}

// readMarker returns the marker at the head of body, if any, and the text after it.
// It passes over fields that it does not know, which a later cg may have written.
func readMarker(body string) (Marker, string) {
	head := strings.TrimLeft(strings.TrimPrefix(strings.TrimLeft(body, "\n"), banner), "\n")
	line, text, _ := strings.Cut(head, "\n")
	line, starts := strings.CutPrefix(line, markerStart)
	if !starts {
		return Marker{}, body
	}
	line, ends := strings.CutSuffix(strings.TrimRight(line, " "), markerEnd)
	words := strings.Split(line, " ")
	m := Marker{Type: Type(words[0])}
	if !ends || m.Type == "" {
		return Marker{}, body
	}
	for _, word := range words[1:] {
		switch name, value, _ := strings.Cut(word, "="); name {
		case "to":
			m.To = parseID(value)
		case "event":
			m.Event = Event(value)
		case "note":
			m.Note = value
		case "closed":
			m.Closed = parseID(value)
		case "heard":
			m.Heard = Heard(value)
		case "needs-maintainer":
			m.Flagged = true
		}
	}
	return m, strings.TrimSpace(text)
}

func formatID(id int64) string {
	switch id {
	case 0:
		return ""
	case Opening:
		return "opening"
	}
	return strconv.FormatInt(id, 10)
}

func parseID(text string) int64 {
	if text == "opening" {
		return Opening
	}
	id, _ := strconv.ParseUint(text, 10, 63)
	return int64(id)
}
