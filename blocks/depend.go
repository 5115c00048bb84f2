package blocks

import "slices"

// RestsOn returns the blocks that b depends on directly: those it cites, and the statement
// of a proof or a step. Dependence is the closure of this relation. A statement does not
// rest on its proof, so it passes through statements and not through their proofs.
func (x *Index) RestsOn(b *Block) []*Block { return x.blocksWith(groundKeys(b.Statement, b.Cites)) }

func groundKeys(statement string, cites []string) []string {
	if statement == "" || slices.Contains(cites, statement) {
		return cites
	}
	return append([]string{statement}, cites...)
}

func (x *Index) blocksWith(keys []string) (list []*Block) {
	for _, key := range keys {
		if b := x.Block(key); b != nil {
			list = append(list, b)
		}
	}
	return list
}

// Digest covers the hashes of b and of all that b depends on. It does not cover their
// keys, so a renumbering leaves it alone. Notes store it: the rule is a stored format.
func (x *Index) Digest(b *Block) string { return x.digests.Of(b) }

// GroundDigests returns the digests of the blocks that b rests on directly.
func (x *Index) GroundDigests(b *Block) map[string]bool {
	digests := map[string]bool{}
	for _, cited := range x.RestsOn(b) {
		digests[x.Digest(cited)] = true
	}
	return digests
}
