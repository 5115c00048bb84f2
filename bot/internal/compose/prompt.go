package compose

import (
	"cmp"
	"crypto/sha256"
	"embed"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/cwlin4916/collaborative-generation/internal/model"
	"github.com/cwlin4916/collaborative-generation/internal/textfile"
)

//go:embed prompts/*.md
var prompts embed.FS

const (
	codeLength = 16  // of the digest in a tag
	frameBytes = 400 // for the lines before and after the parts
)

// render fences each part with tags that end in a digest of all the parts. No text can hold
// its own digest, so none can close its fence, and none has to be escaped: TeX stays as written.
func (m *material) render(t task, a attempt) string {
	parts := slices.Clone(m.parts)
	slices.SortStableFunc(parts, func(a, b part) int { return cmp.Compare(a.rank, b.rank) })
	code := fmt.Sprintf("%x", sha256.Sum256(fmt.Append(nil, parts)))[:codeLength]

	var out strings.Builder
	fmt.Fprintf(&out, "Task: %s\nThe code in cg's tags is %s.\n", t.name, code)
	for _, p := range parts {
		out.WriteString("\n")
		p.write(&out, code)
	}
	fmt.Fprintf(&out, "\nThat is all the material. Now fill in the field `%s`.", t.field)
	if a.mayWant {
		out.WriteString(" Or, if you cannot answer well without more of the pages, `need`.")
	} else if t.looksUp {
		out.WriteString(" Nothing more can be looked up: answer with what you have, and say what you could not find.")
	}
	if a.fault != nil {
		out.WriteString(" Your first attempt was refused for the reason given: write it again without that fault, and well within any limit.")
	}
	return out.String() + "\n"
}

func (p part) write(out *strings.Builder, code string) {
	fmt.Fprintf(out, "<%s-%s", p.name, code)
	for fact := range slices.Chunk(p.facts, 2) {
		if fact[1] != "" {
			fmt.Fprintf(out, " %s=%q", fact[0], fact[1])
		}
	}
	out.WriteString(">\n")
	if text := strings.TrimRight(p.text, "\n"); text != "" {
		out.WriteString(text + "\n")
	}
	for _, inner := range p.inner {
		inner.write(out, code)
	}
	fmt.Fprintf(out, "</%s-%s>\n", p.name, code)
}

// instructions returns the system prompt for a task.
func (c *Composer) instructions(t task) (string, error) {
	var sections []string
	for _, name := range []string{"common", t.name} {
		section, err := prompts.ReadFile("prompts/" + name + ".md")
		if err != nil {
			return "", err
		}
		sections = append(sections, string(section))
	}
	if file := c.cfg.Bot.Prompt; file != "" {
		guidance, err := os.ReadFile(file)
		if err == nil {
			guidance, err = textfile.Decode(file, guidance)
		}
		if err != nil {
			// No thread is at fault, and finding out again costs nothing.
			reason := fmt.Sprintf("cannot read the file that bot.prompt names (%v); mend it, or remove the setting", err)
			return "", &model.Pause{Reason: reason, Until: time.Now().Add(time.Second)}
		}
		sections = append(sections, "## The maintainer's guidance\n\nFollow it wherever the rules above leave room.\n\n"+string(guidance))
	}
	return strings.Join(sections, "\n"), nil
}
