package model

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	_ "image/gif" // the four formats that the API takes
	_ "image/jpeg"
	_ "image/png"

	_ "golang.org/x/image/webp" // the fourth
)

// The API refuses a whole request for one image that is past these limits.
const (
	MaxImageBytes = 3_500_000 // under 5 MB as base64
	longestSide   = 8_000     // pixels
)

// An Image is a picture that the model can be shown.
type Image struct {
	caption, mediaType string
	data               []byte
}

// NewImage checks that data is such a picture. The prompt can refer to it by its caption.
func NewImage(caption string, data []byte) (Image, error) {
	size, format, err := image.DecodeConfig(bytes.NewReader(data))
	switch {
	case len(data) > MaxImageBytes:
		return Image{}, fmt.Errorf("it is larger than %.1f MB", MaxImageBytes/1e6)
	case err != nil:
		return Image{}, errors.New("it is no PNG, JPEG, GIF or WebP image")
	case max(size.Width, size.Height) > longestSide:
		return Image{}, fmt.Errorf("it is more than %d pixels across", longestSide)
	}
	return Image{caption, "image/" + format, data}, nil
}

// Size returns the image's length in bytes.
func (i Image) Size() int { return len(i.data) }
