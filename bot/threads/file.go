package threads

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/cwlin4916/collaborative-generation/internal/atomicfile"
)

func fileName(number int) string { return strconv.Itoa(number) + ".md" }

// writeFiles brings local/threads/ up to date, and restores any file that was deleted.
func (m *Mirror) writeFiles() error {
	entries, err := os.ReadDir(m.cfg.Local("threads"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	present := make(map[string]bool, len(entries))
	for _, e := range entries {
		present[e.Name()] = true
	}
	for number, t := range m.threads {
		if name := fileName(number); m.changed[number] || !present[name] {
			if _, err := atomicfile.Write(m.cfg.Local("threads", name), m.render(t), 0o600); err != nil {
				return err
			}
		}
	}
	for number := range m.changed {
		if name := fileName(number); m.threads[number] == nil && present[name] {
			if err := os.Remove(m.cfg.Local("threads", name)); err != nil {
				return err
			}
		}
	}
	return nil
}

// render depends on GitHub's state and the pages alone, never on when or how often they
// were read. Nothing reads the file back, so a comment that imitates a header misleads no code.
func (m *Mirror) render(t *Thread) []byte {
	var b strings.Builder
	state := "open"
	if t.Closed {
		state = "closed"
	}
	if t.Locked {
		state += ", locked"
	}
	b.WriteString("---\n")
	for _, field := range [][2]string{
		{"issue", m.cfg.Comments.IssueURL(t.Number)}, {"author", t.Author().Login}, {"state", state},
		{"block", t.Block.Key}, {"page", t.Block.Page}, {"anchor", t.Block.Anchor}, {"rev", t.Footer.Rev},
		{"labels", strings.Join(t.Labels, ", ")},
	} {
		fmt.Fprintf(&b, "%s: %s\n", field[0], cmp.Or(oneLine(field[1]), "none"))
	}
	fmt.Fprintf(&b, "---\n\n# #%d %s\n", t.Number, oneLine(t.Title))
	for _, c := range t.Comments {
		fmt.Fprintf(&b, "\n## %s%s · %s", oneLine(c.Author.Login), role(c), c.Created.Format(time.RFC3339))
		if c.Edited() {
			b.WriteString(" · edited")
		}
		fmt.Fprintf(&b, "\n\n%s\n", cmp.Or(strings.Trim(c.Body, "\n"), "(no text)"))
	}
	// Control characters would steer the terminal of whoever prints the file.
	return []byte(strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return unicode.ReplacementChar
		}
		return r
	}, b.String()))
}

func role(c Comment) string {
	switch {
	case c.Marker.Type != "":
		return " (cg " + string(c.Marker.Type) + ")"
	case c.Author.Maintainer:
		return " (maintainer)"
	case c.Author.CoAuthor:
		return " (author)"
	}
	return ""
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
