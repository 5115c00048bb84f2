package github

import (
	"context"
	"errors"
	"net/url"
	"os"
	"os/exec"
	"strings"
	"time"
	"unicode"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
)

const ghTimeout = 15 * time.Second

// Token returns the user's token: GH_TOKEN, else GITHUB_TOKEN, else what gh has stored.
func Token(ctx context.Context, cfg *config.Config) (string, error) {
	for _, name := range []string{"GH_TOKEN", "GITHUB_TOKEN"} {
		if token := strings.TrimSpace(os.Getenv(name)); token != "" {
			return checked(token, name)
		}
	}
	api, err := url.Parse(cfg.Comments.APIURL)
	if err != nil {
		return "", err
	}
	// The host is the API's own, so that the token for github.com goes nowhere else.
	host := strings.TrimPrefix(api.Host, "api.")
	ctx, cancel := context.WithTimeout(ctx, ghTimeout)
	defer cancel()
	cmd := exec.CommandContext(ctx, "gh", "auth", "token", "--hostname", host)
	cmd.WaitDelay = time.Second
	out, err := cmd.Output()
	token := strings.TrimSpace(string(out))
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return "", diag.Errorf("there is no GitHub token").
			Fixf("install gh (https://cli.github.com) and run `gh auth login`, or set GH_TOKEN")
	case err != nil, token == "":
		// gh says the same of a keychain that is locked for the moment.
		return "", diag.TryLater(diag.Errorf("gh has no token for %s", host).Fixf("run `gh auth login`, or set GH_TOKEN"))
	}
	return checked(token, "`gh auth token`")
}

// checked keeps a mangled token out of net/http, whose error would look like a network's.
func checked(token, source string) (string, error) {
	if strings.ContainsFunc(token, func(r rune) bool { return r <= ' ' || r >= unicode.MaxASCII }) {
		return "", diag.Errorf("what %s gives is not a token", source).Fixf("it must be one word, on one line")
	}
	return token, nil
}
