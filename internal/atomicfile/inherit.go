package atomicfile

import (
	"io/fs"
	"os"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// inherit gives a new file the owner, attributes and mode of the one at path. What the system
// refuses of the first two is left out: Loses tells of the owner, and the attributes that
// cannot be set are the system's own.
func inherit(f *os.File, path string, old fs.FileInfo) error {
	stat := old.Sys().(*syscall.Stat_t)
	if f.Chown(int(stat.Uid), int(stat.Gid)) != nil {
		_ = f.Chown(-1, int(stat.Gid))
	}
	names := sized(func(out []byte) (int, error) { return unix.Listxattr(path, out) })
	for name := range strings.FieldsFuncSeq(string(names), func(r rune) bool { return r == 0 }) {
		_ = unix.Setxattr(f.Name(), name, sized(func(out []byte) (int, error) { return unix.Getxattr(path, name, out) }), 0)
	}
	inheritFlags(f, stat)
	return f.Chmod(old.Mode())
}

// sized returns the result of a system call that tells its size when it is given no room.
func sized(call func(out []byte) (int, error)) []byte {
	size, err := call(nil)
	if err != nil || size == 0 {
		return nil
	}
	out := make([]byte, size)
	size, err = call(out)
	if err != nil {
		return nil
	}
	return out[:size]
}

// Loses says what a file would lose by being replaced, or "".
func Loses(info fs.FileInfo) string {
	switch stat, user := info.Sys().(*syscall.Stat_t), os.Geteuid(); {
	case stat.Nlink > 1:
		return "hard links"
	case user != 0 && user != int(stat.Uid):
		return "owner"
	}
	return ""
}
