package source

import (
	"bytes"
	"io"
	"os"
	"path/filepath"
	"slices"
	"sync"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/site/internal/cache"
	"github.com/cwlin4916/collaborative-generation/site/internal/drawn"
	"github.com/cwlin4916/collaborative-generation/site/internal/scriptline"
)

// A file is one HTML file of a folder, or one route of such a file.
type file struct {
	path      string
	workspace *workspace
	stat      cache.Stat

	content    content
	page       *blocks.Page // as its own bytes have it; nil for a fragment, or with err
	err        error
	parsed     bool // The cache did not have it.
	breaksOff  bool
	routeLinks []string // as drawn.RouteLinks gives them
	notAtHand  bool     // It is deployed, and the copy lacks it.

	drawing    *drawn.Page      // nil unless the settings have it drawn
	routes     map[string]*file // those of a drawn file to which the site links
	exceptions blocks.Exceptions
	shown      *blocks.Page     // the page as readers see it: drawn, and with its twins told apart
	unread     *diag.Diagnostic // why that is not whole
}

// scanner returns the one that gives the shown page's keys.
func (f *file) scanner() *blocks.Scanner {
	if f.isDrawn() || f.isRoute() {
		return f.drawing.Scanner.With(f.exceptions)
	}
	return f.workspace.With(f.exceptions)
}

func (f *file) isRoute() bool { return f.drawing != nil && f.drawing.Route != "" }

func (f *file) isDrawn() bool { return f.shown != nil && f.shown.Drawing != "" }

func (f *file) toDraw() *drawn.Page {
	return &drawn.Page{Static: f.page, Scanner: f.workspace.ForDrawing(f.page), Hosts: f.workspace.RenderHosts}
}

// load gives the file its page, and does no more for that than it must.
func (f *file) load(root string, known *scanCache) {
	if f.recall(known) && known.lookUp(f) {
		return
	}
	f.read(root, func(data []byte) {
		if !known.lookUp(f) {
			f.parse(data)
		}
	})
}

// recall notes the file's content without reading it, and reports whether its stat allows that.
func (f *file) recall(known *scanCache) bool {
	last := known.readings[f.path]
	f.content = last.Content
	return last.Stat.Matches(f.stat)
}

var readBuffers = sync.Pool{New: func() any { return new(bytes.Buffer) }}

// read notes the file's content, and lends its bytes to use. Of one that is too large it takes in no more than shows that.
func (f *file) read(root string, use func(data []byte)) {
	f.stat = f.stat.Settled()
	buffer := readBuffers.Get().(*bytes.Buffer)
	defer readBuffers.Put(buffer)
	buffer.Reset()
	in, err := os.Open(filepath.Join(root, f.path))
	if err == nil {
		defer in.Close()
		_, err = buffer.ReadFrom(io.LimitReader(in, blocks.MaxPageSize+1))
	}
	if err != nil {
		f.err = unreadable(f.path, err)
		return
	}
	f.content = contentOf(buffer.Bytes())
	use(buffer.Bytes())
}

func contentOf(data []byte) content {
	c := content{HasMark: bytes.HasPrefix(data, []byte("\ufeff")), ScriptLines: scriptline.Lines(data)}
	c.Scripts, c.Sum = scriptline.Scan(data)
	return c
}

// parse scans bytes whose content has been noted.
func (f *file) parse(data []byte) {
	f.parsed = true
	f.page, f.err = f.workspace.Scan(f.path, data)
	if f.page != nil {
		f.page.Sum = f.content.Sum
		f.breaksOff = breaksOff(data)
	}
	if f.page != nil && f.workspace.siteIsDrawn {
		f.routeLinks = drawn.RouteLinks(f.workspace.siteURL, f.path, data)
	}
}

// moveLines corrects the line numbers of a page that was scanned with its script on other lines, or on none.
func (f *file) moveLines(was []int) {
	if f.page == nil || slices.Equal(was, f.content.ScriptLines) {
		return
	}
	f.page.Renumber(func(line int) int {
		before, _ := slices.BinarySearch(was, line)
		line -= before
		for _, inserted := range f.content.ScriptLines {
			if line >= inserted {
				line++
			}
		}
		return line
	})
}
