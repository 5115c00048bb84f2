package blocks

import (
	"cmp"
	"net/url"
	"path"
	"slices"
	"strings"
)

// Find returns the block that a key names, also by an alias or as it was before cg, or nil.
// To know which block an earlier one became, use package pin.
func (x *Index) Find(key string) *Block {
	if b := cmp.Or(x.Block(x.Alias(key)), x.Block(key)); b != nil {
		return b
	}
	return cmp.Or(x.withID(x.Alias(key)), x.hiding(x.Alias(key)))
}

// withID finds a key from before cg, such as workspace/step-1, if one block has that workspace and id.
func (x *Index) withID(key string) *Block {
	workspace, id := splitKey(key)
	if strings.Contains(id, "/") { // a page-scoped key, whose block went. Another page's step-1 is not that block.
		return nil
	}
	return only(slices.DeleteFunc(slices.Clone(x.byName()[strings.ToLower(key)]), func(b *Block) bool { return b.ID != id }), workspace)
}

// PageNamed finds a page by a name that something other than cg wrote down: its path, its
// URL, or its path under the workspace. It returns nil unless exactly one page fits.
func (x *Index) PageNamed(name string) *Page {
	if p := x.byPath[name]; p != nil || name == "" {
		return p
	}
	if u, err := url.Parse(name); err == nil {
		name = u.Path
	}
	name = strings.TrimLeft(name, "./")
	for tail, more := name, true; more && tail != ""; _, tail, more = strings.Cut(tail, "/") {
		if p, _ := x.Target(tail, ""); p != nil {
			return p
		}
	}
	var found *Page
	for _, p := range x.pages {
		if p.Scope == strings.TrimSuffix(name, path.Ext(name)) || strings.HasSuffix(p.Path, "/"+name) || strings.HasSuffix(p.Path, "/"+name+".html") {
			if found != nil {
				return nil
			}
			found = p
		}
	}
	return found
}

// OnPage settles a key from before cg that fits several blocks, such as workspace/step-1,
// by the page that was written down with it. It returns nil if that page has no such id.
func (x *Index) OnPage(page, key string) *Block {
	workspace, _ := splitKey(key)
	for _, name := range [...]string{page, workspace + "/" + strings.TrimPrefix(page, "./")} { // two workspaces may have a page of that name
		p := x.PageNamed(name)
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
func (x *Index) Labelled(text string) *Block {
	text = strings.TrimSpace(text)
	if b := x.Find(text); b != nil {
		return b
	}
	if b := only(x.byName()[strings.ToLower(text)], ""); b != nil {
		return b
	}
	for old := range x.aliases {
		if strings.EqualFold(old, text) || strings.EqualFold(Label(old), text) {
			return x.Find(old)
		}
	}
	return nil
}

// names returns, in lower case, what a block may be called: its key, its label, workspace/id.
func names(b *Block) []string {
	workspace, _ := splitKey(b.Key)
	list := []string{strings.ToLower(b.Key), b.Label}
	if b.ID != "" {
		list = append(list, strings.ToLower(workspace+"/"+b.ID))
	}
	slices.Sort(list)
	return slices.Compact(list)
}

// only returns the single block of the list that is in the workspace, or in any for "".
func only(list []*Block, workspace string) (found *Block) {
	for _, b := range list {
		if in, _ := splitKey(b.Key); workspace == "" || in == workspace {
			if found != nil {
				return nil
			}
			found = b
		}
	}
	return found
}

// Alias follows [aliases] to today's key. A statement's alias holds for its proofs too.
func (x *Index) Alias(key string) string {
	for range len(x.aliases) {
		if next, ok := x.aliases[key]; ok {
			key = next
		} else if i := strings.LastIndex(key, ".proof"); i > 0 && x.aliases[key[:i]] != "" {
			key = x.aliases[key[:i]] + key[i:]
		} else {
			break
		}
	}
	return key
}

// FormerLabels returns, for each key that an alias leads to, the labels of its old keys.
func (x *Index) FormerLabels() map[string][]string {
	labels := map[string][]string{}
	for old := range x.aliases {
		for _, key := range [...]string{old, old + ".proof"} {
			if today := x.Alias(key); x.Block(today) != nil && today != key && !slices.Contains(labels[today], Label(key)) {
				labels[today] = append(labels[today], Label(key))
				slices.Sort(labels[today])
			}
		}
	}
	return labels
}

// hiding returns the block of the page whose scope a key is in, if that page hides its blocks.
// Stored notes and threads have such keys, made from the ids of headings that only a browser sees.
func (x *Index) hiding(key string) *Block {
	return x.shells()[key[:max(strings.LastIndexByte(key, '/'), 0)]]
}

func (x *Index) shellsByScope() map[string]*Block {
	byScope := map[string]*Block{}
	for _, p := range x.pages {
		if p.HidesBlocks() {
			byScope[p.Scope] = p.OwnBlock()
		}
	}
	return byScope
}
