package markdown

import (
	"html"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

var credential = regexp.MustCompile(`gh[pousr]_[A-Za-z0-9]{16,}|github_pat_\w{20,}|sk-ant-[\w-]{8,}|\bsk-(?:proj-)?[A-Za-z0-9]{32,}|` +
	`\b(?:AKIA|ASIA)[0-9A-Z]{16}\b|\bxox[a-z]-[\w-]{10,}|\bnpm_[A-Za-z0-9]{36}|\bAIza[\w-]{35}|\beyJ[\w-]{10,}\.eyJ[\w-]{10,}\.[\w-]+|` +
	`-----BEGIN [A-Z ]*PRIVATE KEY[A-Z ]*-----(?s:.*?-----END [A-Z ]*-----)?|https?://[^/\s:@]+:[^/\s@]+@`)

// Redact returns text without what looks like a credential.
func Redact(text string) string { return credential.ReplaceAllString(text, "[credential]") }

var markup = strings.NewReplacer(`\`, "", "`", "", "*", "", "{", "", "}", "", "$", "", "%40", "@")

// unescaped undoes the spellings that would hide a secret from a search, but not from a reader.
func unescaped(text string) string {
	return markup.Replace(withoutInvisible(norm.NFKC.String(html.UnescapeString(text))))
}

// Holds reports whether text gives away a secret, in any letter case or markup.
func Holds(text, secret string) bool {
	return strings.Contains(strings.ToLower(unescaped(text)), strings.ToLower(unescaped(secret)))
}

var (
	spelledOut = regexp.MustCompile(`\s*[\[(](at|dot)[\])]\s*| (at|dot|@) `)
	email      = regexp.MustCompile(`[a-z0-9][\w.+-]*@[a-z0-9-]+(?:\.[a-z0-9-]+)*\.[a-z]{2,}`)
)

// Addresses returns the e-mail addresses in text, in lower case, also those that are
// written as "name at example dot org".
func Addresses(text string) []string {
	text = strings.ToLower(unescaped(text))
	spelled := spelledOut.ReplaceAllStringFunc(text, func(word string) string {
		if strings.Contains(word, "dot") {
			return "."
		}
		return "@"
	})
	// Both are searched, since "write to me at a@b.org" has an "at" that spells nothing.
	return slices.Compact(append(email.FindAllString(text, -1), email.FindAllString(spelled, -1)...))
}
