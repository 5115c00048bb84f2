package cgtest

import (
	"os"
	"path/filepath"
	"sync"
	"testing"

	"golang.org/x/sys/unix"
)

// TempDir is t.TempDir, in memory where the system has a place for that. Tests make, flush and
// delete small files by the thousand, which on a disk takes longer than all else that they do.
// A benchmark gets the disk, as a user does.
func TempDir(t testing.TB) string {
	t.Helper()
	if IsBenchmark(t) {
		return t.TempDir()
	}
	dir, err := os.MkdirTemp(TempRoot(), "cg-test-") //nolint:usetesting // t.TempDir cannot be told where
	Must(t, err)
	t.Cleanup(func() { Must(t, os.RemoveAll(dir)) })
	return dir
}

// IsBenchmark reports whether t is being timed.
func IsBenchmark(t testing.TB) bool {
	_, timed := t.(*testing.B)
	return timed
}

// TempRoot returns the folder in which TempDir makes its own.
func TempRoot() string {
	if memoryIsUsable() {
		return memory
	}
	return os.TempDir()
}

const memory = "/dev/shm"

// memoryIsUsable is false on a Mac, which has no such folder, and in most containers, where it is
// small and no program may run from it.
var memoryIsUsable = sync.OnceValue(func() bool {
	const room = 1 << 30
	var system unix.Statfs_t
	if unix.Statfs(memory, &system) != nil || system.Bavail*uint64(system.Bsize) < room {
		return false
	}
	dir, err := os.MkdirTemp(memory, "cg-test-")
	if err != nil {
		return false
	}
	defer os.RemoveAll(dir)
	program := filepath.Join(dir, "program")
	return os.WriteFile(program, nil, 0o700) == nil && unix.Access(program, unix.X_OK) == nil
})
