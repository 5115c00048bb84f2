package atomicfile

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"github.com/cwlin4916/collaborative-generation/internal/diag"
)

// ErrChanged says that a file was left alone, since it was no longer what had been read.
var ErrChanged = errors.New("another program is writing it")

// Update replaces a file by what edit makes of it, and reports whether that differed. nil
// stands for no file, in what edit gets and in what it returns. If someone writes the file
// meanwhile, theirs stays and edit is called again with it.
func Update(path string, perm fs.FileMode, edit func(old []byte) ([]byte, error)) (changed bool, err error) {
	_ = os.Remove(temporary(path))
	for range 50 {
		old, err := Read(path)
		if err != nil {
			return false, err
		}
		data, err := edit(old)
		if err != nil || Equal(old, data) {
			return false, err
		}
		if err := Replace(path, old, data, perm); !errors.Is(err, ErrChanged) {
			return err == nil, err
		}
		time.Sleep(quiet)
	}
	return false, diag.TryLater(fmt.Errorf("%s is left as it is, since %w; try again when that has finished", diag.ShortPath(path), ErrChanged))
}

// Read returns a file's content as Replace takes it: nil if there is no such file.
func Read(path string) ([]byte, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	return data, err
}

// Equal is bytes.Equal, but for telling an empty file from none.
func Equal(a, b []byte) bool { return bytes.Equal(a, b) && (a == nil) == (b == nil) }

// quiet is how long a file must have been left alone. A program that saves it in several
// writes would otherwise make the later ones to a file that has lost its name.
const quiet = 20 * time.Millisecond

// Replace puts data in the place of a file that still holds was, so that it survives a power
// cut. nil stands for no file in both. It returns ErrChanged for a file that is otherwise.
func Replace(path string, was, data []byte, perm fs.FileMode) error {
	path, old, err := resolve(path)
	switch {
	case err != nil:
		return err
	case (old == nil) != (was == nil):
		return ErrChanged
	case old == nil && data == nil:
		return nil
	case old == nil:
		return replace(path, nil, perm, renameIfFree, fillWith(data, true))
	}
	AwaitQuiet(old, quiet)
	if data == nil {
		return removeIfStill(path, was)
	}
	return replace(path, old, perm, func(tmp, path string) error { return swapIfStill(tmp, path, was, data) }, fillWith(data, true))
}

// AwaitQuiet returns when a period has passed since the last write that info knows of.
func AwaitQuiet(info fs.FileInfo, period time.Duration) {
	time.Sleep(period - max(0, time.Since(info.ModTime())))
}

// swapIfStill exchanges the two files and then looks at the displaced one, which nobody can
// open by its name any more. Looking only beforehand would miss a write in between.
func swapIfStill(tmp, path string, was, data []byte) error {
	if !Holds(path, was) {
		return ErrChanged
	}
	switch err := exchange(tmp, path); {
	case isUnsupported(err):
		return os.Rename(tmp, path)
	case errors.Is(err, fs.ErrNotExist):
		return ErrChanged
	case err != nil:
		return &fs.PathError{Op: "replace", Path: path, Err: err}
	case isUntouched(tmp, was):
		return os.Remove(tmp)
	}
	// Theirs goes back, unless ours has been written to in its short turn: that is newer still.
	if exchange(tmp, path) == nil && !isUntouched(tmp, data) {
		_ = exchange(tmp, path)
	}
	return ErrChanged
}

func removeIfStill(path string, was []byte) error {
	tmp := temporary(path)
	if !Holds(path, was) {
		return ErrChanged
	}
	if err := os.Rename(path, tmp); err != nil {
		return err
	}
	if isUntouched(tmp, was) {
		return os.Remove(tmp)
	}
	if err := renameIfFree(tmp, path); errors.Is(err, ErrChanged) {
		_ = os.Remove(tmp) // a newer one has taken its place
	}
	return ErrChanged
}

// isUntouched asks about writers first, since one that finishes in between shows in the content.
func isUntouched(path string, data []byte) bool { return !hasWriter(path) && Holds(path, data) }

func renameIfFree(tmp, path string) error {
	switch err := renameExclusive(tmp, path); {
	case errors.Is(err, fs.ErrExist):
		return ErrChanged
	case isUnsupported(err):
		if _, err := os.Lstat(path); err == nil {
			return ErrChanged
		}
		return os.Rename(tmp, path)
	case err != nil:
		return &fs.PathError{Op: "create", Path: path, Err: err}
	}
	return nil
}

// isUnsupported reports whether a file system, such as a network's, has only plain renaming.
func isUnsupported(err error) bool {
	return errors.Is(err, errors.ErrUnsupported) || errors.Is(err, unix.EINVAL)
}
