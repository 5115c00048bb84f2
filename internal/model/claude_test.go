package model

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/claudetest"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
)

var question = Request{
	System: "Be brief.", Prompt: "Why?",
	Schema: `{"type":"object","additionalProperties":false,"required":["reply"],"properties":{"reply":{"type":"string"}}}`,
}

type reply struct{ Reply string }

func standIn(t *testing.T, passEnv ...string) (*claudetest.StandIn, *Claude) {
	s := claudetest.New(t)
	return s, NewClaude(config.Bot{Claude: s.Path, Model: "sonnet", PassEnv: passEnv})
}

// setEnvironment replaces the whole environment, so that nothing of the caller's is passed on.
func setEnvironment(t *testing.T, env ...string) {
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		t.Setenv(name, "")
		cgtest.Must(t, os.Unsetenv(name))
	}
	for _, entry := range env {
		name, value, _ := strings.Cut(entry, "=")
		t.Setenv(name, value)
	}
}

func TestCallIsIsolated(t *testing.T) {
	s, cli := standIn(t, "ANTHROPIC_BASE_URL", "GH_TOKEN", "CLAUDE_CODE_DISABLE_ATTACHMENTS", "UNSET")
	tmp := t.TempDir()
	setEnvironment(t, "HOME=/home/a", "PATH=/nowhere", "TMPDIR="+tmp, "USER=a", "HTTPS_PROXY=http://127.0.0.1:1", "CLAUDE_CODE_OAUTH_TOKEN=t",
		"ANTHROPIC_BASE_URL=http://127.0.0.1:2", "ANTHROPIC_API_KEY=k", "GH_TOKEN=g", "AWS_SECRET_ACCESS_KEY=s", "CLAUDE_CODE_DISABLE_ATTACHMENTS=0")
	req := question
	req.Prompt = "/cost"
	var got reply
	cgtest.Must(t, cli.Ask(t.Context(), req, &got))
	if got.Reply != claudetest.UsualReply || len(s.Starts()) != 1 {
		t.Fatalf("got %q from %d processes", got.Reply, len(s.Starts()))
	}

	call := s.Calls()[0]
	want := claudetest.Call{
		Args: []string{
			"-p", "--output-format", "json", "--json-schema", req.Schema, "--tools", "", "--restricted", "--safe-mode",
			"--setting-sources", "", "--strict-mcp-config", "--disable-slash-commands", "--permission-mode", "dontAsk",
			"--no-session-persistence", "--settings", `{"verbose":false,"permissions":{"deny":["Read(//**)"]}}`,
			"--max-turns", "6", "--model", "sonnet", "--system-prompt-file", call.Flag("--system-prompt-file"),
		},
		Env: map[string]string{
			"HOME": "/home/a", "PATH": "/nowhere", "TMPDIR": tmp, "USER": "a", "HTTPS_PROXY": "http://127.0.0.1:1",
			"CLAUDE_CODE_OAUTH_TOKEN": "t", "ANTHROPIC_BASE_URL": "http://127.0.0.1:2",
			"CLAUDE_CODE_DISABLE_ATTACHMENTS": "1", "CLAUDE_CODE_DISABLE_CLAUDE_MDS": "1", "CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1",
			"CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1", "CLAUDE_CODE_MAX_RETRIES": "2", "API_TIMEOUT_MS": "300000",
		},
		Dir: call.Dir, System: "Be brief.", Prompt: opening + "/cost",
	}
	if diff := cmp.Diff(want, call); diff != "" {
		t.Error(diff)
	}
	if left, _ := os.ReadDir(tmp); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

// outcome says whom a failure concerns.
func outcome(err error) string {
	switch pause, paused := errors.AsType[*Pause](err); {
	case err == nil:
		return "answer"
	case !paused:
		return "thread"
	case !pause.Until.After(time.Now()):
		return "a pause that is already over"
	case diag.IsTryLater(err):
		return "wait"
	}
	return "user"
}

func TestEnvelopes(t *testing.T) {
	fail := claudetest.Failure
	for name, c := range map[string]struct {
		answer        claudetest.Answer
		outcome, says string
	}{
		"verbose":        {claudetest.Answer{Stdout: `[{"type":"system"},{"type":"user","result":{}},` + claudetest.Usual.Stdout + `]`}, "answer", ""},
		"not logged in":  {claudetest.NotLoggedIn, "user", "--bare"},
		"the same, old":  {fail(`"result":"Not logged in · Please run /login"`), "user", "claude auth login"},
		"401":            {fail(`"api_error_status":401,"result":"Failed to authenticate. API Error: 401"`), "user", "login was refused"},
		"bad key":        {fail(`"api_error_status":401,"result":"Invalid API key sk-ant-api03-abc · Fix it"`), "user", "sk-ant-… ·"},
		"no credit":      {fail(`"api_error_status":400,"result":"Credit balance is too low"`), "user", "billing"},
		"unknown model":  {fail(`"api_error_status":404,"result":"There's an issue with the selected model"`), "user", "bot.model"},
		"old CLI":        {claudetest.Answer{Stderr: "error: unknown option '--restricted'\n", Status: 1}, "user", "claude update"},
		"no node":        {claudetest.Answer{Stderr: "env: node: No such file or directory\n", Status: 127}, "user", "node"},
		"usage limit":    {claudetest.UsageLimit, "wait", "usage limit"},
		"the limit, old": {fail(`"result":"You've hit your weekly limit"`), "wait", "usage limit"},
		"other 429":      {fail(`"api_error_status":429,"result":"temporarily limiting requests (not your usage limit)"`), "wait", "cannot be reached"},
		"529":            {claudetest.Overloaded, "wait", "529"},
		"refused":        {fail(`"api_error":"connection_failed","result":"API Error: Connection refused by http://me:pw@proxy"`), "wait", "http://proxy"},
		"timeout":        {fail(`"api_error":"request_timeout","result":"Request timed out"`), "wait", "timed out"},
		"SIGTERM":        {claudetest.Answer{Status: 143}, "wait", "signal"},
		"too long":       {fail(`"api_error_status":400,"terminal_reason":"prompt_too_long"`), "thread", "too long"},
		"far too long":   {fail(`"api_error":"prompt_too_long","terminal_reason":"blocking_limit"`), "thread", "too long"},
		"refusal":        {fail(`"stop_reason":"refusal","result":"You've hit your limit. Not logged in"`), "thread", "declined"},
		"cut off":        {fail(`"api_error":"max_output_tokens"`), "thread", "cut off"},
		"max turns":      {fail(`"subtype":"error_max_turns","errors":["Reached maximum number of turns (6)"]`), "thread", "maximum number"},
		"schema unmet":   {fail(`"subtype":"error_max_structured_output_retries","errors":["Failed"]`), "thread", "form"},
		"text only":      {claudetest.TextOnly, "thread", "plain text"},
		"null answer":    {claudetest.Structured(nil), "thread", "plain text"},
		"wrong shape":    {claudetest.Structured(map[string]int{"reply": 1}), "thread", "wrong shape"},
		"failed anyway":  {claudetest.Answer{Stdout: claudetest.Usual.Stdout, Status: 1}, "user", "claude failed"},
		"not JSON":       {claudetest.Answer{Stdout: "hello"}, "user", "no answer"},
		"new terms":      {fail(`"api_error_status":400,"result":"API Error: 400 You must accept the updated terms to continue"`), "user", "updated terms"},
		"too old":        {fail(`"api_error_status":400,"result":"API Error: 400 This version does not support that model"`), "user", "in a terminal"},
		"a proxy's page": {fail(`"api_error":"unexpected_response","result":"<html>Sign in</html>"`), "user", "Sign in"},
		"left unbuilt":   {claudetest.Answer{Stderr: "Error: claude native binary not installed.", Status: 1}, "user", "not installed"},
		"a bad image":    {fail(`"api_error_status":400,"result":"API Error: 400 Could not process image"`), "thread", "process image"},
		"huge input":     {claudetest.Answer{Stderr: "piped stdin input exceeds 10MB", Status: 1}, "thread", "10MB"},
	} {
		t.Run(name, func(t *testing.T) {
			s, cli := standIn(t)
			s.Queue(c.answer)
			err := cli.Ask(t.Context(), question, new(reply))
			if got := outcome(err); got != c.outcome {
				t.Fatalf("outcome %q, want %q: %v", got, c.outcome, err)
			}
			if err != nil {
				cgtest.Contains(t, err.Error(), c.says)
			}
		})
	}
}

func TestProgramThatCannotStartPauses(t *testing.T) {
	f := cgtest.NewFolder(t)
	f.Write("plain", "not a program")
	for _, program := range []string{"cg-has-no-such-program", f.Path("missing"), f.Path("plain")} {
		err := NewClaude(config.Bot{Claude: program}).Ask(t.Context(), question, new(reply))
		if outcome(err) != "user" || !strings.Contains(err.Error(), "bot.claude") {
			t.Errorf("%s: %v", program, err)
		}
	}
}

func TestHungProgramIsEnded(t *testing.T) {
	s, cli := standIn(t)
	s.Queue(claudetest.Hang)
	cli.deadline = time.Second
	if err := cli.Ask(t.Context(), question, new(reply)); outcome(err) != "thread" {
		t.Errorf("after the deadline: %v", err)
	}

	s.Handle(func(claudetest.Call) claudetest.Answer { return claudetest.Hang })
	if err := cli.Ask(t.Context(), question, new(reply)); outcome(err) != "wait" {
		t.Errorf("when nothing is answered: %v", err)
	}

	s, cli = standIn(t)
	ctx, cancel := context.WithCancel(t.Context())
	s.Handle(func(claudetest.Call) claudetest.Answer {
		cancel()
		return claudetest.Hang
	})
	if err := cli.Ask(ctx, question, new(reply)); !errors.Is(err, context.Canceled) {
		t.Errorf("after an interrupt: %v", err)
	}
}

func TestResetTime(t *testing.T) {
	now := time.Date(2026, 12, 30, 10, 0, 30, 0, time.UTC)
	for message, want := range map[string]string{
		"resets 11:52am (UTC)":            "2026-12-30 11:53",
		"resets 12am (UTC)":               "2026-12-31 00:01",
		"resets 12pm":                     "2026-12-30 12:01",
		"resets 9am (UTC)":                "2026-12-31 09:01",
		"resets 9:58am (UTC)":             "2026-12-30 10:05",
		"resets 9pm (Asia/Taipei)":        "2026-12-30 13:01",
		"resets Jan 3, 2027, 9am (UTC)":   "2027-01-03 09:01",
		"resets Dec 31 at 3pm (UTC)":      "2026-12-31 15:01",
		"resets Jun 1, 3pm (UTC)":         "2026-12-30 11:00",
		"5-hour limit · resets 9am (UTC)": "2026-12-30 11:00",
		"5-hour limit · resets 2pm (UTC)": "2026-12-30 14:01",
		"try again some day":              "2026-12-30 11:00",
	} {
		if got := resetTime(message, now).UTC().Format("2006-01-02 15:04"); got != want {
			t.Errorf("%s: got %s, want %s", message, got, want)
		}
	}
}

func TestVersion(t *testing.T) {
	s, cli := standIn(t)
	for version, want := range map[string]bool{"2.1.248": true, "2.1.99": false, "2.10.0": true, "1.9.900": false} {
		s.SetVersion(claudetest.Answer{Stdout: version + " (Claude Code)\n"})
		if got, supported, err := cli.Version(t.Context()); got != version || supported != want || err != nil {
			t.Errorf("%s: got %s, %v, %v", version, got, supported, err)
		}
	}

	s.SetVersion(claudetest.Reply("see 1.2.3"))
	if _, _, err := cli.Version(t.Context()); !errors.Is(err, ErrUnrecognised) {
		t.Errorf("a wrapper that only answers questions: %v", err)
	}
}
