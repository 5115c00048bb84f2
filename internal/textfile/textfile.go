// Package textfile takes in the files that people edit by hand, however their editor saved them.
package textfile

import (
	"bytes"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"

	"github.com/cwlin4916/collaborative-generation/internal/diag"
)

// Decode returns data as UTF-8 with plain line ends and no byte-order mark. Another
// encoding, or what a failed git merge left behind, is an error with its line in file.
func Decode(file string, data []byte) ([]byte, error) {
	if bytes.HasPrefix(data, []byte("\xff\xfe")) || bytes.HasPrefix(data, []byte("\xfe\xff")) {
		if decoded, err := unicode.UTF16(unicode.LittleEndian, unicode.ExpectBOM).NewDecoder().Bytes(data); err == nil {
			data = decoded
		}
	}
	data = bytes.TrimPrefix(data, []byte("\xef\xbb\xbf"))
	if bytes.IndexByte(data, '\r') >= 0 {
		data = bytes.ReplaceAll(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	}
	number := 0
	for line := range bytes.Lines(data) {
		number++
		switch {
		case !utf8.Valid(line), bytes.IndexByte(line, 0) >= 0:
			return nil, diag.Errorf("this is not UTF-8 text").At(file, number).Fixf("save the file as UTF-8")
		case bytes.HasPrefix(line, []byte("<<<<<<<")):
			return nil, diag.Errorf("git's conflict markers are still in the file").At(file, number).
				Fixf("keep what you want of each side, and delete the lines <<<<<<<, ======= and >>>>>>>")
		}
	}
	return data, nil
}
