package editor

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"strings"
	"time"

	"github.com/cwlin4916/collaborative-generation/internal/atomicfile"
	"github.com/cwlin4916/collaborative-generation/internal/textfile"
)

// A Text is something that the user is to read, and may change, before it is used.
type Text struct {
	Path    string // the file that holds it meanwhile; words that are there already take the place of Offered
	Offered string

	// Open lets the user edit the file.
	Open func(path string) error
	// Agree is asked about a text that Open returned without saving, and fails unless the user
	// agrees to it. An editor with a window of its own may return before it has shown anything.
	Agree func(text string) error
}

// Edit returns the text that the user saved or agreed to. The file stays, since the caller may
// yet fail to use it. After a failure it stays only if it holds words of the user's own.
func (t Text) Edit() (string, error) {
	before, err := t.read()
	if err != nil {
		return "", err
	}
	fresh := before == ""
	if fresh {
		if _, err := atomicfile.Write(t.Path, []byte(t.Offered), 0o600); err != nil {
			return "", err
		}
	}
	saved, failure := t.open()
	text, err := t.read()
	if err != nil {
		return "", errors.Join(failure, err)
	}
	if failure == nil && !saved {
		text, failure = t.agreed(text)
	}
	if text == "" || failure != nil && fresh && text == strings.TrimSpace(t.Offered) {
		_ = os.Remove(t.Path) // A file that stays is only offered again.
	}
	return text, failure
}

// open reports whether the file was saved by the time that the editor returned. The file is
// dated back first, so that a save shows however coarse the file system's clock is.
func (t Text) open() (saved bool, err error) {
	earlier := time.Now().Add(-time.Minute)
	if err := os.Chtimes(t.Path, earlier, earlier); err != nil {
		return false, err
	}
	before, err := os.Stat(t.Path)
	if err != nil {
		return false, err
	}
	if err := t.Open(t.Path); err != nil {
		return false, err
	}
	after, err := os.Stat(t.Path)
	return err == nil && !after.ModTime().Equal(before.ModTime()), nil
}

// agreed asks about a text, and again if the file changes meanwhile, since the editor may still be open.
func (t Text) agreed(text string) (string, error) {
	for {
		refusal := t.Agree(text)
		latest, err := t.read()
		if err != nil {
			return text, cmp.Or(refusal, err)
		}
		if refusal != nil || latest == text {
			return latest, refusal
		}
		text = latest
	}
}

// read returns "" if there is no file.
func (t Text) read() (string, error) {
	data, err := os.ReadFile(t.Path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	} else if err != nil {
		return "", err
	}
	data, err = textfile.Decode(t.Path, data)
	return strings.TrimSpace(string(data)), err
}
