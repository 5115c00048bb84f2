package compose

import (
	"context"
	"errors"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/bot/internal/markdown"
	"github.com/cwlin4916/collaborative-generation/internal/claude"
)

var secretName = regexp.MustCompile(`^(GH|GITHUB|CLAUDE|ANTHROPIC)_\w*(TOKEN|KEY)$`)

// checkSecrets looks for the secrets of this machine, whatever form they have.
func (c *Composer) checkSecrets(ctx context.Context, text string, req claude.Request) error {
	const shortest = 8 // anything shorter would be found by chance
	for _, entry := range os.Environ() {
		if name, value, _ := strings.Cut(entry, "="); secretName.MatchString(name) && len(value) >= shortest && markdown.Holds(text, value) {
			return errors.New("it contains a credential")
		}
	}

	// The CLI tells the model the account's address, and no flag stops it. Asking which
	// address that is costs a process, so it waits for a text that has one.
	addresses := markdown.Addresses(text)
	if len(addresses) == 0 {
		return nil
	}
	if c.account == nil {
		account, _ := c.model.Account(ctx) // a wrapper may not know the command
		c.account = &account
	}
	leaked := func(address string) bool { return strings.Contains(address, strings.ToLower(c.account.Email)) }
	if c.account.Email == "" {
		// Then any address may be the account's, unless cg itself gave it to the model.
		leaked = func(address string) bool {
			return markdown.Holds(text, address) && !markdown.Holds(req.System+req.Prompt, address)
		}
	}
	if slices.ContainsFunc(addresses, leaked) {
		return errors.New("it contains an e-mail address that may be the Claude account's")
	}
	return nil
}
