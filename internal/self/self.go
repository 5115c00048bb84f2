// Package self says how a job or a hook should start this cg later.
package self

import (
	"os"
	"os/exec"
	"path/filepath"
)

// Path prefers cg's name on the PATH, which may be a link that outlives this version.
func Path() (string, error) {
	self, err := os.Executable()
	if err != nil {
		return "", err
	}
	if link, err := exec.LookPath("cg"); err == nil && SameFile(link, self) {
		return filepath.Abs(link)
	}
	return self, nil
}

// SameFile reports whether two paths lead to one file, which exists.
func SameFile(a, b string) bool {
	x, errX := os.Stat(a)
	y, errY := os.Stat(b)
	return errX == nil && errY == nil && os.SameFile(x, y)
}
