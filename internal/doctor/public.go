package doctor

import (
	"bytes"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/cwlin4916/collaborative-generation/assets"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/git"
	"github.com/cwlin4916/collaborative-generation/site"
)

func (d *doctor) checkSite(ctx context.Context, c *Check) {
	const correct = "correct [site] and [[workspace]] in cg.toml"
	counts, found, err := site.Check(ctx, d.cfg, site.CheckOptions{})
	if err != nil {
		c.fail(err, correct)
	}
	// The list is `cg site check`'s to give. One sample of each severity shows its kind.
	for _, list := range []diag.List{found.Only(diag.Error), found.Only(diag.Warning)} {
		if len(list) == 0 {
			continue
		}
		first := list[0]
		if len(list) > 1 {
			first.Message += fmt.Sprintf(" (`cg site check` lists %d more)", len(list)-1)
		}
		if first.Fix == "" {
			first.Fix = "edit the page, or leave it out with the workspace's exclude"
		}
		c.add(first)
	}
	if d.cfg.Site.Git != "" {
		if _, _, err := site.Check(ctx, d.cfg, site.CheckOptions{Published: true}); err != nil {
			c.fail(err, correct)
		}
	}
	d.pages, _ = site.ToDeploy(ctx, d.cfg) // An earlier check has reported any failure.
	c.pass("%s on %s, each with the script line", diag.Count(counts.Blocks, "block"), diag.Count(counts.Pages, "page"))
}

func (d *doctor) checkBranch(ctx context.Context, c *Check) {
	name := d.cfg.Public.Branch
	remote := git.Redact(d.cfg.Public.Git)
	branch, err := site.InspectBranch(ctx, d.cfg)
	d.branch = branch
	switch {
	case err != nil:
		c.fail(err, "check public.git, and that `git ls-remote` can read it")
	case d.branch.Commit == "":
		c.add(diag.Errorf("%s has no branch %s", remote, name).Fixf("run `cg site deploy`"))
	case !d.branch.Deployed:
		c.add(diag.Warnf("cg has not deployed to the branch %s of %s yet", name, remote).
			Fixf("run `cg site deploy`; to replace the files of an earlier tool, add --adopt (docs/takeover.md)"))
	}
	c.pass("cg has deployed to the branch %s of %s", name, remote)
}

// checkURL asks for the script as a reader's browser does.
func (d *doctor) checkURL(ctx context.Context, c *Check) {
	public, _ := url.Parse(d.cfg.Public.URL) // The settings have checked both addresses.
	pages, _ := url.Parse(d.cfg.Site.URL)
	address := d.cfg.Public.URL + "comments.js"
	origin := pages.Scheme + "://" + pages.Host
	if host := public.Hostname(); pages.Scheme == "https" && public.Scheme == "http" && host != "localhost" && !net.ParseIP(host).IsLoopback() {
		c.add(diag.Errorf("public.url is plain http, and browsers refuse such a script on an https site").Fixf("write public.url with https"))
		return
	}
	got, err := fetchPublic(ctx, address, origin)
	if err != nil {
		c.fail(err, "check public.url, and the server's certificate")
		return
	}
	if got.status != http.StatusOK || strings.HasPrefix(got.header.Get("Content-Type"), "text/html") {
		c.add(diag.Errorf("%s answers %d and no script, so the pages have no chips and no notes", address, got.status).
			Fixf("run `cg site deploy`, have Pages publish the branch, and allow it ten minutes; else correct public.url"))
		return
	}
	if allowed := got.header.Get("Access-Control-Allow-Origin"); !strings.EqualFold(public.Scheme+"://"+public.Host, origin) && allowed != "*" && allowed != origin {
		c.add(diag.Warnf("%s does not let pages of %s read its files, so the script will find no blocks there", d.cfg.Public.URL, origin).
			Fixf("have that server send `Access-Control-Allow-Origin: *`, as GitHub Pages does"))
	}
	if ours, err := assets.Bundle(assets.Settings{SiteURL: d.cfg.Site.URL, RepoURL: d.cfg.Comments.WebURL}); err == nil && !bytes.Equal(got.body, ours) {
		c.add(diag.Warnf("%s is not the script that this cg would deploy", address).
			Fixf("run `cg site deploy` and allow it ten minutes; if neither cg nor cg.toml has changed, see who pushed the file"))
	}
	c.pass("%s serves cg's script", d.cfg.Public.URL)
}

type publicFile struct {
	status int
	header http.Header
	body   []byte
}

// fetchPublic sends no credential, since readers' browsers have none.
func fetchPublic(ctx context.Context, address, origin string) (*publicFile, error) {
	const patience, largest = 15 * time.Second, 4 << 20
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address, nil)
	if err != nil {
		return nil, err
	}
	req.Header.Set("Origin", origin)
	resp, err := (&http.Client{Timeout: patience}).Do(req)
	if errors.As(err, new(*tls.CertificateVerificationError)) {
		return nil, err
	} else if err != nil {
		return nil, diag.TryLater(diag.Errorf("cannot reach %s: %v", address, errors.Unwrap(err)).Fixf("check the network, and public.url"))
	}
	defer resp.Body.Close()
	if resp.StatusCode >= http.StatusInternalServerError || resp.StatusCode == http.StatusTooManyRequests {
		return nil, diag.TryLater(fmt.Errorf("%s answers %s", address, resp.Status))
	}
	body, err := io.ReadAll(io.LimitReader(resp.Body, largest))
	if err != nil {
		return nil, diag.TryLater(fmt.Errorf("reading %s: %w", address, err))
	}
	return &publicFile{resp.StatusCode, resp.Header, body}, nil
}
