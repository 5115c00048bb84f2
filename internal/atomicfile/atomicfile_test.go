package atomicfile_test

import (
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/atomicfile"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

func TestHolds(t *testing.T) {
	f, long := cgtest.NewFolderOnDisk(t), strings.Repeat("0123456789", 20_000)
	texts := []string{"", "0", long[:1<<16], long, long + "!", long + "?"}
	for i, stored := range texts {
		f.Write("file", stored)
		for j, asked := range texts {
			if got := atomicfile.Holds(f.Path("file"), []byte(asked)); got != (i == j) {
				t.Errorf("a file with text %d holds text %d: %v", i, j, got)
			}
		}
	}
	if atomicfile.Holds(f.Path("missing"), nil) || atomicfile.Holds(f.Path("."), nil) {
		t.Error("what is no file holds the empty text")
	}
}

func TestWriteKeepsTheModeAndTheLink(t *testing.T) {
	f := cgtest.NewFolderOnDisk(t)
	f.Write("target", "old")
	cgtest.Must(t, errors.Join(os.Chmod(f.Path("target"), 0o664), os.Symlink("target", f.Path("link"))))
	for _, want := range []bool{true, false} {
		if changed, err := atomicfile.WriteDurable(f.Path("link"), []byte("new"), 0o600); changed != want || err != nil {
			t.Errorf("changed is %v, want %v; error %v", changed, want, err)
		}
	}
	info, err := os.Stat(f.Path("target"))
	cgtest.Must(t, err)
	if f.Read("target") != "new" || info.Mode().Perm() != 0o664 {
		t.Errorf("the target has %q, with mode %v", f.Read("target"), info.Mode())
	}
}

func TestAFailedStreamLeavesTheOldFileAndNoOther(t *testing.T) {
	f := cgtest.NewFolderOnDisk(t)
	f.Write("dir/file", "old")
	failure := errors.New("the disk is full")
	err := atomicfile.Stream(f.Path("dir/file"), 0o600, func(out io.Writer) error {
		_, _ = io.WriteString(out, "half")
		return failure
	})
	if entries, _ := os.ReadDir(f.Path("dir")); !errors.Is(err, failure) || len(entries) != 1 || f.Read("dir/file") != "old" {
		t.Errorf("error %v, files %v, content %q", err, entries, f.Read("dir/file"))
	}
}

func TestUpdateStartsOverWithWhatWasSavedMeanwhile(t *testing.T) {
	for name, c := range map[string]struct {
		before    string // "" is no file
		meanwhile func(*cgtest.Folder)
		want      string
	}{
		"saved":   {"old", func(f *cgtest.Folder) { f.Write("file", "theirs") }, "theirs+ours"},
		"created": {"", func(f *cgtest.Folder) { f.Write("file", "theirs") }, "theirs+ours"},
		"deleted": {"old", func(f *cgtest.Folder) { f.Remove("file") }, "+ours"},
	} {
		t.Run(name, func(t *testing.T) {
			f := cgtest.NewFolderOnDisk(t)
			if c.before != "" {
				f.Write("file", c.before)
			}
			interfere := sync.OnceFunc(func() { c.meanwhile(f) })
			_, err := atomicfile.Update(f.Path("file"), 0o600, func(old []byte) ([]byte, error) {
				interfere()
				return append(slices.Clone(old), "+ours"...), nil
			})
			if files := f.Files(); err != nil || len(files) != 1 || files["file"] != c.want {
				t.Errorf("error %v, files %q", err, files)
			}
		})
	}
}

func TestReplaceRemovesOnlyWhatWasRead(t *testing.T) {
	f := cgtest.NewFolderOnDisk(t)
	f.Write("file", "theirs")
	if err := atomicfile.Replace(f.Path("file"), []byte("old"), nil, 0o600); !errors.Is(err, atomicfile.ErrChanged) || f.Read("file") != "theirs" {
		t.Errorf("error %v", err)
	}
	if err := atomicfile.Replace(f.Path("file"), []byte("theirs"), nil, 0o600); err != nil || len(f.Files()) > 0 {
		t.Errorf("error %v, files %q", err, f.Files())
	}
}
