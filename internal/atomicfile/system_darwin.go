package atomicfile

import (
	"os"
	"syscall"

	"golang.org/x/sys/unix"
)

func exchange(a, b string) error { return unix.RenamexNp(a, b, unix.RENAME_SWAP) }

func renameExclusive(from, to string) error { return unix.RenamexNp(from, to, unix.RENAME_EXCL) }

// hasWriter cannot tell, since macOS grants ordinary programs no leases. The wait for quiet stands in.
func hasWriter(string) bool { return false }

// inheritFlags keeps the flags that a person sets. The others describe how the old content was stored.
func inheritFlags(f *os.File, old *syscall.Stat_t) {
	if flags := old.Flags & (unix.UF_HIDDEN | unix.UF_NODUMP); flags != 0 {
		_ = unix.Fchflags(int(f.Fd()), int(flags))
	}
}

// handToDisk is the plain fsync, which on a Mac gives the data to the drive and does not wait for the drive's cache.
func handToDisk(f *os.File) error { return unix.Fsync(int(f.Fd())) }

// flushDisk returns when all that was handed to a file's drive would survive a power cut. Go's Sync is F_FULLFSYNC here.
func flushDisk(f *os.File) error { return f.Sync() }
