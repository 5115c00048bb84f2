// Package github talks to GitHub's API. Every request goes through one function, which holds the
// token, the rate limits and the meaning of each failure. Repositories, Pages and invitations use
// go-github's calls. Issues use requests of our own, since v66 cannot page by cursor, send an
// ETag or escape a label's name. The package knows nothing of blocks, turns or modes.
package github

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"

	gh "github.com/google/go-github/v66/github"

	"github.com/cwlin4916/collaborative-generation/internal/config"
)

// A Client makes one request at a time, as GitHub asks. It is not safe for concurrent use.
type Client struct {
	cfg       *config.Config
	transport http.RoundTripper
	api       *gh.Client
	token     string
	limits    *limits
	date      time.Time
	scopes    []string // a classic token's scopes, once GitHub has answered; other tokens have none
}

// Connect returns a client with the user's token. It makes no request.
func Connect(ctx context.Context, cfg *config.Config) (*Client, error) {
	token, err := Token(ctx, cfg)
	if err != nil {
		return nil, err
	}
	return New(cfg, token, http.DefaultTransport)
}

// New returns a client that sends its requests through transport.
func New(cfg *config.Config, token string, transport http.RoundTripper) (*Client, error) {
	base, err := url.Parse(cfg.Comments.APIURL)
	if err != nil {
		return nil, err
	}
	c := &Client{cfg: cfg, transport: transport, token: token, limits: loadLimits(cfg)}
	c.api = gh.NewClient(&http.Client{Transport: roundTripper(c.send)})
	c.api.BaseURL, c.api.UserAgent = base, "cg"
	return c, nil
}

// Now returns GitHub's time at its last answer. The laptop's clock may be wrong, and
// stands in only until there has been one.
func (c *Client) Now() time.Time {
	if c.date.IsZero() {
		return time.Now().UTC().Truncate(time.Second)
	}
	return c.date
}

// Lacks reports whether the token is known to be without a scope.
func (c *Client) Lacks(scope string) bool {
	return c.scopes != nil && !slices.Contains(c.scopes, scope)
}

// A request is one call. Its path is relative to the API's root, or a URL that GitHub gave.
type request struct {
	method, path string
	etag, accept string
	body, into   any
	want         int         // the status of success; any 2xx if zero
	shows        func() bool // whether what was decoded shows that a write took effect
}

func (c *Client) get(ctx context.Context, path string, into any) error {
	_, err := c.do(ctx, request{method: http.MethodGet, path: path, into: into})
	return err
}

// do returns the headers of a successful answer. An answer of 304 is ErrNotModified.
func (c *Client) do(ctx context.Context, r request) (http.Header, error) {
	req, err := c.api.NewRequest(r.method, r.path, r.body)
	if err != nil {
		return nil, err
	}
	if r.accept != "" {
		req.Header.Set("Accept", r.accept)
	}
	if r.etag != "" {
		req.Header.Set("If-None-Match", r.etag)
	}
	resp, err := c.send(req.WithContext(ctx))
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	if r.into != nil && resp.StatusCode != http.StatusNoContent {
		err = json.NewDecoder(resp.Body).Decode(r.into)
	}
	shown := (r.want == 0 || resp.StatusCode == r.want) && (r.shows == nil || r.shows())
	return resp.Header, c.confirm(ctx, err, shown)
}

// path returns a path under the comments repository.
func (c *Client) path(format string, args ...any) string {
	return "repos/" + c.cfg.Comments.Repo + fmt.Sprintf(format, args...)
}
