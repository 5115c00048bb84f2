package blocks

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"sync"
)

// A KeyTable finds the blocks of a site by their keys, and by the keys and labels that stored notes and threads have for them.
type KeyTable struct {
	*pageTable
	blocks  []*Block // without the second of two with one key
	byKey   map[string]*Block
	aliases map[string]string
	clashes []Clash

	byFoldedKey func() map[string][]*Block
	shells      func() map[string]*Block
}

// NewKeyTable returns that of some scanned pages. It changes none of them.
func NewKeyTable(scanned []*Page, aliases map[string]string) *KeyTable {
	pages := newPageTable(scanned)
	count := 0
	for _, p := range pages.pages {
		count += len(p.Blocks)
	}
	k := &KeyTable{pageTable: pages, blocks: make([]*Block, 0, count), byKey: make(map[string]*Block, count), aliases: map[string]string{}}
	for b := range k.All() {
		if first := k.byKey[b.Key]; first != nil {
			k.clashes = append(k.clashes, Clash{first, b})
			continue
		}
		k.byKey[b.Key] = b
		k.blocks = append(k.blocks, b)
	}
	// A block's former key leads to it as an alias of the author's would.
	for b := range k.All() {
		if b.Former != "" && k.byKey[b.Former] == nil {
			k.aliases[b.Former] = b.Key
		}
	}
	maps.Copy(k.aliases, aliases)
	k.byFoldedKey = sync.OnceValue(k.groupByFoldedKey)
	k.shells = sync.OnceValue(k.shellsByScope)
	return k
}

// Len returns the number of keys.
func (k *KeyTable) Len() int { return len(k.blocks) }

// Block returns the block that has exactly this key, or nil.
func (k *KeyTable) Block(key string) *Block { return k.byKey[key] }

// Find returns the block that a key names, also by an alias or as it was before cg, or nil.
// To know which block an earlier one became, use package pin.
func (k *KeyTable) Find(key string) *Block {
	if b := cmp.Or(k.Block(k.Alias(key)), k.Block(key)); b != nil {
		return b
	}
	return cmp.Or(k.withID(k.Alias(key)), k.hiding(k.Alias(key)))
}

// withID finds a key from before cg, such as workspace/step-1, if one block has that workspace and id.
func (k *KeyTable) withID(key string) *Block {
	workspace, id := splitKey(key)
	if strings.Contains(id, "/") { // This is a page-scoped key whose block went. Another page's step-1 is not that block.
		return nil
	}
	return sole(slices.DeleteFunc(slices.Clone(k.byFoldedKey()[strings.ToLower(key)]), func(b *Block) bool {
		in, _ := splitKey(b.Key)
		return b.ID != id || in != workspace
	}))
}

// OnPage settles a key from before cg that fits several blocks, such as workspace/step-1,
// by the page that was written down with it. It returns nil if that page has no such id.
func (k *KeyTable) OnPage(page, key string) *Block {
	workspace, _ := splitKey(key)
	for _, name := range [...]string{page, workspace + "/" + strings.TrimPrefix(page, "./")} { // two workspaces may have a page of that name
		p := k.PageNamed(name)
		if p == nil {
			continue
		}
		for _, b := range p.Blocks {
			if key == p.Workspace+"/"+b.ID {
				return b
			}
		}
	}
	return nil
}

// Labelled finds a block by its key or its GitHub label, in any letter case or under an alias.
// It returns nil unless exactly one block fits.
func (k *KeyTable) Labelled(text string) *Block {
	text = strings.TrimSpace(text)
	if b := k.Find(text); b != nil {
		return b
	}
	if b := sole(k.byFoldedKey()[strings.ToLower(text)]); b != nil {
		return b
	}
	for old := range k.aliases {
		if strings.EqualFold(old, text) || strings.EqualFold(Label(old), text) {
			return k.Find(old)
		}
	}
	return nil
}

// groupByFoldedKey lists each block under its key, its label and workspace/id, all in lower case.
func (k *KeyTable) groupByFoldedKey() map[string][]*Block {
	groups := make(map[string][]*Block, len(k.blocks))
	for b := range k.All() {
		workspace, _ := splitKey(b.Key)
		list := []string{strings.ToLower(b.Key), b.Label}
		if b.ID != "" {
			list = append(list, strings.ToLower(workspace+"/"+b.ID))
		}
		slices.Sort(list)
		for _, key := range slices.Compact(list) {
			groups[key] = append(groups[key], b)
		}
	}
	return groups
}

// Alias follows [aliases] to today's key. A statement's alias holds for its proofs too.
func (k *KeyTable) Alias(key string) string {
	for range len(k.aliases) {
		if next, ok := k.aliases[key]; ok {
			key = next
		} else if i := strings.LastIndex(key, ".proof"); i > 0 && k.aliases[key[:i]] != "" {
			key = k.aliases[key[:i]] + key[i:]
		} else {
			break
		}
	}
	return key
}

// FormerLabels returns, for each key that an alias leads to, the labels of its old keys.
func (k *KeyTable) FormerLabels() map[string][]string {
	labels := map[string][]string{}
	for old := range k.aliases {
		for _, key := range [...]string{old, old + ".proof"} {
			if today := k.Alias(key); k.Block(today) != nil && today != key && !slices.Contains(labels[today], Label(key)) {
				labels[today] = append(labels[today], Label(key))
				slices.Sort(labels[today])
			}
		}
	}
	return labels
}

// hiding returns the block of the page whose scope a key is in, if that page hides its blocks.
// Stored notes and threads have such keys, made from the ids of headings that only a browser sees.
func (k *KeyTable) hiding(key string) *Block {
	return k.shells()[key[:max(strings.LastIndexByte(key, '/'), 0)]]
}

func (k *KeyTable) shellsByScope() map[string]*Block {
	byScope := map[string]*Block{}
	for _, p := range k.pages {
		if p.HidesBlocks() {
			byScope[p.Scope] = p.OwnBlock()
		}
	}
	return byScope
}
