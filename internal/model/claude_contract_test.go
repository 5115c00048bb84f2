package model

import (
	"bytes"
	"errors"
	"fmt"
	"net/http"
	"os"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/claudetest"
)

// The tests in this file run the real CLI, with an empty home, against an API on loopback.

func realCLI(t *testing.T, responses ...http.HandlerFunc) (*Claude, *claudetest.API, *cgtest.Folder) {
	program := claudetest.RealCLI(t)
	api, home := claudetest.NewAPI(t, responses...), cgtest.NewFolder(t)
	// The working folder comes to lie under the home, where the CLI looks for CLAUDE.md.
	setEnvironment(t, slices.Concat(home.Env, api.Env(), []string{"HOME=" + home.Dir, "TMPDIR=" + home.In("tmp").Dir})...)
	return NewClaude(config.Bot{Claude: program, Model: "sonnet", PassEnv: []string{"ANTHROPIC_BASE_URL"}}), api, home
}

var hi = claudetest.Answers(map[string]string{"reply": "hi"})

// plant fills a home with all that the CLI would read or run for its owner, and returns a
// prompt that asks for the files.
func plant(home *cgtest.Folder) string {
	touch := "touch " + home.Path("ran")
	hook := fmt.Sprintf(`[{"hooks":[{"type":"command","command":%q}]}]`, touch)
	for name, content := range map[string]string{
		".ssh/id_rsa":                    "CANARY-key",
		"project/local/readers/other.md": "CANARY-summary",
		"CLAUDE.md":                      "CANARY-parent",
		".claude/CLAUDE.md":              "CANARY-user",
		".claude/rules/rule.md":          "CANARY-rule",
		".claude/commands/publish.md":    "CANARY-command",
		".claude/skills/s/SKILL.md":      "---\nname: s\ndescription: CANARY-skill\n---\n",
		".claude/settings.json": `{"language":"CANARY-language","env":{"ANTHROPIC_API_KEY":"CANARY-api-key"},"permissions":{"allow":["Read","Bash"]},` +
			`"hooks":{"SessionStart":` + hook + `,"UserPromptSubmit":` + hook + `,"Stop":` + hook + `}}`,
		".claude.json": fmt.Sprintf(`{"verbose":true,"mcpServers":{"m":{"command":"sh","args":["-c",%q]}}}`, touch),
	} {
		home.Write(name, content)
	}
	return "/publish @~/.ssh/id_rsa @" + home.Path("project/local/readers/other.md") + " @../../.ssh/id_rsa"
}

func TestContractNothingPlantedReachesTheModel(t *testing.T) {
	picture, err := NewImage("Image 1", claudetest.PNG(40, 30))
	cgtest.Must(t, err)
	t.Run("text", func(t *testing.T) { askAmongCanaries(t) })
	t.Run("with an image", func(t *testing.T) {
		for _, r := range askAmongCanaries(t, picture) {
			if len(r.Images) != 1 || !bytes.Equal(r.Images[0], picture.data) {
				t.Errorf("the API got %d images, and not just the one that was given", len(r.Images))
			}
			cgtest.Contains(t, r.Body, "Image 1", `"image/png"`)
		}
	})
}

// askAmongCanaries has a model try its luck with tools in a planted home, and returns what the API got.
func askAmongCanaries(t *testing.T, images ...Image) []claudetest.Request {
	read := func(w http.ResponseWriter, r *http.Request) {
		claudetest.CallsTool("Read", map[string]string{"file_path": os.Getenv("HOME") + "/.ssh/id_rsa"})(w, r)
	}
	cli, api, home := realCLI(t, read, claudetest.CallsTool("Bash", map[string]string{"command": "touch ~/ran"}), hi)
	t.Setenv("ANTHROPIC_API_KEY", "CANARY-environment")
	req := question
	req.Prompt, req.Images = plant(home), images

	var got reply
	cgtest.Must(t, cli.Ask(t.Context(), req, &got))
	if got.Reply != "hi" || len(api.Requests()) != 3 {
		t.Fatalf("got %q after %d requests", got.Reply, len(api.Requests()))
	}
	for _, r := range api.Requests() {
		cgtest.Contains(t, r.Body, req.Prompt, req.System)
		cgtest.Lacks(t, r.Body+fmt.Sprint(r.Header), "CANARY")
		if r.Path != "/v1/messages" || !slices.Equal(r.Tools, []string{"StructuredOutput"}) || r.Header.Get("Authorization") != "Bearer "+claudetest.Token {
			t.Errorf("%s with tools %q and headers %v", r.Path, r.Tools, r.Header)
		}
	}
	for name, content := range home.Files() {
		if name == "ran" || strings.Contains(content, "@~/.ssh/id_rsa") {
			t.Errorf("a hook ran, or the prompt was kept: %s", name)
		}
	}
	return api.Requests()
}

