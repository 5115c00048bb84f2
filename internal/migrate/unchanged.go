package migrate

import (
	"slices"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/internal/words"
)

// unchanged returns the indexes of another reading that were made from a page's bytes as they are today.
func (m *migration) unchanged(path string) (list []*index) {
	if !m.IsRead(path) {
		return nil
	}
	for _, s := range m.stored {
		if x := s.index(path); x.Sum == m.Page(path).Sum && x.Sum != "" && !pin.Comparable(x.Hash) {
			list = append(list, x)
		}
	}
	return list
}

// indexedKey returns the key that a stored index has for a version, if its page is still what that index was made from.
func (m *migration) indexedKey(v pin.Version) (key string, ok bool) {
	for _, x := range m.unchanged(v.Page) {
		if b, ok := x.block(v); ok {
			return b.Key, true
		}
		if v.Hash == x.Hash {
			return v.Key, true
		}
	}
	return "", false
}

// indexedKind returns the kind that a stored index has for a version, or "".
func (m *migration) indexedKind(v pin.Version) string {
	for _, s := range m.stored {
		if b, ok := s.index(v.Page).block(v); ok {
			return b.Kind
		}
	}
	return ""
}

// block returns the one with a version's hash. Of twins it takes the one with its key, or else the first.
func (x *index) block(v pin.Version) (b indexedBlock, ok bool) {
	twins := x.byHash[v.Hash]
	if len(twins) == 0 {
		return indexedBlock{}, false
	}
	i := slices.IndexFunc(twins, func(b indexedBlock) bool { return b.Key == v.Key })
	return twins[max(i, 0)], true
}

// isInUnchangedFile reports whether the bytes of a version's page show that it was not edited. A script
// may take a text from another file, so those of a drawn page do only for a text that they hold.
func (m *migration) isInUnchangedFile(v pin.Version) bool {
	return slices.ContainsFunc(m.unchanged(v.Page), func(x *index) bool { return x.Drawing == "" || v.Text == "" || m.fileHolds(v) })
}

// fileHolds reports whether nearly all words of a version are in its page's file, in whatever markup.
func (m *migration) fileHolds(v pin.Version) bool {
	file, _ := blocks.SplitRoute(v.Page)
	held := m.fileWords.Get(file, func() map[string]bool { return m.wordsIn(file) })
	all := wordSet(v.Text)
	count := 0
	for word := range all {
		if held[word] {
			count++
		}
	}
	return count > 0 && float64(count) >= nearlyAll*float64(len(all))
}

func (m *migration) wordsIn(file string) map[string]bool {
	if m.PageBytes == nil {
		return nil
	}
	data, _ := m.PageBytes(file) // A file that cannot be read holds no text.
	return wordSet(string(data))
}

func wordSet(text string) map[string]bool {
	set := map[string]bool{}
	for _, word := range words.Split(text) {
		set[word] = true
	}
	return set
}
