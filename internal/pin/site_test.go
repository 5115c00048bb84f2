package pin_test

import (
	"fmt"
	"strings"
	"sync"
	"testing"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/depend"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/notes"
)

var sharedScanner = sync.OnceValues(func() (*blocks.Scanner, error) {
	return blocks.NewScanner(blocks.Rules{SiteURL: "https://example.org/", Name: "w", Dir: "."})
})

// siteAt indexes pages, given as their bodies by path.
func siteAt(t testing.TB, bodies map[string]string) *pin.Site {
	t.Helper()
	scanner, err := sharedScanner()
	cgtest.Must(t, err)
	var pages []*blocks.Page
	for path, body := range bodies {
		page, err := scanner.Scan(path, []byte(cgtest.Page(body)))
		cgtest.Must(t, err)
		pages = append(pages, page)
	}
	return pin.NewSite(depend.New(blocks.NewIndex(pages, nil), nil))
}

// siteOf indexes pages, given by their bodies, as p0.html, p1.html and so on.
func siteOf(t testing.TB, bodies ...string) *pin.Site {
	t.Helper()
	byPath := map[string]string{}
	for i, body := range bodies {
		byPath[fmt.Sprintf("p%d.html", i)] = body
	}
	return siteAt(t, byPath)
}

// graphs returns a site of the chapters 1.html, 2.html and so on, after some replacements.
func graphs(t *testing.T, chapters []string, edits ...string) *pin.Site {
	t.Helper()
	byPath := map[string]string{}
	for i, body := range chapters {
		byPath[fmt.Sprint(i+1, ".html")] = strings.NewReplacer(edits...).Replace(body)
	}
	return siteAt(t, byPath)
}

// stored returns the notes as they come back from notes.json and the file of records.
func stored(t *testing.T, list []notes.Note) []notes.Note {
	t.Helper()
	return withFile(t, list, pin.Marshal(notes.Pins(list)))
}

// withFile returns the notes as they come back from notes.json and a file of records with some content.
func withFile(t *testing.T, list []notes.Note, records []byte) []notes.Note {
	t.Helper()
	parsed, err := notes.Parse("notes.json", notes.Marshal(list))
	cgtest.Must(t, err)
	return notes.Attach(parsed, pin.NewFile(records).Records(), func(string) []byte { return nil })
}