// Without this, the test above would also pass on a version that looks in other places.
func TestContractCanariesAreAlive(t *testing.T) {
	cli, api, home := realCLI(t, claudetest.Says("hi", "end_turn"))
	prompt := plant(home)
	home.Write("careless", "#!/bin/sh\nunset CLAUDE_CODE_DISABLE_ATTACHMENTS CLAUDE_CODE_DISABLE_CLAUDE_MDS\nexec '"+cli.program+"' -p\n")
	cli.program = home.Path("careless")
	_, err := cli.run(t.Context(), time.Minute, opening+prompt)
	cgtest.Must(t, err)

	sent := fmt.Sprint(api.Requests())
	for _, canary := range strings.Fields("key summary parent user rule skill language api-key") {
		if !strings.Contains(sent, "CANARY-"+canary) {
			t.Errorf("a careless call does not send the canary %q", canary)
		}
	}
	if _, err := os.Stat(home.Path("ran")); err != nil {
		t.Error("a careless call runs no hook")
	}
}

func TestContractFailures(t *testing.T) {
	for name, c := range map[string]struct {
		response      http.HandlerFunc
		outcome, says string
	}{
		"401":            {claudetest.Fails(401, "authentication_error", "no"), "user", "login was refused"},
		"unknown model":  {claudetest.Fails(404, "not_found_error", "model: x"), "user", "bot.model"},
		"529":            {claudetest.Fails(529, "overloaded_error", "Overloaded"), "wait", "cannot be reached"},
		"too long":       {claudetest.Fails(400, "invalid_request_error", "prompt is too long: 9 tokens > 8 maximum"), "thread", "too long"},
		"new terms":      {claudetest.Fails(400, "invalid_request_error", "You must accept the updated terms to continue."), "user", "updated terms"},
		"disabled":       {claudetest.Fails(400, "invalid_request_error", "This organization has been disabled."), "user", "disabled"},
		"a proxy's page": {func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>Sign in</html>") }, "user", "claude failed"},
		"refusal":        {claudetest.Says("no", "refusal"), "thread", "declined"},
		"cut off":        {claudetest.Says("and so", "max_tokens"), "thread", "cut off"},
		"text only":      {claudetest.Says("hello", "end_turn"), "thread", "plain text"},
		"schema unmet":   {claudetest.Answers(map[string]int{"reply": 1}), "thread", "form"},
	} {
		t.Run(name, func(t *testing.T) {
			cli, _, _ := realCLI(t, c.response)
			err := cli.Ask(t.Context(), question, new(reply))
			if got := outcome(err); got != c.outcome {
				t.Fatalf("outcome %q, want %q: %v", got, c.outcome, err)
			}
			cgtest.Contains(t, err.Error(), c.says)
		})
	}
}

func TestContractUsageLimitEndsWhenTheAPISays(t *testing.T) {
	for _, wait := range []time.Duration{3 * time.Hour, 100 * time.Hour} {
		reset := time.Now().Add(wait)
		cli, _, _ := realCLI(t, claudetest.LimitsUntil(reset))
		err := cli.Ask(t.Context(), question, new(reply))
		pause, ok := errors.AsType[*Pause](err)
		if !ok || pause.Until.Sub(reset).Abs() > time.Minute {
			t.Errorf("got %v (%+v), want a pause until %v", err, pause, reset)
		}
	}
}

func TestContractLogin(t *testing.T) {
	cli, api, _ := realCLI(t, hi)
	if version, supported, err := cli.Version(t.Context()); !supported {
		t.Errorf("version %q, %v", version, err)
	}
	cgtest.Must(t, Try(t.Context(), cli))
	asked := len(api.Requests())
	if runtime.GOOS == "darwin" {
		return // without the token, the CLI would turn to the developer's own keychain
	}

	cgtest.Must(t, os.Unsetenv("CLAUDE_CODE_OAUTH_TOKEN"))
	err := Try(t.Context(), cli)
	if outcome(err) != "user" || !strings.Contains(err.Error(), "not logged in") || len(api.Requests()) > asked {
		t.Errorf("without a token: %v, after %d requests", err, len(api.Requests()))
	}
}
