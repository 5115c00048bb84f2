package github

import (
	"context"
	"net/http"
	"net/url"
)

// describedLabel is the part of a label in which cg keeps a line of its own.
type describedLabel struct {
	Description string `json:"description"`
}

// LabelDescription returns what the repository says of a label, and whether it has the label.
func (c *Client) LabelDescription(ctx context.Context, name string) (description string, exists bool, err error) {
	var label describedLabel
	err = c.get(ctx, c.path("/labels/%s", url.PathEscape(name)), &label)
	if HasStatus(err, http.StatusNotFound) {
		return "", false, nil
	}
	return label.Description, err == nil, err
}

// DescribeLabel changes the description of a label that the repository has.
func (c *Client) DescribeLabel(ctx context.Context, name, description string) error {
	var label describedLabel
	_, err := c.do(ctx, request{
		method: http.MethodPatch, path: c.path("/labels/%s", url.PathEscape(name)),
		body: describedLabel{description}, into: &label, shows: func() bool { return label.Description == description },
	})
	return err
}
