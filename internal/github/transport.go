package github

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/cwlin4916/collaborative-generation/internal/diag"
)

// requestTimeout is generous: GitHub itself gives up on a request after ten seconds.
const requestTimeout = 30 * time.Second

// A roundTripper lets go-github's calls go through send.
type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(req *http.Request) (*http.Response, error) { return f(req) }

// send makes every request to the API. It returns an answer only if that is a whole success, and
// ErrNotModified for a 304. So no redirect is followed: that would resend a POST as a GET, read
// another issue in place of one that was transferred, and could take the token to another host.
func (c *Client) send(req *http.Request) (*http.Response, error) {
	ctx := req.Context()
	if base := c.api.BaseURL; req.URL.Scheme != base.Scheme || !strings.EqualFold(req.URL.Host, base.Host) {
		return nil, fmt.Errorf("the server at comments.api_url points to %s, where the token is not sent", req.URL.Host)
	}
	if err := c.limits.admit(ctx, req.Method != http.MethodGet, c.Now()); err != nil {
		return nil, err
	}
	resp, err := c.exchange(req)
	if failure, ok := errors.AsType[*net.OpError](err); ok && failure.Op == "dial" {
		return nil, c.unreachable(ctx, err)
	}
	if err != nil {
		return nil, unsure{c.unreachable(ctx, err)}
	}

	if date, err := http.ParseTime(resp.Header.Get("Date")); err == nil {
		c.date = date.UTC()
	}
	if scopes := resp.Header.Get("X-Oauth-Scopes"); scopes != "" {
		c.scopes = strings.Fields(strings.ReplaceAll(scopes, ",", " "))
	}
	failure := refusal(resp)
	if err := c.limits.learn(resp, failure, c.Now()); err != nil {
		return nil, err
	}
	switch {
	case failure == nil:
		resp.Header.Del("X-Ratelimit-Reset") // With it, go-github would keep to the limit too, by the laptop's clock.
		return resp, nil
	case failure.Status == http.StatusNotModified && req.Header.Get("If-None-Match") != "":
		return nil, ErrNotModified
	case failure.Status == http.StatusUnauthorized:
		return nil, halt{diag.Errorf("GitHub does not accept the token (%s)", failure.Message).
			Fixf("run `gh auth login`, or correct GH_TOKEN or GITHUB_TOKEN if one is set: it may have expired")}
	case failure.Status >= http.StatusInternalServerError:
		return nil, unsure{diag.TryLater(failure)}
	}
	return nil, failure
}

// exchange sends a request with the token, and reads its answer to the end. That shows an answer
// that was cut, and keeps the connection open.
func (c *Client) exchange(req *http.Request) (*http.Response, error) {
	ctx, cancel := context.WithTimeout(req.Context(), requestTimeout)
	defer cancel()
	req = req.Clone(ctx)
	req.Header.Set("Authorization", "Bearer "+c.token)
	if version := c.cfg.Comments.APIVersion; version != "" {
		req.Header.Set("X-Github-Api-Version", version)
	}
	resp, err := c.transport.RoundTrip(req)
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	data, err := io.ReadAll(resp.Body)
	// A captive portal answers 200 to anything.
	if err == nil && resp.StatusCode != http.StatusNoContent && !json.Valid(data) {
		err = errors.New("it is not JSON")
	}
	if err != nil && succeeded(resp) {
		return nil, notGitHubs(err)
	}
	whole := *resp
	whole.Body = io.NopCloser(bytes.NewReader(data))
	return &whole, nil
}

var errChangeNotShown = errors.New("it does not show the change")

func notGitHubs(sign error) error {
	return fmt.Errorf("the answer was cut short or is not GitHub's (does this network want a login?): %w", sign)
}

func (c *Client) unreachable(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return halt{ctx.Err()}
	}
	return halt{diag.TryLater(fmt.Errorf("cannot reach GitHub at %s: %w", c.api.BaseURL.Host, err))}
}

// classify gives the error of one of go-github's calls the form that send gave it. Any other
// means that a success did not hold what GitHub would send.
func (c *Client) classify(ctx context.Context, err error) error {
	if sent, ok := errors.AsType[*url.Error](err); ok {
		return sent.Err
	}
	if err != nil {
		return unsure{c.unreachable(ctx, notGitHubs(err))}
	}
	return nil
}

// confirm is classify for a write, whose answer has to show that it took effect.
func (c *Client) confirm(ctx context.Context, err error, shown bool) error {
	if err == nil && !shown {
		err = errChangeNotShown
	}
	return c.classify(ctx, err)
}
