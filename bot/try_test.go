package bot_test

import (
	"encoding/json"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/bot"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/claudetest"
)

func TestTryAnswersWithNoGitHub(t *testing.T) {
	t.Parallel()
	f, model := cgtest.NewFolder(t), claudetest.New(t)
	f.Write("site/a.html", cgtest.Page(`<div class="definition" id="def-thick">A set is thick if it spans.</div>`))
	f.Write("local/readers/ada.md", "A topologist.")
	f.Write("cg.toml", fmt.Sprintf(`site = { root = "site", url = "https://example.org/" }
workspace = [{ name = "w", dir = "." }]
comments = { repo = "example/comments", api_url = "http://127.0.0.1:1/" }
bot = { claude = %q }
`, model.Path))

	shown := f.CG("bot", "try", "W/Def-Thick", "/cost of @~/x?", "--show-prompt", "--reader", "ada").Stdout
	cgtest.Contains(t, shown, "A set is thick if it spans.", "/cost of @~/x?", "A topologist.")
	f.Exits(2, "bot", "try", "w/def-thick", " ")
	cgtest.Contains(t, f.Exits(1, "bot", "try", "w/def-thin", "Why?").Stderr, "cg site blocks")
	cgtest.Contains(t, f.Exits(1, "bot", "try", "w/def-thick", "Why?", "--reader", "bob").Stderr, "no summary of bob")
	if len(model.Starts()) > 0 {
		t.Fatal("the model was started")
	}

	model.Queue(claudetest.Reply("Ask @example.", "needs-maintainer"), claudetest.NoReply, claudetest.UsageLimit, claudetest.NotLoggedIn)
	cgtest.Contains(t, f.CG("bot", "try", "w/def-thick", "/cost of @~/x?", "--reader", "ada").Stdout, "Ask `@example`.", "needs-maintainer")
	_, prompt, _ := strings.Cut(model.Calls()[0].Prompt, "\n\n") // the first line is for the program, not the model
	cgtest.Contains(t, shown, model.Calls()[0].System, prompt)
	cgtest.Contains(t, f.CG("bot", "try", "w/def-thick", "Thanks").Stdout, "no reply is needed")
	cgtest.Lacks(t, model.Calls()[1].Prompt, "A topologist.")
	cgtest.Contains(t, f.Exits(75, "bot", "try", "w/def-thick", "Why?").Stderr, "usage limit")
	cgtest.Contains(t, f.Exits(1, "bot", "try", "w/def-thick", "Why?").Stderr, "claude auth login")

	var trial bot.Trial
	cgtest.Must(t, json.Unmarshal([]byte(f.CG("bot", "try", "w/def-thick", "Why?", "--json").Stdout), &trial))
	if !reflect.DeepEqual(trial, bot.Trial{Key: "w/def-thick", Reply: claudetest.UsualReply}) {
		t.Errorf("got %+v", trial)
	}
}
