package atomicfile

import (
	"errors"
	"io/fs"
	"os"
	"syscall"

	"github.com/cwlin4916/collaborative-generation/internal/parallel"
)

// A Replacement is one file for ReplaceAll, which fills in Err as Replace would return it.
type Replacement struct {
	Path      string
	Was, Data []byte
	Err       error

	old fs.FileInfo
}

// ReplaceAll is Replace for many files that exist. It writes all the new ones, waits for the disk
// once, and only then puts each in its place. One file's failure does not stop the others.
func ReplaceAll(list []*Replacement) {
	const few = 8 // To wait for the whole disk takes longer than to wait for so many files.
	if len(list) <= few {
		parallel.All(list, func(r *Replacement) { r.Err = Replace(r.Path, r.Was, r.Data, 0o644) })
		return
	}
	parallel.All(list, func(r *Replacement) { r.Err = r.prepare() })
	flushed := map[any]error{} // by device
	for _, r := range list {
		if r.Err != nil {
			continue
		}
		device := r.old.Sys().(*syscall.Stat_t).Dev
		if _, done := flushed[device]; !done {
			flushed[device] = flushDiskOf(temporary(r.Path))
		}
		r.Err = flushed[device]
	}
	parallel.All(list, func(r *Replacement) {
		if r.Err == nil {
			r.Err = swapIfStill(temporary(r.Path), r.Path, r.Was, r.Data)
		}
		if r.Err != nil {
			_ = os.Remove(temporary(r.Path))
		}
	})
}

// prepare leaves the new content in the file's temporary one.
func (r *Replacement) prepare() (err error) {
	r.Path, r.old, err = resolve(r.Path)
	if err != nil {
		return err
	}
	if r.old == nil {
		return ErrChanged
	}
	AwaitQuiet(r.old, quiet)
	later := func(_, _ string) error { return nil }
	return replace(r.Path, r.old, 0o644, later, func(tmp *os.File) error {
		_, err := tmp.Write(r.Data)
		return errors.Join(err, handToDisk(tmp))
	})
}

func flushDiskOf(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	return errors.Join(flushDisk(f), f.Close())
}
