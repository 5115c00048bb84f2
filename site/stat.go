package site

import (
	"time"

	"golang.org/x/sys/unix"
)

// A stat tells one content of a file from another without reading it. The inode's change
// time is in it because no program can set that back. The zero stat matches nothing.
type stat struct{ Size, Modified, Changed, Inode int64 }

func statOf(name string) stat {
	var s unix.Stat_t
	if unix.Stat(name, &s) != nil {
		return stat{}
	}
	return stat{s.Size, s.Mtim.Nano(), s.Ctim.Nano(), int64(s.Ino)}
}

func (s stat) matches(other stat) bool { return s == other && s != stat{} }

// A file's times move in steps: a tick of the kernel, or on older file systems up to two
// seconds. An edit within the same step as the last one would not show in its stat.
const fineStep, coarseStep = 20 * time.Millisecond, 2 * time.Second

func (s stat) isCoarse() bool { return s.Changed%int64(time.Millisecond) == 0 }

// settled returns s once any further edit would change it, waiting out a fine step.
// If that would take longer, it returns the zero stat, and the file is read again next time.
func (s stat) settled() stat {
	step := fineStep
	if s.isCoarse() {
		step = coarseStep
	}
	wait := step - time.Since(time.Unix(0, s.Changed))
	if wait > fineStep {
		return stat{}
	}
	time.Sleep(wait)
	return s
}
