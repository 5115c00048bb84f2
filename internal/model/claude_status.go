package model

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// MinClaudeVersion is the first version that has every flag of the call.
const MinClaudeVersion = "2.1.248"

const statusDeadline = 30 * time.Second

// ErrUnrecognised means that the program ran, but did not answer as Claude Code does.
// A wrapper of the user's may still serve for Ask.
var ErrUnrecognised = errors.New("the program's answer is not Claude Code's")

// An Account is the login that Ask would use. That one is present does not make it valid.
type Account struct {
	LoggedIn bool   `json:"loggedIn"`
	Method   string `json:"authMethod"` // none, claude.ai, oauth_token or api_key
	Email    string `json:"email"`      // may be empty
	Plan     string `json:"subscriptionType"`
}

// Account asks the program whose login it has. It calls no model.
func (c *Claude) Account(ctx context.Context) (Account, error) {
	// Without the flag it would report a key from settings.json, which Ask never uses.
	out, err := c.run(ctx, statusDeadline, "", "--setting-sources", "", "auth", "status")
	if err != nil {
		return Account{}, err
	}
	var status struct {
		Account
		LoggedIn *bool `json:"loggedIn"`
	}
	if json.Unmarshal(out.stdout, &status) != nil || status.LoggedIn == nil {
		return Account{}, out.unrecognised("auth status")
	}
	status.Account.LoggedIn = *status.LoggedIn
	return status.Account, nil
}

var versionLine = regexp.MustCompile(`(?m)^[\w -]*?(\d+\.\d+\.\d+)`)

// Version returns the program's version, and whether that is at least MinClaudeVersion.
func (c *Claude) Version(ctx context.Context) (version string, supported bool, err error) {
	out, err := c.run(ctx, statusDeadline, "", "--version")
	if err != nil {
		return "", false, err
	}
	m := versionLine.FindSubmatch(out.stdout)
	if m == nil {
		return "", false, out.unrecognised("--version")
	}
	version = string(m[1])
	return version, slices.Compare(numbers(version), numbers(MinClaudeVersion)) >= 0, nil
}

func numbers(version string) []int {
	var parts []int
	for part := range strings.SplitSeq(version, ".") {
		n, _ := strconv.Atoi(part)
		parts = append(parts, n)
	}
	return parts
}

func (o output) unrecognised(command string) error {
	if o.status != 0 {
		return o.failure()
	}
	return fmt.Errorf("claude %s: %w", command, ErrUnrecognised)
}
