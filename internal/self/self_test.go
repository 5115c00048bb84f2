package self

import (
	"os"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

func TestALinkOnThePathIsPreferredOnlyIfItLeadsHere(t *testing.T) {
	program, err := os.Executable()
	cgtest.Must(t, err)
	f := cgtest.NewFolder(t)
	t.Setenv("PATH", f.Dir)
	f.Write("cg", "#!/bin/sh\n")
	if got, err := Path(); got != program {
		t.Errorf("beside another cg: %s, %v", got, err)
	}
	f.Remove("cg")
	cgtest.Must(t, os.Symlink(program, f.Path("cg")))
	if got, err := Path(); got != f.Path("cg") {
		t.Errorf("beside a link: %s, %v", got, err)
	}
}
