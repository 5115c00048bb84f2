package readers

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

func TestCommands(t *testing.T) {
	t.Parallel()
	f, s := project(t, settings)
	if got := f.CG("reader", "show", "--json").Stdout; got != "[]\n" {
		t.Errorf("with no summary: %q", got)
	}
	put(t, s, "ada", "First.", "Second\x1b[2J.")
	put(t, s, "bob", "Another.")

	if got := f.CG("reader", "show", "@Ada").Stdout; got != "# ada · updated 2026-10-20 from #12 #19\n\nSecond[2J.\n" {
		t.Errorf("show: %q", got)
	}
	cgtest.Contains(t, f.CG("reader", "show").Stdout, "Second", "Another.")
	var history []Summary
	cgtest.Must(t, json.Unmarshal([]byte(f.CG("reader", "history", "ada", "--json").Stdout), &history))
	if len(history) != 2 || history[1].Text != "First." {
		t.Errorf("history: %+v", history)
	}

	f.CG("reader", "forget", "ada")
	f.CG("reader", "forget", "ADA")
	if got := f.Read("cg.toml"); !strings.HasSuffix(got, "forget = [\"ada\"]\n") {
		t.Errorf("cg.toml:\n%s", got)
	}
	for _, command := range []string{"show", "history", "rebuild"} {
		cgtest.Contains(t, f.Exits(1, "reader", command, "ada").Stderr, "bot.forget")
	}
	for _, command := range []string{"show", "history"} {
		cgtest.Contains(t, f.Exits(1, "reader", command, "carol").Stderr, "cg reader rebuild carol")
	}
	for _, command := range []string{"show", "history", "rebuild", "forget"} {
		f.Exits(2, "reader", command, "../../cg")
	}
}
