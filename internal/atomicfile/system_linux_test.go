package atomicfile_test

import (
	"errors"
	"os"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/atomicfile"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

func TestAFileThatIsOpenForWritingIsPutBack(t *testing.T) {
	f := cgtest.NewFolderOnDisk(t)
	writer, err := os.Create(f.Path("file"))
	cgtest.Must(t, err)
	_, err = writer.WriteString("half")
	cgtest.Must(t, err)
	for _, data := range [][]byte{[]byte("ours"), nil} {
		if err := atomicfile.Replace(f.Path("file"), []byte("half"), data, 0o600); !errors.Is(err, atomicfile.ErrChanged) {
			t.Errorf("replacing it by %q: %v", data, err)
		}
	}
	_, err = writer.WriteString(" and half")
	cgtest.Must(t, errors.Join(err, writer.Close()))
	if files := f.Files(); len(files) != 1 || files["file"] != "half and half" {
		t.Errorf("the files are %q", files)
	}
}
