package atomicfile

import (
	"errors"
	"os"
	"slices"
	"syscall"

	"golang.org/x/sys/unix"
)

func exchange(a, b string) error {
	return unix.Renameat2(unix.AT_FDCWD, a, unix.AT_FDCWD, b, unix.RENAME_EXCHANGE)
}

func renameExclusive(from, to string) error {
	return unix.Renameat2(unix.AT_FDCWD, from, unix.AT_FDCWD, to, unix.RENAME_NOREPLACE)
}

// hasWriter reports whether a program has the file open for writing: the kernel then refuses
// a lease on it. A network's file system refuses one for reasons of its own.
func hasWriter(path string) bool {
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	var system unix.Statfs_t
	if unix.Fstatfs(int(f.Fd()), &system) != nil || slices.Contains(networkSystems, uint32(system.Type)) {
		return false
	}
	_, err = unix.FcntlInt(f.Fd(), unix.F_SETLEASE, unix.F_RDLCK)
	return errors.Is(err, unix.EAGAIN)
}

var networkSystems = []uint32{unix.NFS_SUPER_MAGIC, unix.CIFS_SUPER_MAGIC, unix.SMB2_SUPER_MAGIC}

func inheritFlags(*os.File, *syscall.Stat_t) {}

// handToDisk has nothing to do, since flushDisk writes every file.
func handToDisk(*os.File) error { return nil }

// flushDisk returns when all that was written to a file's file system would survive a power cut.
func flushDisk(f *os.File) error { return unix.Syncfs(int(f.Fd())) }
