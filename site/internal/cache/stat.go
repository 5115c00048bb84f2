package cache

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"time"

	"golang.org/x/sys/unix"
)

// A Stat tells one content of a file from another without reading it. The inode's change
// time is in it because no program can set that back. The zero Stat matches nothing.
type Stat struct{ Size, Modified, Changed, Inode int64 }

// StatOf returns the zero Stat if there is no such file.
func StatOf(name string) Stat {
	var s unix.Stat_t
	if unix.Stat(name, &s) != nil {
		return Stat{}
	}
	return Stat{s.Size, s.Mtim.Nano(), s.Ctim.Nano(), int64(s.Ino)}
}

// Matches reports whether both are of the same content.
func (s Stat) Matches(other Stat) bool { return s == other && s != Stat{} }

// A file's times move in steps: a tick of the kernel, or on older file systems up to two
// seconds. An edit within the same step as the last one would not show in its stat.
const fineStep, coarseStep = 20 * time.Millisecond, 2 * time.Second

// IsCoarse reports whether the file system seems to keep times in coarse steps.
func (s Stat) IsCoarse() bool { return s.Changed%int64(time.Millisecond) == 0 }

// Settled returns s once any further edit would change it, waiting out a fine step.
// If that would take longer, it returns the zero Stat, and the file is read again next time.
func (s Stat) Settled() Stat {
	step := fineStep
	if s.IsCoarse() {
		step = coarseStep
	}
	wait := step - time.Since(time.Unix(0, s.Changed))
	if wait > fineStep {
		return Stat{}
	}
	time.Sleep(wait)
	return s
}

func (s Stat) appendTo(out []byte) []byte {
	for _, n := range [...]int64{s.Size, s.Modified, s.Changed, s.Inode} {
		out = binary.AppendVarint(out, n)
	}
	return out
}

// A Stamp names the state of many files, so that one comparison shows that none has changed.
type Stamp struct {
	files []byte
	blind bool
}

// Add takes one more file into the stamp.
func (s *Stamp) Add(name string, stat Stat) {
	s.files = stat.appendTo(append(append(s.files, name...), 0))
	s.blind = s.blind || stat == Stat{}
}

// Digest names the state of the files, or is "" if a change of one might not show.
func (s *Stamp) Digest() string {
	if s.blind {
		return ""
	}
	return Digest(sha256.Sum256(s.files))
}

// Equal reports whether two stamps show no difference.
func (s *Stamp) Equal(other *Stamp) bool { return bytes.Equal(s.files, other.files) }
