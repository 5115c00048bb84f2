// Package atomicfile replaces files so that a reader, or a run that is killed, sees
// either the old content or the new. A file that already has the content is not touched.
package atomicfile

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
)

// Write replaces a file that can be made again, and reports whether it differed.
// A new file and its missing folders get perm; an existing file keeps its mode.
func Write(path string, data []byte, perm fs.FileMode) (changed bool, err error) {
	return write(path, data, perm, false)
}

// WriteDurable is Write for a file that cannot be made again: it survives a power cut.
func WriteDurable(path string, data []byte, perm fs.FileMode) (changed bool, err error) {
	return write(path, data, perm, true)
}

// write does its own renaming because renameio always syncs, which a thousand
// generated files cannot afford.
func write(path string, data []byte, perm fs.FileMode, durable bool) (bool, error) {
	info, err := os.Lstat(path)
	if err == nil && info.Mode()&fs.ModeSymlink != 0 {
		if path, err = filepath.EvalSymlinks(path); err != nil {
			return false, err
		}
		info, err = os.Stat(path)
	}
	exists := err == nil
	if exists {
		if info.Size() == int64(len(data)) {
			if old, err := os.ReadFile(path); err == nil && bytes.Equal(old, data) {
				return false, nil
			}
		}
		perm = info.Mode().Perm()
	}
	tmp, err := createBeside(path, perm)
	if err != nil {
		return false, err
	}
	_, err = tmp.Write(data)
	if err == nil && exists {
		err = tmp.Chmod(perm) // the umask narrowed it
	}
	if err == nil && durable {
		err = tmp.Sync()
	}
	if err = errors.Join(err, tmp.Close()); err == nil {
		err = os.Rename(tmp.Name(), path)
	}
	if err != nil {
		_ = os.Remove(tmp.Name())
		return false, err
	}
	return true, nil
}

// createBeside opens the temporary file for path. Its name is fixed, so that the next
// run reuses what a killed one left behind; callers hold a lock against each other.
func createBeside(path string, perm fs.FileMode) (*os.File, error) {
	dir, name := filepath.Split(path)
	const longestStem = 240 // of the 255 bytes that a file name may have
	tmp := filepath.Join(dir, "."+string(bytes.ToValidUTF8([]byte(name[:min(len(name), longestStem)]), nil))+".cg-tmp")
	create := func() (*os.File, error) { return os.OpenFile(tmp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm) }
	f, err := create()
	switch {
	case errors.Is(err, fs.ErrExist):
		err = os.Remove(tmp)
	case errors.Is(err, fs.ErrNotExist):
		err = os.MkdirAll(dir, perm|(perm&0o444)>>2)
	default:
		return f, err
	}
	if err != nil {
		return nil, err
	}
	return create()
}
