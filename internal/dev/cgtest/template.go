package cgtest

import (
	"io/fs"
	"os"
	"sync"
	"testing/fstest"
)

// A Template is a folder that many tests start from. The first to need it makes it, and all get a copy.
type Template struct {
	mu    sync.Mutex
	files fstest.MapFS
}

// CopyTo copies the template into a folder. If there is none yet, it is what setUp returns.
func (template *Template) CopyTo(f *Folder, setUp func() *Folder) {
	f.T.Helper()
	Must(f.T, os.CopyFS(f.Dir, template.get(setUp)))
}

func (template *Template) get(setUp func() *Folder) fs.FS {
	template.mu.Lock()
	defer template.mu.Unlock()
	if template.files == nil {
		template.files = setUp().snapshot()
	}
	return template.files
}

// snapshot outlasts the folder, which ends with its test.
func (f *Folder) snapshot() fstest.MapFS {
	files := fstest.MapFS{}
	Must(f.T, fs.WalkDir(os.DirFS(f.Dir), ".", func(name string, d fs.DirEntry, err error) error {
		if err == nil {
			files[name] = &fstest.MapFile{Mode: d.Type()}
		}
		return err
	}))
	for name, content := range f.Files() {
		files[name].Data = []byte(content)
	}
	return files
}
