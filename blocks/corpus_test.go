package blocks_test

import (
	"io/fs"
	"os"
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

func TestRealPagesGiveTheExpectedBlocks(t *testing.T) {
	root := cgtest.Corpus(t, "pages")
	scanner, err := blocks.NewScanner(blocks.Rules{SiteURL: "https://example.org/", Name: "w", Dir: "."})
	cgtest.Must(t, err)
	found := map[string]int{}
	cgtest.Must(t, fs.WalkDir(os.DirFS(root), ".", func(name string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(name, ".html") {
			return err
		}
		data, err := fs.ReadFile(os.DirFS(root), name)
		cgtest.Must(t, err)
		page, err := scanner.Scan(name, data)
		cgtest.Must(t, err)
		for _, b := range page.Blocks {
			found[name+"\t"+b.ID+"\t"+b.Kind]++
			if strings.Contains(name, "dep_graph") && b.Kind != blocks.WholePage {
				t.Errorf("the graph page has the block %s", b.Key)
			}
		}
		return nil
	}))
	expected, err := os.ReadFile(cgtest.Corpus(t, "expected.tsv"))
	cgtest.Must(t, err)
	rows := strings.Split(strings.TrimSpace(string(expected)), "\n")[1:]
	var missed []string
	for _, row := range rows {
		if found[row]--; found[row] < 0 {
			missed = append(missed, row)
		}
	}
	t.Logf("found %d of %d; not found: %q", len(rows)-len(missed), len(rows), missed)
	if len(missed)*100 > len(rows)*2 {
		t.Error("that is under 98%")
	}
}
