package bot

import (
	"context"
	"slices"

	"github.com/cwlin4916/collaborative-generation/bot/internal/markdown"
	"github.com/cwlin4916/collaborative-generation/bot/threads"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/github"
)

// Screenshots returns the addresses of the images that were pasted into a comment. Images on
// other sites are not among them.
func Screenshots(c *threads.Comment) []string {
	return slices.DeleteFunc(markdown.Images(c.Body), func(address string) bool { return !github.IsPasted(address) })
}

// Screenshot fetches one of a comment's Screenshots. It takes no lock and stores nothing.
func Screenshot(ctx context.Context, cfg *config.Config, thread int, c *threads.Comment, address string) ([]byte, error) {
	const largest = 25 << 20 // more than GitHub lets anyone paste
	hub, err := github.Connect(ctx, cfg)
	if err != nil {
		return nil, err
	}
	return hub.Download(ctx, github.Attachment{Issue: thread, Comment: c.ID, Address: address}, largest)
}
