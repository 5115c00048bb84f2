package model

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"slices"
	"testing"

	"github.com/disintegration/imaging"

	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/claudetest"
)

func encoded(t testing.TB, picture image.Image, format imaging.Format) []byte {
	var out bytes.Buffer
	cgtest.Must(t, imaging.Encode(&out, picture, format))
	return out.Bytes()
}

// shown returns a file as the model gets it.
func shown(t *testing.T, data []byte) image.Image {
	made, err := NewImage("Image 1", data)
	cgtest.Must(t, err)
	picture, format, err := image.Decode(bytes.NewReader(made.data))
	if err != nil || made.mediaType != "image/"+format || made.Size() > mostBytesSent {
		t.Fatalf("%d bytes of %s, named %s: %v", made.Size(), format, made.mediaType, err)
	}
	return picture
}

func isDark(c color.Color) bool { return color.GrayModel.Convert(c).(color.Gray).Y < 128 }

func TestAPhotoOnItsSideIsTurnedUpright(t *testing.T) {
	// The left half is dark, and orientation 6 says that the left is the top.
	sideways := imaging.Paste(imaging.New(80, 40, color.White), imaging.New(40, 40, color.Black), image.Point{})
	photo := encoded(t, sideways, imaging.JPEG)
	exif := []byte("\xff\xe1\x00\x22Exif\x00\x00MM\x00\x2a\x00\x00\x00\x08\x00\x01\x01\x12\x00\x03\x00\x00\x00\x01\x00\x06\x00\x00\x00\x00\x00\x00")
	got := shown(t, slices.Concat(photo[:2], exif, photo[2:]))
	if got.Bounds().Size() != image.Pt(40, 80) || !isDark(got.At(20, 10)) || isDark(got.At(20, 70)) {
		t.Errorf("it is %v, and not dark at the top alone", got.Bounds().Size())
	}
}

func TestWhatIsTooLargeIsShrunk(t *testing.T) {
	for want, data := range map[image.Point][]byte{
		{longestSide, 1}: claudetest.PNG(longestSide, 1),
		{5, longestSide}: claudetest.PNG(10, 2*longestSide),
		{2000, 2000}:     encoded(t, image.NewGray(image.Rect(0, 0, 2500, 2500)), imaging.JPEG),
		{30, 20}:         append(claudetest.PNG(30, 20), make([]byte, mostBytesSent)...),
	} {
		if got := shown(t, data).Bounds().Size(); got != want {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestWhatIsTransparentBecomesWhite(t *testing.T) {
	if isDark(shown(t, encoded(t, imaging.New(2*longestSide, 4, color.Transparent), imaging.PNG)).At(0, 0)) {
		t.Error("black lines on it would not show")
	}
}

func TestWhatIsNoImageIsRefused(t *testing.T) {
	for want, data := range map[string][]byte{
		"larger than":    append(claudetest.PNG(1, 1), make([]byte, MaxImageBytes)...),
		"million pixels": []byte("GIF89a\xff\xff\xff\xff\x00\x00\x00"),
		"no PNG":         []byte(`<svg xmlns="http://www.w3.org/2000/svg"/>`),
		"JPEG, GIF":      encoded(t, imaging.New(1, 1, color.White), imaging.TIFF),
	} {
		_, err := NewImage("Image 1", data)
		cgtest.Contains(t, fmt.Sprint(err), want)
	}
}
