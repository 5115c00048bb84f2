package output

import (
	"bytes"
	"slices"
	"strings"
)

const indexPattern = "/" + indexDir + "/**/*.[hH][tT][mM]*.json"

// Marks are the patterns that cg writes into the branch's .gitattributes. They are its
// title to the files: it replaces or deletes nothing that one of them does not cover there.
var Marks = func() (marks []string) {
	for _, name := range []string{ScriptFile, ListFile, PagesFile, MacrosFile, statementsFile, revsFile, NoJekyllFile} {
		marks = append(marks, MarkOf(name))
	}
	return append(marks, indexPattern)
}()

// IsRetired reports whether a file is one that an earlier release generated, and that is now deleted.
func IsRetired(name string) bool {
	return slices.Contains([]string{"comments-arrive.js", "comments-changes.js", "comments-drawn.js", "comments-quote.js"}, name)
}

// MarkOf returns the pattern that would cover a file.
func MarkOf(name string) string {
	if _, ok := IndexedPage(name); ok {
		return indexPattern
	}
	return "/" + name
}

// Marked returns the patterns that a .gitattributes marks as generated, or unmarks. It is
// read here and not by git check-attr, which would add the user's own attribute files.
func Marked(attributes []byte) map[string]bool {
	patterns := map[string]bool{}
	for line := range strings.Lines(string(attributes)) {
		fields := strings.Fields(line)
		for _, attribute := range fields[min(1, len(fields)):] {
			if strings.Contains(attribute, "linguist-generated") {
				on := attribute == "linguist-generated" || attribute == "linguist-generated=true"
				if !on && fields[0][0] != '/' {
					fields[0] = "/" + fields[0] // taking a mark away needs no anchor
				}
				patterns[fields[0]] = on
			}
		}
	}
	return patterns
}

// WithMarks adds the marks that a .gitattributes lacks, and keeps all its lines.
func WithMarks(attributes []byte, patterns []string) []byte {
	has := Marked(attributes)
	out := bytes.Clone(attributes)
	for _, pattern := range patterns {
		if has[pattern] {
			continue
		}
		if len(out) > 0 && out[len(out)-1] != '\n' {
			out = append(out, '\n')
		}
		out = append(out, pattern+" linguist-generated\n"...)
	}
	return out
}

// MarksIndexes reports whether a .gitattributes marks the pages' indexes as cg's.
func MarksIndexes(attributes []byte) bool { return Marked(attributes)[indexPattern] }
