package model

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/cwlin4916/collaborative-generation/internal/config"
)

// opening is the first line of every prompt. The CLI would run a leading "/name" as a command.
const opening = "This request comes from cg. Answer it by calling StructuredOutput.\n\n"

// claudeRoom is well within a context of 200,000 tokens, which is the smallest that a Claude model has.
const claudeRoom = 500_000

// Claude asks through the user's own Claude Code login. The prompt holds strangers' text, so
// the model gets no tool, no file, none of the user's settings, and only the environment that
// the login needs.
type Claude struct {
	program, model string
	passEnv        []string
	deadline       time.Duration
	room           int
}

// NewClaude returns the program that the settings name. It starts nothing.
func NewClaude(bot config.Bot) *Claude {
	return &Claude{program: bot.Claude, model: bot.Model, passEnv: bot.PassEnv, deadline: askDeadline, room: claudeRoom}
}

// Room implements Model.
func (c *Claude) Room(context.Context) (int, error) { return c.room, nil }

// AccountEmail implements Model. It reads the file from which the CLI takes the address,
// since `claude auth status` can start to renew a login and exit before it has saved it.
func (c *Claude) AccountEmail() string {
	var state struct {
		Account struct {
			Email string `json:"emailAddress"`
		} `json:"oauthAccount"`
	}
	dir := cmp.Or(os.Getenv("CLAUDE_CONFIG_DIR"), os.Getenv("HOME"))
	data, err := os.ReadFile(filepath.Join(dir, ".claude.json"))
	if err != nil || json.Unmarshal(data, &state) != nil {
		return ""
	}
	return state.Account.Email
}

// claudeInput returns the program's standard input, and the flags that name its format. Only a
// stream of messages can hold an image, and the program then answers with a stream too.
func claudeInput(r Request) (input string, flags []string) {
	if len(r.Images) == 0 {
		return opening + r.Prompt, []string{"-p", "--output-format", "json"}
	}
	return claudeMessage(r), []string{"-p", "--input-format", "stream-json", "--output-format", "stream-json", "--verbose"}
}

// Ask implements Model. It starts one process.
func (c *Claude) Ask(ctx context.Context, req Request, answer any) error {
	return blameHang(ctx, c.ask, c.deadline, req, answer)
}

func (c *Claude) ask(ctx context.Context, deadline time.Duration, req Request, answer any) error {
	dir, err := os.MkdirTemp("", "cg-claude-")
	if err != nil {
		return needsUser("cannot make a temporary folder for claude: %v", err)
	}
	defer os.RemoveAll(dir)
	system := filepath.Join(dir, "system.md")
	if err := os.WriteFile(system, []byte(req.System), 0o600); err != nil {
		return needsUser("cannot write the prompt for claude: %v", err)
	}

	input, formats := claudeInput(req)
	// An old CLI stops at a flag that it doesn't know, so no safeguard is ever left out.
	out, err := c.run(ctx, deadline, input, append(formats,
		"--json-schema", req.Schema,
		"--tools", "", "--restricted", "--safe-mode", "--setting-sources", "", "--strict-mcp-config",
		"--disable-slash-commands", "--permission-mode", "dontAsk", "--no-session-persistence",
		// The rule is a second guard against "@path", which the CLI expands even without tools.
		"--settings", `{"verbose":false,"permissions":{"deny":["Read(//**)"]}}`,
		"--max-turns", "6", "--model", c.model, "--system-prompt-file", system,
	)...)
	if err != nil {
		return err
	}
	structured, err := out.answer(time.Now())
	if errors.Is(err, ErrTooLong) {
		c.room = req.Size() / 2
	}
	if err != nil {
		return err
	}
	if err := json.Unmarshal(structured, answer); err != nil {
		return fmt.Errorf("the model's answer has the wrong shape: %w", err)
	}
	return nil
}

// claudeMessage returns the request as one line of the CLI's stream-json.
func claudeMessage(r Request) string {
	type object = map[string]any
	var content []object
	for _, i := range r.Images {
		content = append(content,
			object{"type": "text", "text": i.caption},
			object{"type": "image", "source": object{"type": "base64", "media_type": i.mediaType, "data": i.data}})
	}
	content = append(content, object{"type": "text", "text": opening + r.Prompt})
	line, _ := json.Marshal(object{ // Strings and bytes always encode.
		"type": "user", "parent_tool_use_id": nil, "message": object{"role": "user", "content": content},
		"client_composed": true, // a third guard against "@path" and "/name"
	})
	return string(line) + "\n"
}
