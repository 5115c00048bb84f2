package site

import (
	"bytes"
	"strings"
)

const indexPattern = "/" + indexDir + "/**/*.[hH][tT][mM]*.json"

// marks are the patterns that cg writes into the branch's .gitattributes. They are its
// title to the files: it replaces or deletes nothing that one of them does not cover there.
var marks = []string{"/" + scriptFile, "/" + listFile, "/" + pagesFile, "/" + revsFile, "/" + noJekyllFile, indexPattern}

func markOf(name string) string {
	if isIndexFile(name) {
		return indexPattern
	}
	return "/" + name
}

// marked returns the patterns that a .gitattributes marks as generated, or unmarks. It is
// read here and not by git check-attr, which would add the user's own attribute files.
func marked(attributes []byte) map[string]bool {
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

// withMarks adds the marks that a .gitattributes lacks, and keeps all its lines.
func withMarks(attributes []byte, patterns []string) []byte {
	has, out := marked(attributes), bytes.Clone(attributes)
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
