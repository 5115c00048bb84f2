package site

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
)

// nameRepositories fills in the two repositories, after the site's address, if opts names no
// private one. It returns a line on the layout.
func (opts *InitOptions) nameRepositories() (string, error) {
	switch {
	case opts.Repo != "" && opts.PublicRepo == "":
		return fmt.Sprintf("%s is to publish the script too, which needs a paid plan and lets readers change it; "+
			"`cg setup --public-repo OWNER/NAME` gives that a repository of its own", opts.Repo), nil
	case opts.Repo == "":
		stem := repositoryStem(opts.SiteURL)
		if stem == "" {
			return "", diag.Usage(errors.New("the site is not on github.io, so name its two repositories: --repo OWNER/comments --public-repo OWNER/notes"))
		}
		opts.Repo = stem + "comments"
		if opts.PublicRepo == "" {
			opts.PublicRepo = stem + "notes"
		}
	}
	return fmt.Sprintf("the threads go to the private repository %s, and the script and the notes to the public %s", opts.Repo, opts.PublicRepo), nil
}

// repositoryStem returns "OWNER/SITE-" for a site on github.io, and else "". A user's own
// site gets "OWNER/site-": a repository called "notes" would hide that site's folder /notes/.
func repositoryStem(siteURL string) string {
	u, err := url.Parse(siteURL)
	if err != nil {
		return ""
	}
	owner, onPages := strings.CutSuffix(strings.ToLower(u.Hostname()), ".github.io")
	name, _, _ := strings.Cut(strings.TrimPrefix(u.Path, "/"), "/")
	if !config.IsRepo(owner + "/" + name) {
		name = "site"
	}
	if !onPages {
		return ""
	}
	return owner + "/" + name + "-"
}
