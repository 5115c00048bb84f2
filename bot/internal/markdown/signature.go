package markdown

import (
	"regexp"
	"slices"
	"strings"
)

var (
	sentenceEnd = regexp.MustCompile(`([^.][^.]\.|[?!。？！$])["'”’)*_]*$`) // "Ph.D." does not end a sentence.
	mathematics = regexp.MustCompile("[$\\\\=<^`]|^([-*+]|\\d+\\.) ")
	contact     = regexp.MustCompile(`https?://|www\.|@|\+\d[\d ()-]{6,}`)
	personsName = onFirstUse(`^[/~–—-]*\s*(\p{Lu}[\pL\pM.'’-]*[\pL\pM],? ?|\p{Lu}\. ?){1,4}$|^\p{Han}{2,4}$`)
	salutation  = onFirstUse(`^\pL+( \p{Lu}[\pL.-]*){1,2}[,!]$`)
)

// withoutCourtesies returns a mail's text without the greeting above it and the signature
// below, in which people are named. It never takes the only sentence.
func withoutCourtesies(lines []string) []string {
	lines = lines[nextText(lines, 0):]
	if len(lines) > 2 && salutation().MatchString(strings.TrimSpace(lines[0])) && blank(lines[1]) {
		if rest := lines[nextText(lines, 1):]; len(rest) > 0 && !signatureAt(rest) {
			lines = rest
		}
	}
	for i := 1; i < len(lines); i++ {
		if endsThought(lines[:i]) && signatureAt(lines[i:]) {
			return lines[:i]
		}
	}
	return lines
}

// withoutDelimited cuts at the line "-- ", which starts a signature wherever it stands.
func withoutDelimited(lines []string) []string {
	if i := slices.Index(lines, "-- "); i > 0 {
		return lines[:i]
	}
	return lines
}

func endsThought(lines []string) bool {
	last := strings.TrimSpace(lines[len(lines)-1])
	if last == "" {
		return !endsInColon(tidy(lines))
	}
	return strings.HasSuffix(last, ".") || sentenceEnd.MatchString(last)
}

// signatureAt reports whether lines begin with a signature: a delimiter, a farewell above a
// name, or nothing but short lines that are no sentences.
func signatureAt(lines []string) bool {
	const mostLines = 30
	first := strings.TrimSpace(lines[0])
	if first == "" || len(lines) > mostLines {
		return false
	}
	next := nextText(lines, 1)
	named := next < len(lines) && personsName().MatchString(strings.TrimSpace(lines[next]))
	if first == "--" || named && isCaption(strings.TrimSuffix(first, "!")) {
		return true
	}
	refers := strings.ContainsAny(first, "0123456789") && !contact.MatchString(first) // "See Lemma 2" is no signature.
	return !refers && !slices.ContainsFunc(lines, func(line string) bool { return !isCaption(line) })
}

// isCaption reports whether a line could stand in a signature.
func isCaption(line string) bool {
	const mostWords = 8
	line = strings.TrimSpace(line)
	plain := mangled.ReplaceAllString(strings.ReplaceAll(line, "<http", "http"), " ")
	if mathematics.MatchString(plain) || len(strings.Fields(plain)) > mostWords {
		return false
	}
	return !sentenceEnd.MatchString(line) || contact.MatchString(line)
}
