// Package atomicfile replaces files so that a reader, or a run that is killed, sees
// either the old content or the new. A file that already has the content is not touched,
// and one that is replaced keeps its owner, its mode and its attributes.
//
// Write and Stream are for files that cg alone writes. Update and Replace are for those that
// a person or a generator writes too. Runs of cg must hold a lock against each other.
package atomicfile

import (
	"bufio"
	"bytes"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
)

// Write replaces a file that can be made again, and reports whether it differed.
// A new file and its missing folders get perm.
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
	return replace(path, old, perm, os.Rename, func(tmp *os.File) error {
		out := bufio.NewWriterSize(tmp, 1<<18)
		return errors.Join(fill(out), out.Flush())
	})
}

func write(path string, data []byte, perm fs.FileMode, durable bool) (bool, error) {
	path, old, err := resolve(path)
	if err != nil {
		return false, err
	}
	if old != nil && old.Size() == int64(len(data)) && Holds(path, data) {
		return false, nil
	}
	err = replace(path, old, perm, os.Rename, fillWith(data, durable))
	return err == nil, err
}

// Holds reports whether there is a file with just this content. It takes no room for a second copy.
func Holds(path string, data []byte) bool {
	in, err := os.Open(path)
	if err != nil {
		return false
	}
	defer in.Close()
	for chunk := make([]byte, min(len(data)+1, 1<<16)); ; {
		n, err := in.Read(chunk)
		rest, same := bytes.CutPrefix(data, chunk[:n])
		data = rest
		if !same || err != nil {
			return same && len(data) == 0 && errors.Is(err, io.EOF)
		}
	}
}

func fillWith(data []byte, durable bool) func(*os.File) error {
	return func(tmp *os.File) error {
		if _, err := tmp.Write(data); err != nil || !durable {
			return err
		}
		return tmp.Sync()
	}
}

// resolve follows a symbolic link, so that it stays one. The info is nil if there is no file yet.
func resolve(path string) (string, fs.FileInfo, error) {
	info, err := os.Lstat(path)
	if err != nil || info.Mode()&fs.ModeSymlink == 0 {
		return path, info, nil
	}
	path, err = filepath.EvalSymlinks(path)
	if err == nil {
		info, err = os.Stat(path)
	}
	return path, info, err
}

// replace fills a temporary file and has install put it in path's place. It does its own
// renaming because renameio always syncs, which a thousand generated files cannot afford.
func replace(path string, old fs.FileInfo, perm fs.FileMode, install func(tmp, path string) error, fill func(*os.File) error) error {
	tmp, err := createBeside(path, perm)
	if err != nil {
		return err
	}
	if old != nil {
		err = inherit(tmp, path, old)
	}
	if err == nil {
		err = fill(tmp)
	}
	err = errors.Join(err, tmp.Close())
	if err == nil {
		err = install(tmp.Name(), path)
	}
	if err != nil {
		_ = os.Remove(tmp.Name())
	}
	return err
}

const temporarySuffix = ".cg-tmp"

// temporary names the file beside path that is to replace it. The name is fixed, so that
// the next run finds what a killed one left behind.
func temporary(path string) string {
	dir, name := filepath.Split(path)
	const longestStem = 240 // of the 255 bytes that a file name may have
	return filepath.Join(dir, "."+strings.ToValidUTF8(name[:min(len(name), longestStem)], "")+temporarySuffix)
}

// IsTemporary reports whether a file is one that a killed run left behind, and may be removed.
func IsTemporary(path string) bool {
	return strings.HasSuffix(path, temporarySuffix) && strings.HasPrefix(filepath.Base(path), ".")
}

func createBeside(path string, perm fs.FileMode) (*os.File, error) {
	tmp := temporary(path)
	create := func() (*os.File, error) { return os.OpenFile(tmp, os.O_WRONLY|os.O_CREATE|os.O_EXCL, perm) }
	f, err := create()
	switch {
	case errors.Is(err, fs.ErrExist):
		err = os.Remove(tmp)
	case errors.Is(err, fs.ErrNotExist):
		err = os.MkdirAll(filepath.Dir(path), perm|(perm&0o444)>>2)
	default:
		return f, err
	}
	if err != nil {
		return nil, err
	}
	return create()
}
