package model

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"image/color"
	"math"
	"slices"

	"github.com/disintegration/imaging"
	_ "golang.org/x/image/webp" // imaging registers the other three formats.
)

// MaxImageBytes is the largest file that NewImage takes. GitHub takes no larger attachment.
const MaxImageBytes = 25_000_000

const (
	// mostPixelsRead bounds the memory that a small file can ask for. A phone's photo has up to 50 million.
	mostPixelsRead = 64_000_000

	// Claude's API refuses a whole request for one image past the first two of these, and no model sees more than the third.
	mostBytesSent  = 3_500_000 // under 5 MB as base64
	longestSide    = 8_000
	mostPixelsSent = 4_000_000
)

var errNoImage = errors.New("it is no PNG, JPEG, GIF or WebP image")

// An Image is a picture that any model can be shown: an upright PNG or JPEG of modest size.
type Image struct {
	caption, mediaType string
	data               []byte
}

// NewImage makes such a picture from a file. The prompt can refer to it by its caption.
func NewImage(caption string, data []byte) (Image, error) {
	size, format, err := image.DecodeConfig(bytes.NewReader(data))
	switch {
	case len(data) > MaxImageBytes:
		return Image{}, fmt.Errorf("it is larger than %d MB", MaxImageBytes/1_000_000)
	case err != nil, !slices.Contains([]string{"png", "jpeg", "gif", "webp"}, format):
		return Image{}, errNoImage
	case size.Width*size.Height > mostPixelsRead:
		return Image{}, fmt.Errorf("it has more than %d million pixels", mostPixelsRead/1_000_000)
	}

	// A phone stores a photo as its sensor lay, and says in the EXIF data how to turn it. Models ignore
	// that data. Encoding the photo anew also drops it, and with it the place where it was taken.
	picture, err := imaging.Decode(bytes.NewReader(data), imaging.AutoOrientation(true))
	if err != nil {
		return Image{}, errNoImage
	}
	if format == "png" && len(data) <= mostBytesSent && scaleFor(size.Width, size.Height) == 1 {
		return Image{caption, "image/png", data}, nil
	}
	width := picture.Bounds().Dx()
	height := picture.Bounds().Dy()
	if scale := scaleFor(width, height); scale < 1 {
		width = max(1, int(float64(width)*scale))
		height = max(1, int(float64(height)*scale))
		picture = imaging.Resize(picture, width, height, imaging.Box)
	}
	// JPEG would make what is transparent black, like the lines of a figure.
	picture = imaging.Overlay(imaging.New(width, height, color.White), picture, image.Point{}, 1)
	for _, quality := range []int{90, 60} {
		var out bytes.Buffer
		if err := imaging.Encode(&out, picture, imaging.JPEG, imaging.JPEGQuality(quality)); err != nil {
			return Image{}, err
		}
		if out.Len() <= mostBytesSent {
			return Image{caption, "image/jpeg", out.Bytes()}, nil
		}
	}
	return Image{}, errors.New("it cannot be made small enough")
}

// scaleFor returns the factor, at most 1, that brings a picture within the limits.
func scaleFor(width, height int) float64 {
	return min(1, longestSide/float64(max(width, height)), math.Sqrt(mostPixelsSent/float64(width*height)))
}

// Size returns the image's length in bytes.
func (i Image) Size() int { return len(i.data) }
