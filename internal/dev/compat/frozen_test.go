package compat

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

// The first release recorded these folders. They are never regenerated: if this fails, the code has to change.
func TestEachGeneratorsReleasedKeysCitationsAndNotesHold(t *testing.T) {
	formats, today := filepath.Join(cgtest.Root(), "testdata", "formats"), cgtest.Binary(t)
	p := &project{Folder: cgtest.NewFolder(t)}
	p.Copy(filepath.Join(formats, "v1-markup"), ".")
	p.Copy(filepath.Join(formats, "v1-markup-indexes"), "gh-pages/blocks")
	p.Write("gh-pages/notes.json", p.Read("notes.json"))
	stored, released := p.entries(false), cgtest.Decoded[[]block](t, p.Read("blocks.json"))

	// The second build goes by what the first has stored.
	for range 2 {
		p.run(today, "site", "build", "--no-inject")
	}
	blocks := p.blocks(today)
	homes := p.checkKeys(released, blocks)
	p.compare("after the upgrade", stored, p.entries(false), homes)
	for _, was := range released {
		i := slices.IndexFunc(blocks, func(b block) bool { return b.Key == was.Key })
		if i < 0 || blocks[i].Label != was.Label {
			t.Errorf("the key or the label of %s is gone", was.Key)
			continue
		}
		cites := blocks[i].Cites
		for _, proof := range those(blocks, func(b block) bool { return b.Key == was.Key+".proof" }) {
			cites = append(cites, proof.Cites...) // A list of "uses" cites from the proof.
		}
		for _, cited := range was.Cites {
			if !slices.Contains(cites, homes[cited]) {
				t.Errorf("%s does not cite %s", was.Key, cited)
			}
		}
	}
	if len(stored) < 100 {
		t.Errorf("there are only %d notes", len(stored))
	}
}
