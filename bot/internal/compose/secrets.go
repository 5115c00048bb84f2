package compose

import (
	"errors"
	"os"
	"regexp"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/bot/internal/markdown"
	"github.com/cwlin4916/collaborative-generation/internal/model"
)

var secretName = regexp.MustCompile(`^(GH|GITHUB|CLAUDE|ANTHROPIC)_\w*(TOKEN|KEY)$`)

// checkSecrets looks for the secrets of this machine, whatever form they have.
func (c *Composer) checkSecrets(text string, req model.Request) error {
	const shortest = 8 // anything shorter would be found by chance
	for _, entry := range os.Environ() {
		if name, value, _ := strings.Cut(entry, "="); secretName.MatchString(name) && len(value) >= shortest && markdown.Holds(text, value) {
			return errors.New("it contains a credential")
		}
	}

	// claude tells the model the account's address, and no flag stops it.
	addresses := markdown.Addresses(text)
	if len(addresses) == 0 {
		return nil
	}
	email := strings.ToLower(c.model.AccountEmail())
	leaked := func(address string) bool { return strings.Contains(address, email) }
	if email == "" {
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
