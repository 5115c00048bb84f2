// Package atomicfile replaces files so that a reader, or a run that is killed, sees
// either the old content or the new. A file that already has the content is not touched.
package atomicfile

import (
	"bufio"
	"bytes"
	"errors"
	"io"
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

// Stream is Write for a file that is too large to put together in memory, and is known to differ.
func Stream(path string, perm fs.FileMode, fill func(io.Writer) error) error {
	path, old, err := resolve(path)
	if err != nil {
		return err
	}
	return replace(path, old, perm, func(tmp *os.File) error {
		out := bufio.NewWriterSize(tmp, 1<<18)
		return errors.Join(fill(out), out.Flush())
	})
}

func write(path string, data []byte, perm fs.FileMode, durable bool) (bool, error) {
	path, old, err := resolve(path)
	if err != nil {
		return false, err
	}
	if old != nil && old.Size() == int64(len(data)) {
		if was, err := os.ReadFile(path); err == nil && bytes.Equal(was, data) {
			return false, nil
		}
	}
	err = replace(path, old, perm, func(tmp *os.File) error {
		if _, err := tmp.Write(data); err != nil || !durable {
			return err
		}
		return tmp.Sync()
	})
	return err == nil, err
}

// resolve follows a symbolic link, so that it stays one. The info is nil if there is no file yet.
func resolve(path string) (string, fs.FileInfo, error) {
	info, err := os.Lstat(path)
	if err != nil || info.Mode()&fs.ModeSymlink == 0 {
		return path, info, nil
	}
	if path, err = filepath.EvalSymlinks(path); err == nil {
		info, err = os.Stat(path)
	}
	return path, info, err
}

// replace does its own renaming because renameio always syncs, which a thousand
// generated files cannot afford.
func replace(path string, old fs.FileInfo, perm fs.FileMode, fill func(*os.File) error) error {
	if old != nil {
		perm = old.Mode().Perm()
	}
	tmp, err := createBeside(path, perm)
	if err != nil {
		return err
	}
	if old != nil {
		err = tmp.Chmod(perm) // the umask narrowed it
	}
	if err == nil {
		err = fill(tmp)
	}
	if err = errors.Join(err, tmp.Close()); err == nil {
		err = os.Rename(tmp.Name(), path)
	}
	if err != nil {
		_ = os.Remove(tmp.Name())
	}
	return err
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
