package threads

import (
	"reflect"
	"slices"
	"strings"
	"unicode"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/bot/internal/markdown"
	"github.com/cwlin4916/collaborative-generation/internal/migrate"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
)

// Block is the block that a thread is about, as the pages had it when the thread was last
// placed. It is zero if there is none.
type Block struct {
	Key, Name, Label, Page, Anchor string
	// Seen is the hash of the block as the reader saw it, or "" if the thread doesn't say.
	Seen string
}

// Place finds the block of every thread in today's pages. Threads that arrive later are
// placed in them too.
func (m *Mirror) Place(site *pin.Site) {
	m.site = NewLocator(site)
	for _, t := range m.threads {
		m.place(t)
	}
}

func (m *Mirror) place(t *Thread) {
	if m.site == nil {
		return
	}
	block := Block{}
	pinned := t.Pin
	names := t.Names
	s := &search{Locator: m.site, t: t, siteURL: m.cfg.Site.URL}
	if b, seen := s.locate(); b != nil {
		b = m.site.Home(b)
		block = Block{Key: b.Key, Name: b.Name, Label: b.Label, Page: b.Page, Anchor: b.Anchor, Seen: seen}
		names = t.namesFor(b, s.claim)
		if m.site.IsRead(b.Page) {
			pinned = m.site.Locate(b, t.Pin.Records())
		}
	}
	if !pin.Comparable(block.Seen) {
		block.Seen = "" // It cannot tell whether the block was edited since.
	}
	names.Stray = ""
	for _, label := range names.Labels {
		if label != block.Label && t.HasLabel(label) && isAnother(m.site.Site, label, block.Key) {
			names.Stray = label
		}
	}
	moved := pinned.Key != t.Pin.Key || pinned.Hash != t.Pin.Hash || pinned.Memory != t.Pin.Memory
	if moved || block != t.Block || !reflect.DeepEqual(names, t.Names) {
		m.changed[t.Number] = true
	}
	t.Block = block
	t.Pin = pinned
	t.Names = names
}

// isAnother reports whether a label names a block that is neither the one with a key nor a copy of it.
func isAnother(site *pin.Site, label, key string) bool {
	b := site.Labelled(label)
	return b != nil && site.Home(b).Key != key
}

// A Locator finds the blocks of threads in one version of the pages. It changes no thread.
type Locator struct {
	*pin.Site
	follow func(pin.Pin) *blocks.Block
}

// NewLocator returns the one for a site. Several goroutines may use it.
func NewLocator(site *pin.Site) *Locator { return &Locator{site, migrate.Follower(site)} }

// NamedBy returns the block that a thread's words name, or nil.
func (l *Locator) NamedBy(t *Thread) *blocks.Block {
	b, _ := (&search{Locator: l, t: t}).locate()
	if b == nil {
		return nil
	}
	return l.Home(b)
}

// BlockOf returns what has become of a thread's block, or nil. It reads the thread's words only if
// no poll has placed it, as before the first deploy.
func (l *Locator) BlockOf(t *Thread) *blocks.Block {
	if t.Block.Key == "" {
		return l.NamedBy(t)
	}
	return l.follow(t.Pin)
}

// A search looks for the block that a thread names: in its title, its footer, its labels or its comments.
type search struct {
	*Locator
	t       *Thread
	siteURL string // "" if no address is to be looked up anew
	claim   string // the name that was last looked up
}

func (s *search) locate() (_ *blocks.Block, seen string) {
	t := s.t
	footer := t.Footer
	title := titleKey(t.Title)
	// The footer's hash counts only for the key beside it: a reader who corrects the
	// title means another block.
	if !strings.EqualFold(title, footer.Key) {
		footers := s.typed(footer.Key)
		if b := s.onPage(title); b != nil && b != footers {
			return b, ""
		}
	}
	if footer.Key != "" {
		if b := s.onPage(footer.Key); b != nil {
			return b, footer.Hash
		}
	}
	for _, label := range t.Labels {
		if b := s.exact(label); b != nil {
			return b, ""
		}
	}
	for _, c := range slices.Backward(t.Comments[1:]) {
		// Unquoting costs more than looking, so it is done only where there may be a key.
		if t.mayNameBlock(&c) && s.mentioned(c.Body) != nil {
			if b := s.mentioned(markdown.Unquoted(c.Body)); b != nil {
				return b, ""
			}
		}
	}
	return s.byName(), ""
}

// mayNameBlock reports whether a comment is by somebody who can say what the thread is about.
func (t *Thread) mayNameBlock(c *Comment) bool {
	return c.Spoken() && (c.Author.SpeaksForSite() || c.Author.ID == t.Author().ID)
}

// exact returns the block that the thread means by a key or a label.
func (s *search) exact(name string) *blocks.Block {
	footer := s.t.Footer
	s.claim = name
	switch {
	case !strings.ContainsAny(name, "/~"):
		return nil
	case s.t.knows(name):
		return s.follow(s.t.Pin)
	case footer.Hash != "" && (strings.EqualFold(name, footer.Key) || name == blocks.Label(footer.Key)):
		return s.asSeen()
	}
	return s.Labelled(name)
}

// asSeen returns the block that the reader saw, of which the footer has the key and the hash.
func (s *search) asSeen() *blocks.Block {
	t := s.t
	key := t.Footer.Key
	keyed := s.Labelled(t.Footer.Key)
	if keyed != nil && strings.EqualFold(keyed.Key, key) {
		key = keyed.Key
	}
	if b := s.Follow(pin.Known(key, t.Footer.Hash)); b != nil {
		return b
	}
	// It was edited before the thread was first placed, and its key is a counter, which alone places nothing.
	if keyed != nil && quotes(t.Comments[0].Text(), s.TextOf(keyed)) {
		return keyed
	}
	return nil
}

// quotes reports whether a comment quotes a line of a text. It goes by letters, since formulas are written otherwise.
func quotes(comment, text string) bool {
	const telling = 20
	letters := func(s string) string {
		return strings.Join(strings.FieldsFunc(s, func(r rune) bool { return !unicode.IsLetter(r) }), "")
	}
	for line := range strings.Lines(comment) {
		if quote := letters(line); strings.HasPrefix(line, ">") && len(quote) >= telling && strings.Contains(letters(text), quote) {
			return true
		}
	}
	return false
}

// onPage is typed, and finds a key from before cg, such as workspace/step-1, on the footer's page.
func (s *search) onPage(key string) *blocks.Block {
	footer := s.t.Footer
	if b := s.typed(key); b != nil || footer.Page == "" || footer.Hash != "" || !strings.Contains(key, "/") || s.t.knows(key) {
		return b
	}
	return s.OnPage(footer.Page, key)
}

// typed finds a key that may have punctuation around it. It tries without that first,
// since on a page drawn by script, any key is a block.
func (s *search) typed(word string) *blocks.Block {
	bare := strings.TrimRight(strings.TrimLeft(word, "(*_'‘“"), ".,:;!?)*_'’”")
	if b := s.exact(bare); b != nil || bare == word {
		return b
	}
	return s.exact(word)
}

// mentioned returns the block of the first known key in text.
func (s *search) mentioned(text string) *blocks.Block {
	for {
		slash := strings.IndexByte(text, '/')
		if slash < 0 {
			return nil
		}
		start := strings.LastIndexFunc(text[:slash], endsKey) + 1
		end := len(text)
		if n := strings.IndexFunc(text[slash:], endsKey); n >= 0 {
			end = slash + n
		}
		if b := s.typed(strings.ToValidUTF8(text[start:end], "")); b != nil {
			return b
		}
		text = text[end:]
	}
}
