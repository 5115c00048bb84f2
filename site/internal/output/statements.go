package output

import (
	"cmp"
	"encoding/hex"
	"encoding/json"
	"hash/fnv"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/parallel"
)

// statements.json lets the script know a statement that a page's own script puts on the screen. It has
// no text, only hashes of letters. The rules are those of assets/script/letters.ts and panels.ts.
const (
	statementsFile = "statements.json"
	headLetters    = 20 // A statement is looked up by so many. One that has fewer could be anyone's.
)

type knownStatement struct {
	Length int    `json:"length"` // It counts letters.
	Hash   string `json:"hash"`
	Page   string `json:"page"`
	Key    string `json:"key"`
	Href   string `json:"href"`
}

func (g Generator) statementsFile() file {
	from := func() origin {
		sum := fnv.New64a()
		for _, p := range g.Site.Pages() {
			for _, b := range p.Blocks {
				if isHomeStatement(b) {
					_, _ = sum.Write([]byte(b.Key + " " + b.Hash + p.Path + "#" + b.Anchor + "\n"))
				}
			}
		}
		return origin{Rest: string(sum.Sum(nil)) + strings.Join(g.Site.Unread(), "\n")}
	}
	return file{name: statementsFile, from: from, content: func() ([]byte, error) { return json.Marshal(g.knownStatements()) }}
}

func isHomeStatement(b *blocks.Block) bool { return b.IsStatement() && b.SameAs == "" && !b.Solution }

// knownStatements returns the statements by the hash of their first letters, the longest first.
// Those that have the same letters as another are left out, since a panel could be either.
func (g Generator) knownStatements() map[string][]knownStatement {
	byHead := g.unreadStatements()
	count := map[string]int{}
	pages := g.Site.Pages()
	spelt := parallel.Map(pages, g.spell)
	for i, p := range pages {
		for position, letters := range spelt[i].Blocks {
			b := p.Blocks[position]
			if letters.Length >= headLetters && isHomeStatement(b) {
				byHead[letters.Head] = append(byHead[letters.Head], knownStatement{letters.Length, letters.Hash, p.Path, b.Key, b.Href()})
				count[letters.Hash]++
			}
		}
	}
	if g.cache != nil {
		g.cache.Spelt = make(map[string]spelling, len(pages))
		for i, p := range pages {
			g.cache.Spelt[p.Path] = spelt[i]
		}
	}
	for head, list := range byHead {
		list = slices.DeleteFunc(list, func(s knownStatement) bool { return count[s.Hash] > 1 })
		slices.SortFunc(list, func(a, b knownStatement) int {
			return cmp.Or(cmp.Compare(b.Length, a.Length), cmp.Compare(a.Key, b.Key))
		})
		byHead[head] = list
	}
	maps.DeleteFunc(byHead, func(_ string, list []knownStatement) bool { return len(list) == 0 })
	return byHead
}

// A spelling is the letters of a page's statements, by position.
type spelling struct {
	Sum    string // of the page and its drawing
	Blocks []letterHashes
}

type letterHashes struct {
	Length     int
	Head, Hash string
}

// spell reads the text of a page only if the last build has not.
func (g Generator) spell(p *blocks.Page) spelling {
	if p.Unread {
		return spelling{}
	}
	now := spelling{Sum: p.Sum + p.DrawingSum}
	if g.cache != nil {
		if last := g.cache.Spelt[p.Path]; last.Sum == now.Sum && len(last.Blocks) == len(p.Blocks) {
			return last
		}
	}
	now.Blocks = make([]letterHashes, len(p.Blocks))
	var letters []byte
	for i, b := range p.Blocks {
		if !b.IsStatement() {
			continue
		}
		letters = appendLetters(letters[:0], p.Body(b))
		now.Blocks[i] = hashesOf(letters)
	}
	return now
}

// unreadStatements returns what the stored file has of the pages that were not read whole.
func (g Generator) unreadStatements() map[string][]knownStatement {
	byHead := map[string][]knownStatement{}
	if g.Stored == nil || g.Site.Unread() == nil {
		return byHead
	}
	var stored map[string][]knownStatement
	_ = json.Unmarshal(g.Stored(statementsFile), &stored) // A damaged file has nothing to keep.
	for head, list := range stored {
		byHead[head] = slices.DeleteFunc(list, func(s knownStatement) bool {
			p := g.Site.Page(s.Page)
			return p == nil || !p.Unread
		})
	}
	return byHead
}

// hashesOf gives none for too few letters.
func hashesOf(letters []byte) letterHashes {
	length := utf8.RuneCount(letters)
	if length < headLetters {
		return letterHashes{}
	}
	rest := letters
	for range headLetters {
		_, size := utf8.DecodeRune(rest)
		rest = rest[size:]
	}
	return letterHashes{length, hashOf(letters[:len(letters)-len(rest)])[8:], hashOf(letters)}
}

func hashOf(letters []byte) string {
	sum := fnv.New64a()
	_, _ = sum.Write(letters)
	return hex.EncodeToString(sum.Sum(nil))
}

var (
	equationNumbering = regexp.MustCompile(`^(\\(label|tag\*?)\s*\{[^{}]*\}|\\(begin|end)\{(equation|displaymath)\*?\}|\(\d[\d.]*\))`)
	markdownOnly      = regexp.MustCompile(`^(!\[[^\]]*\]\([^)]*\)|\]\((https?:|mailto:|//)[^)]*\)|\[footnote:)`)
	listMarks         = regexp.MustCompile(`^([ \t*>#-]*\(?(\d+|[a-zA-Z]|[ivxIVX]+)[.)]\B)+`)
)

// mayNumber spares equationNumbering most of the commands in a formula.
func mayNumber(rest string) bool {
	return rest != "" && strings.IndexByte("ltbe0123456789", rest[0]) >= 0
}

// appendLetters adds as much of some Markdown with TeX as any rendering of it has too.
func appendLetters(letters []byte, markdown string) []byte {
	text := norm.NFKC.String(markdown)
	for at := 0; at < len(text); {
		rest := text[at:]
		r, size := utf8.DecodeRuneInString(rest)
		skip := 0
		if at == 0 || text[at-1] == '\n' {
			skip = lengthOfListMarks(rest)
		}
		switch {
		case skip > 0, r == ' ':
		case 'a' <= r && r <= 'z':
			letters = append(letters, rest[0])
		case isLetter(r):
			letters = append(letters, rest[:size]...)
		case (r == '\\' || r == '(') && mayNumber(rest[1:]):
			skip = len(equationNumbering.FindString(rest))
		case r == '!' || r == '[' || r == ']':
			skip = len(markdownOnly.FindString(rest))
		}
		at += max(skip, size)
	}
	return letters
}

func lengthOfListMarks(text string) int {
	line, _, _ := strings.Cut(text, "\n")
	return len(listMarks.FindString(line))
}

// isLetter counts digits and the signs of mathematics too, but for those that Markdown uses.
func isLetter(r rune) bool {
	return r <= 0xffff && (unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.Is(unicode.Sm, r) && !strings.ContainsRune("|>~", r))
}
