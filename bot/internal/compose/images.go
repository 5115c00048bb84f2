package compose

import (
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/bot/internal/markdown"
	"github.com/cwlin4916/collaborative-generation/internal/model"
)

const (
	mostImages  = 4
	mostFigures = 2
	mostTried   = 8         // each costs requests, whatever comes of it
	imagesBytes = 6_000_000 // as base64 and with the text, under the 10 MB that claude reads
)

// missedImage ends a reply. cg writes it, since a model that is told to may not.
const missedImage = "_An image here could not be read, so this reply does not take it into account. If it matters, please type what it shows._"

var errTooManyImages = errors.New("there are more images than one request can take")

// A picture is an image that the model should see.
type picture struct {
	source string // where it stands, for the model
	needed bool   // a reply without it has to say so
	load   func() ([]byte, error)
}

// addImages adds those of the posts that wait, then the block's figures, then those of earlier posts.
func (r *reading) addImages(ctx context.Context, req ReplyRequest) {
	waiting, earlier := pasted(ctx, req)
	room := imagesBytes
	for i, p := range slices.Concat(waiting, r.figures(ctx), earlier) {
		if i >= mostTried && !p.needed {
			break
		}
		caption := fmt.Sprint("Image ", len(r.m.images)+1)
		image, err := model.Image{}, errTooManyImages
		if len(r.m.images) < mostImages && i < mostTried {
			image, err = p.open(caption)
		}
		if err == nil && image.Size() > room {
			err = errTooManyImages
		}
		if err != nil {
			r.m.missImage(p, err)
			continue
		}
		room -= image.Size()
		r.m.images = append(r.m.images, image)
		r.m.parts = append(r.m.parts, part{rank: aboutReader, name: "image", why: p.source, facts: facts{"title", caption}, text: caption + " is attached: " + p.source + "."})
	}
}

func (p picture) open(caption string) (model.Image, error) {
	data, err := p.load()
	if err != nil {
		return model.Image{}, err
	}
	return model.NewImage(caption, data)
}

func (m *material) missImage(p picture, cause error) {
	m.missedImage = m.missedImage || p.needed
	missing := part{rank: aboutReader, name: "missing-image", why: fmt.Sprintf("%s: %v", p.source, cause), text: fmt.Sprintf("You cannot see %s: %v.", p.source, cause)}
	if errors.Is(cause, errTooManyImages) {
		missing.text = "You cannot see the remaining images: " + cause.Error() + "."
	}
	if !slices.ContainsFunc(m.parts, func(other part) bool { return other.text == missing.text }) {
		m.parts = append(m.parts, missing)
	}
}

// dropImages makes the material one without any.
func (m *material) dropImages() {
	m.images, m.parts = nil, slices.DeleteFunc(m.parts, func(p part) bool { return p.name == "image" })
	m.missImage(picture{source: "any image", needed: true}, errors.New("a request with them failed"))
}

// pasted returns the images in people's posts, the latest post first. One that a later post quotes counts once.
func pasted(ctx context.Context, req ReplyRequest) (waiting, earlier []picture) {
	if req.Download == nil {
		return nil, nil
	}
	seen := map[string]bool{}
	for i, post := range slices.Backward(req.Thread.Posts) {
		if post.Role != Reader && post.Role != Maintainer {
			continue
		}
		for n, address := range markdown.Images(post.Body) {
			p := picture{
				source: fmt.Sprintf("image %d in the post by %s at %s", n+1, post.Author, timeOf(post)), needed: post.Waits || i == req.Turn,
				load: func() ([]byte, error) { return req.Download(ctx, i, address, model.MaxImageBytes+1) },
			}
			switch {
			case seen[address]:
			case p.needed:
				waiting = append(waiting, p)
			default:
				earlier = append(earlier, p)
			}
			seen[address] = true
		}
	}
	return waiting, earlier
}

var rasterEndings = []string{".png", ".jpg", ".jpeg", ".gif", ".webp"}

// figures returns those of the block, and of the statement that it proves.
func (r *reading) figures(ctx context.Context) (list []picture) {
	if r.block == nil {
		return nil
	}
	for _, b := range []*blocks.Block{r.block, r.pages.Block(r.block.Statement)} {
		if b == nil {
			continue
		}
		for _, file := range r.pages.Figures(b) {
			if len(list) < mostFigures && slices.Contains(rasterEndings, strings.ToLower(path.Ext(file))) {
				list = append(list, picture{
					source: fmt.Sprintf("the figure %s in %s", file, titleOf(b)), needed: true,
					load: func() ([]byte, error) { return r.pages.Asset(ctx, file, model.MaxImageBytes+1) },
				})
			}
		}
	}
	return list
}
