package threads

import (
	"regexp"
	"slices"
	"strings"
)

// A Footer is what the comment link wrote at the foot of an issue. Readers can change it,
// so Key and Page are only claims, to be looked up among the site's own.
type Footer struct {
	Key  string
	Page string // an address or a path, or ""
	Rev  string // a date, or ""
	Hash string // the hash of the block that the reader saw, or ""
}

var (
	footerLine = regexp.MustCompile(`^\[([^\s\]]+/[^\s\]]+)\]\(`)
	footerRule = regexp.MustCompile(`^(---+|___+|\*\*\*+)$`)
	footerRev  = regexp.MustCompile(`(?i)\brev\W{1,4}(\d{4}-\d\d-\d\d)\b`)
	footerHash = regexp.MustCompile(`\bh\d:[0-9a-f]{8,64}\b`)
	footerPage = regexp.MustCompile("https?://[^\\s)>`]+|[^\\s(<`*]+\\.html?\\b")
	// Tools before cg wrote the key after a rule, or as "block: KEY".
	earlierFooter = regexp.MustCompile("(?im)(?:^---+\\s+(?:<\\w+>)?|^\\W*(?:block|key))\\W{0,6}([\\pL\\pN_.-]+/[^\\s`*\\]<]+)")
)

// readFooter returns the footer of an issue's text, and the text without it. The footer
// need not come last, since the form puts the reader's cursor after it.
func readFooter(body string) (Footer, string) {
	lines := strings.Split(body, "\n")
	for i, line := range slices.Backward(lines) {
		m := footerLine.FindStringSubmatch(strings.TrimSpace(line))
		if m == nil {
			continue
		}
		ruled := i > 0 && footerRule.MatchString(strings.TrimSpace(lines[i-1]))
		footer, end := readFields(line)
		if !ruled && end == 0 {
			// This is a link of the reader's own.
			continue
		}
		footer.Key = m[1]
		if end == 0 {
			return footer, body
		}
		before := lines[:i]
		if ruled {
			before = lines[:i-1]
		}
		after := strings.Join(append([]string{line[end:]}, lines[i+1:]...), "\n")
		return footer, strings.TrimSpace(strings.TrimSpace(strings.Join(before, "\n")) + "\n\n" + strings.TrimSpace(after))
	}
	footer, _ := readFields(body)
	footer.Hash = ""
	if m := earlierFooter.FindStringSubmatch(body); m != nil {
		footer.Key = strings.TrimRight(m[1], ",;")
	}
	return footer, body
}

// readFields reads all of a footer but its key, and returns where the rev or the hash ends.
func readFields(text string) (f Footer, end int) {
	f.Page = footerPage.FindString(text)
	if m := footerRev.FindStringSubmatchIndex(text); m != nil {
		f.Rev, end = text[m[2]:m[3]], m[1]
	}
	if m := footerHash.FindStringIndex(text); m != nil {
		f.Hash = text[m[0]:m[1]]
		end = max(end, m[1])
	}
	return f, end
}

// titleKey returns the first word of a title, without its brackets.
func titleKey(title string) string {
	title = strings.TrimLeft(title, " \t\u00a0[`")
	if end := strings.IndexFunc(title, endsKey); end >= 0 {
		return title[:end]
	}
	return title
}

// endsKey reports whether no key holds r.
func endsKey(r rune) bool {
	return r <= ' ' || r == '\u00a0' || strings.ContainsRune("[]\"\\<>|`", r)
}
