package config

import (
	"net/url"
	"regexp"
	"strings"
)

var (
	hostedRemote = regexp.MustCompile(`^(?:\w+://)?(?:[^/@]+@)?([^/:]+)(?::\d+)?[:/]([^/]+/[^/]+?)(?:\.git)?/?$`)
	pagesAddress = regexp.MustCompile(`(?i)^https://(([\w-]+)\.github\.io)/(?:([\w.-]+)/)?$`)
)

// PublicRepo returns the GitHub repository that public.git names, or else the one that
// public.url implies, as when the remote goes by an ssh alias. It may be "".
func (c *Config) PublicRepo() string {
	if repo := c.RepoAt(c.Public.Git); repo != "" {
		return repo
	}
	return PagesRepo(c.Public.URL)
}

// RepoAt returns the OWNER/NAME of a git address on the comments' GitHub, or "".
func (c *Config) RepoAt(remote string) string {
	web, _ := url.Parse(c.Comments.WebURL) // The settings have made this address, so it parses.
	if m := hostedRemote.FindStringSubmatch(remote); m != nil && strings.EqualFold(m[1], web.Hostname()) && IsRepo(m[2]) {
		return m[2]
	}
	return ""
}

// WebRoot returns the address in a browser of the GitHub that has an API, with a final slash.
func WebRoot(apiURL string) string {
	if root, enterprise := strings.CutSuffix(strings.TrimSuffix(apiURL, "/"), "api/v3"); enterprise {
		return root
	}
	return "https://github.com/"
}

// RepoURL returns the address of a repository OWNER/NAME in a browser.
func (c *Config) RepoURL(repo string) string { return WebRoot(c.Comments.APIURL) + repo }

// PagesRepo is the inverse of PagesURL. It is "" for any other address.
func PagesRepo(address string) string {
	switch m := pagesAddress.FindStringSubmatch(address); {
	case m == nil:
		return ""
	case m[3] == "":
		return m[2] + "/" + m[1]
	default:
		return m[2] + "/" + m[3]
	}
}

// SameAddress ignores the scheme, since GitHub reports http until HTTPS is enforced.
func SameAddress(a, b string) bool {
	bare := func(address string) string {
		_, rest, _ := strings.Cut(address, "://")
		return strings.TrimSuffix(rest, "/")
	}
	return strings.EqualFold(bare(a), bare(b))
}
