package impact

import (
	"bytes"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"time"
	"unicode"

	"github.com/gofrs/flock"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
)

const (
	checklistFile    = "REVIEW_ME.md"
	checklistOpening = "# To review\n\nAfter each commit to the site, cg adds below what it touched. Tick, write and delete as you like.\n"
)

// addToChecklist only ever appends, so nothing that the author did to the file can be undone.
func addToChecklist(ctx context.Context, cfg *config.Config, c commitHeader, impact *Impact) (findings int, err error) {
	body, findings := checklistBody(c, impact)
	if body == "" {
		return 0, nil
	}
	// An amended commit has another hash, and is no news unless its findings differ.
	sum := sha256.Sum256([]byte(c.parent + body))
	marker := fmt.Sprintf("<!-- cg %x -->", sum[:8])

	if err := cfg.MakeLocal(); err != nil {
		return 0, err
	}
	// The lock is on the folder, since an editor replaces the file when it saves.
	lock := flock.New(cfg.Local(), flock.SetFlag(os.O_RDONLY))
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return 0, err
	}
	defer func() { _ = lock.Unlock() }()
	f, err := os.OpenFile(cfg.Local(checklistFile), os.O_RDWR|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, f.Close()) }()
	before, err := io.ReadAll(f)
	if err != nil || bytes.Contains(before, []byte(marker)) {
		return 0, err
	}
	lead := ""
	if len(before) == 0 {
		lead = checklistOpening
	} else if !bytes.HasSuffix(before, []byte("\n")) {
		lead = "\n"
	}
	_, err = fmt.Fprintf(f, "%s\n## %s %.7s %s\n%s\n%s", lead, c.date, c.hash, codeSpan(c.subject), marker, body)
	return findings, err
}

// checklistBody gives a box to what needs the author, and to nothing else. findings counts those things.
func checklistBody(c commitHeader, impact *Impact) (body string, findings int) {
	var out strings.Builder
	for _, list := range impact.Brief() {
		if list.Heading == checksHeading { // They would come back with every commit, and each edit names its own.
			continue
		}
		bullet := "- "
		if list.ToDo {
			bullet = "- [ ] "
			findings += list.Total
		}
		fmt.Fprintf(&out, "\n### %s\n\n", list.Heading)
		for _, f := range list.Items {
			out.WriteString(bullet + f.markdown())
		}
		if more := list.Total - len(list.Items); more > 0 {
			fmt.Fprintf(&out, "%sand %d more\n", bullet, more)
		}
		if list.Advice != "" {
			fmt.Fprintf(&out, "\n%s\n", list.Advice)
		}
	}
	if counts := impact.Counts(); counts != "" && out.Len() > 0 {
		fmt.Fprintf(&out, "\nBlocks: %s. `cg site impact %.7s --all` lists them.\n", counts, c.parent)
	}
	// Warnings, such as that of a faulty page, would come back with every commit.
	for _, d := range impact.Diagnostics.Only(diag.Error) {
		findings++
		fmt.Fprintf(&out, "\n- [ ] This commit could not be compared: %s\n", codeSpan(d.Error()))
	}
	return out.String(), findings
}

func (f Finding) markdown() string {
	line := codeSpan(f.Name)
	if f.Key != "" {
		line += " " + codeSpan(f.Key)
	}
	if f.Page != "" {
		line += " at " + codeSpan(diag.Diagnostic{File: f.Page, Line: f.Line}.Place())
	}
	for _, detail := range f.Details {
		line += "\n  - " + codeSpan(detail)
	}
	return line + "\n"
}

// codeSpan keeps TeX, and a reader's title, from being read as Markdown or HTML.
func codeSpan(text string) string {
	text = strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return -1
		}
		return r
	}, singleLine(text))
	fence := "`"
	for strings.Contains(text, fence) {
		fence += "`"
	}
	if fence != "`" || text == "" {
		text = " " + text + " "
	}
	return fence + text + fence
}
