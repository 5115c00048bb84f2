package model

import (
	"context"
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

var versionLine = regexp.MustCompile(`(?m)^[\w -]*?(\d+\.\d+\.\d+)`)

// Version returns the program's version, and whether that is at least MinClaudeVersion.
func (c *Claude) Version(ctx context.Context) (version string, supported bool, err error) {
	out, err := c.run(ctx, statusDeadline, "", "--version")
	if errors.Is(err, errHung) {
		return "", false, errors.New("`claude --version` does not end")
	}
	if err != nil {
		return "", false, err
	}
	m := versionLine.FindSubmatch(out.stdout)
	switch {
	case m == nil && out.status != 0:
		return "", false, out.failure()
	case m == nil:
		return "", false, fmt.Errorf("claude --version: %w", ErrUnrecognised)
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
