package public

import (
	"os"

	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/site/internal/notestore"
)

// Publishable returns a set as the branch may have it: placed in the published site, and with
// no text, key or name that readers could not see. The pages must be dated.
func (b *Branch) Publishable(set notestore.Set, published *pin.Site) notestore.Set {
	// What has to stay private still helps to follow a block. A file that is missing only helps less.
	private, _ := os.ReadFile(b.cfg.Output(pin.FileName))
	branch := pin.Branch{Working: b.Working, Listed: func(hash string) (pin.Version, bool) {
		v, ok := b.listed()[hash]
		return v, ok
	}}
	return set.WithRecords(pin.NewFile(private).Records()).Published(published, b.Set, branch)
}

// Lists reports whether the branch's indexes have a block with a hash.
func (b *Branch) Lists(hash string) bool {
	_, ok := b.listed()[hash]
	return ok
}

// listedVersions returns the blocks in the branch's indexes, by hash.
func (b *Branch) listedVersions() map[string]pin.Version {
	pages, _ := b.Pages() // A damaged index vouches for nothing.
	versions := map[string]pin.Version{}
	for _, p := range pages {
		for _, block := range p.Blocks {
			if known, ok := versions[block.Hash]; !ok || block.Key < known.Key {
				versions[block.Hash] = pin.Listed(block)
			}
		}
	}
	return versions
}
