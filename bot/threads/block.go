package threads

import (
	"cmp"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/bot/internal/prose"
)

// Block is the block that a thread is about, as the pages had it when the thread was last
// placed. It is zero if there is none.
type Block struct {
	Key, Label, Page, Anchor string
	// Seen is the hash of the block as the reader saw it, or "" if the thread doesn't say.
	Seen string
}

// Place finds the block of every thread in today's pages. Threads that arrive later are
// placed in them too.
func (m *Mirror) Place(index *blocks.Index) {
	m.index = index
	for _, t := range m.threads {
		m.place(t)
	}
}

func (m *Mirror) place(t *Thread) {
	if m.index == nil {
		return
	}
	var block Block
	if b, seen := locate(t, m.index); b != nil {
		block = Block{Key: b.Key, Label: b.Label, Page: b.Page, Anchor: b.Anchor, Seen: seen}
	}
	if block != t.Block {
		t.Block = block
		m.changed[t.Number] = true
	}
}

func locate(t *Thread, x *blocks.Index) (b *blocks.Block, seen string) {
	footer, title := t.Footer, titleKey(t.Title)
	// The footer's hash counts only for the key beside it: a reader who corrects the
	// title means another block.
	if !strings.EqualFold(title, footer.Key) {
		if b = cmp.Or(typed(x, title), earlier(x, footer, title)); b != nil && b != typed(x, footer.Key) {
			return b, ""
		}
	}
	if footer.Key != "" {
		if b = x.Find(footer.Key, footer.Hash); b != nil {
			return b, footer.Hash
		}
		// With a hash, a key that Find does not know is mistyped, or its block went.
		for _, key := range [...]string{footer.Key, title} {
			if b = cmp.Or(typed(x, key), earlier(x, footer, key)); b != nil && (footer.Hash == "" || strings.EqualFold(b.Key, key) || b.Hash == footer.Hash) {
				return b, footer.Hash
			}
		}
	}
	for _, label := range t.Labels {
		if b = exact(x, label); b != nil {
			return b, ""
		}
	}
	for _, c := range slices.Backward(t.Comments[1:]) {
		// Unquoting costs more than looking, so it is done only where there may be a key.
		if c.Spoken() && (c.Author.Maintainer || c.Author.ID == t.Author().ID) && mentioned(x, c.Body) != nil {
			if b = mentioned(x, prose.Unquoted(c.Body)); b != nil {
				return b, ""
			}
		}
	}
	return nil, ""
}

func exact(x *blocks.Index, key string) *blocks.Block {
	if !strings.ContainsAny(key, "/~") {
		return nil
	}
	return x.Lookup(key)
}

// earlier finds a key from before cg, such as workspace/step-1, on the footer's page.
func earlier(x *blocks.Index, footer Footer, key string) *blocks.Block {
	if footer.Page == "" || footer.Hash != "" || !strings.Contains(key, "/") {
		return nil
	}
	return x.OnPage(footer.Page, key)
}

// typed finds a key that may have punctuation around it. It tries without that first,
// since on a page drawn by script, any key is a block.
func typed(x *blocks.Index, word string) *blocks.Block {
	bare := strings.TrimRight(strings.TrimLeft(word, "(*_'‘“"), ".,:;!?)*_'’”")
	if b := exact(x, bare); b != nil || bare == word {
		return b
	}
	return exact(x, word)
}

// mentioned returns the block of the first known key in text.
func mentioned(x *blocks.Index, text string) *blocks.Block {
	for {
		slash := strings.IndexByte(text, '/')
		if slash < 0 {
			return nil
		}
		start, end := strings.LastIndexFunc(text[:slash], endsKey)+1, len(text)
		if n := strings.IndexFunc(text[slash:], endsKey); n >= 0 {
			end = slash + n
		}
		if b := typed(x, strings.ToValidUTF8(text[start:end], "")); b != nil {
			return b
		}
		text = text[end:]
	}
}
