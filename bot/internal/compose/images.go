package compose

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"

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

// pictures are the images in people's posts, the latest post first.
type pictures struct{ waiting, earlier []picture }

// addImages adds those of the posts that wait, then the block's figures, then those of earlier posts.
func (g *gatherer) addImages(ctx context.Context, pasted pictures, failed bool) {
	if failed {
		g.m.missImage(picture{source: "any image", needed: true}, errors.New("a request with them failed"))
		return
	}
	most := min(mostImages, g.m.share(g.m.room)/model.ImageSize)
	room := imagesBytes
	for i, p := range slices.Concat(pasted.waiting, g.figures(ctx), pasted.earlier) {
		if i >= mostTried && !p.needed {
			break
		}
		caption := fmt.Sprint("Image ", len(g.m.images)+1)
		image := model.Image{}
		err := errTooManyImages
		if len(g.m.images) < most && i < mostTried {
			image, err = p.open(caption)
		}
		if err == nil && image.Size() > room {
			err = errTooManyImages
		}
		if err != nil {
			g.m.missImage(p, err)
			continue
		}
		room -= image.Size()
		g.m.room -= model.ImageSize
		g.m.images = append(g.m.images, image)
		g.m.add(part{rank: aboutReader, name: "image", why: p.source, facts: facts{"title", caption}, text: caption + " is attached: " + p.source + "."}, g.m.room)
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
		m.add(missing, m.room)
	}
}

// pastedIn downloads nothing yet, and later each image once. One that a later post quotes counts once.
func pastedIn(ctx context.Context, req ReplyRequest) (pasted pictures) {
	if req.Download == nil {
		return pictures{}
	}
	seen := map[string]bool{}
	for i, post := range slices.Backward(req.Thread.Posts) {
		if post.Role != Reader && post.Role != Maintainer {
			continue
		}
		for n, address := range markdown.Images(post.Body) {
			p := picture{
				source: fmt.Sprintf("image %d in the post by %s at %s", n+1, post.Author, timeOf(post)),
				needed: post.Waits || i == req.Turn,
				load:   sync.OnceValues(func() ([]byte, error) { return req.Download(ctx, i, address, model.MaxImageBytes+1) }),
			}
			switch {
			case seen[address]:
			case p.needed:
				pasted.waiting = append(pasted.waiting, p)
			default:
				pasted.earlier = append(pasted.earlier, p)
			}
			seen[address] = true
		}
	}
	return pasted
}

// figures returns those of the block, and of the statement that it proves.
func (g *gatherer) figures(ctx context.Context) (list []picture) {
	if g.block == nil {
		return nil
	}
	for _, b := range []*blocks.Block{g.block, g.pages.Block(g.block.Statement)} {
		if b == nil {
			continue
		}
		for _, file := range g.figuresIn(b) {
			list = append(list, picture{
				source: fmt.Sprintf("the figure %s in %s", file, b.Name),
				needed: true,
				load:   func() ([]byte, error) { return g.pages.Asset(ctx, file, model.MaxImageBytes+1) },
			})
		}
	}
	return list[:min(len(list), mostFigures)]
}

// figuresIn returns the files that a block shows outside its solutions, the nearest to the reader's selection first.
func (g *gatherer) figuresIn(b *blocks.Block) []string {
	page := g.pages.Page(b.Page)
	shown := g.textOf(b)
	files := slices.DeleteFunc(g.pages.Figures(b), func(file string) bool { return indexOfFigure(shown, file) < 0 })
	if b == g.block {
		focus := g.focus() - b.Span.Start
		distance := func(file string) int {
			at := indexOfFigure(page.Text[b.Span.Start:b.Span.End], file)
			return max(at-focus, focus-at)
		}
		slices.SortStableFunc(files, func(a, b string) int { return distance(a) - distance(b) })
	}
	return files
}

// indexOfFigure returns where a block's text shows a file of a kind that a model can see, or -1.
func indexOfFigure(text, file string) int {
	for _, at := range figureAddress.FindAllStringSubmatchIndex(text, -1) {
		// The text has the address as the page spells it, less its leading dots.
		address, _ := url.PathUnescape(text[at[2]:at[3]])
		if strings.HasSuffix("/"+file, "/"+address) || strings.HasSuffix(address, "/"+file) {
			return at[0]
		}
	}
	return -1
}

var figureAddress = regexp.MustCompile(`\]\(([^\]\n]*?\.(?i:png|jpe?g|gif|webp))\)`)
