package github

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/PuerkitoBio/goquery"
)

// The hosts that serve what people paste. Addresses on the first are signed, and last five minutes.
const (
	signedHost = "private-user-images.githubusercontent.com"
	openHost   = "user-images.githubusercontent.com"
)

var (
	uuid = regexp.MustCompile(`[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}`)

	errNotAttached = errors.New("it is not attached to the comment, and cg fetches from no other site")
)

// An Attachment is a file that a comment shows as an image.
type Attachment struct {
	Issue   int
	Comment int64  // its ID; 0 or less for the issue's own text
	Address string // as the Markdown has it
}

// IsPasted reports whether an address has the form that GitHub gives to what people paste.
func IsPasted(address string) bool {
	u, err := url.Parse(address)
	return err == nil && (u.Host == openHost || uuid.MatchString(u.Path))
}

// Download returns at most limit bytes of an attachment. It asks GitHub's attachment hosts
// only, and without the token. An error holds no address, since a signed one is a secret.
func (c *Client) Download(ctx context.Context, a Attachment, limit int64) ([]byte, error) {
	address, err := c.whereToFetch(ctx, a)
	if err != nil {
		return nil, err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodGet, address.String(), nil)
	if err != nil {
		return nil, errNotAttached
	}
	client := http.Client{Transport: c.transport, Timeout: requestTimeout}
	client.CheckRedirect = func(next *http.Request, earlier []*http.Request) error {
		const mostRedirects = 3
		next.Header.Del("Referer")
		if len(earlier) > mostRedirects || !c.servesAttachments(next.URL) {
			return http.ErrUseLastResponse
		}
		return nil
	}
	resp, err := client.Do(req)
	if err != nil {
		return nil, fmt.Errorf("%s cannot be reached", address.Host)
	}
	defer resp.Body.Close()
	if resp.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answered %d", address.Host, resp.StatusCode)
	}
	data, err := io.ReadAll(io.LimitReader(resp.Body, limit))
	if err != nil {
		return nil, errors.New("the download was cut short")
	}
	return data, nil
}

// whereToFetch reads the comment again as HTML, in which GitHub has signed each image's address.
// The polled lists never ask for that form, as it would change with every request.
func (c *Client) whereToFetch(ctx context.Context, a Attachment) (*url.URL, error) {
	address, err := url.Parse(a.Address)
	if err != nil {
		return nil, errNotAttached
	}
	if address.Scheme == "https" && address.Host == openHost {
		return address, nil
	}
	id := uuid.FindString(address.Path)
	if id == "" {
		return nil, errNotAttached
	}
	path := c.path("/issues/%d", a.Issue)
	if a.Comment > 0 {
		path = c.path("/issues/comments/%d", a.Comment)
	}
	var rendered struct {
		HTML string `json:"body_html"`
	}
	if _, err := c.do(ctx, request{method: http.MethodGet, path: path, accept: "application/vnd.github.full+json", into: &rendered}); err != nil {
		return nil, err
	}
	doc, err := goquery.NewDocumentFromReader(strings.NewReader(rendered.HTML))
	if err != nil {
		return nil, err
	}
	for _, img := range doc.Find("img").EachIter() {
		if signed, err := url.Parse(img.AttrOr("src", "")); err == nil && c.servesAttachments(signed) && strings.Contains(signed.Path, id) {
			return signed, nil
		}
	}
	return nil, errNotAttached
}

// servesAttachments also takes the host of comments.api_url, since GitHub Enterprise keeps them itself.
func (c *Client) servesAttachments(u *url.URL) bool {
	own := c.api.BaseURL
	switch strings.ToLower(u.Host) {
	case signedHost, openHost:
		return u.Scheme == "https"
	case strings.ToLower(own.Host):
		return u.Scheme == own.Scheme
	}
	return false
}
