package output

import (
	"cmp"
	"encoding/json"
	"fmt"
	"hash/fnv"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/cwlin4916/collaborative-generation/blocks"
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
	for _, p := range g.Site.Pages() {
		for _, b := range p.Blocks {
			if p.Unread || !isHomeStatement(b) {
				continue
			}
			letters := lettersOf(p.Body(b))
			if len(letters) < headLetters {
				continue
			}
			head := hashOf(letters[:headLetters])[8:]
			s := knownStatement{len(letters), hashOf(letters), p.Path, b.Key, b.Href()}
			byHead[head] = append(byHead[head], s)
			count[s.Hash]++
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

func hashOf(letters []rune) string {
	sum := fnv.New64a()
	_, _ = sum.Write([]byte(string(letters)))
	return fmt.Sprintf("%016x", sum.Sum64())
}

var (
	equationNumbering = regexp.MustCompile(`^(\\(label|tag\*?)\s*\{[^{}]*\}|\\(begin|end)\{(equation|displaymath)\*?\}|\(\d[\d.]*\))`)
	markdownOnly      = regexp.MustCompile(`^(!\[[^\]]*\]\([^)]*\)|\]\((https?:|mailto:|//)[^)]*\)|\[footnote:)`)
	listMarks         = regexp.MustCompile(`^([ \t*>#-]*\(?(\d+|[a-zA-Z]|[ivxIVX]+)[.)]\B)+`)
)

// lettersOf reduces Markdown with TeX to what any rendering of it has too.
func lettersOf(markdown string) (letters []rune) {
	text := norm.NFKC.String(markdown)
	skipTo := 0
	previous := '\n'
	for at, r := range text {
		if at >= skipTo && previous == '\n' {
			skipTo = at + len(listMarks.FindString(text[at:]))
		}
		if at >= skipTo && (r == '\\' || r == '(') {
			skipTo = at + len(equationNumbering.FindString(text[at:]))
		}
		if at >= skipTo && (r == '!' || r == '[' || r == ']') {
			skipTo = at + len(markdownOnly.FindString(text[at:]))
		}
		previous = r
		isLetter := unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.Is(unicode.Sm, r) && !strings.ContainsRune("|>~", r)
		if at >= skipTo && isLetter && r <= 0xffff {
			letters = append(letters, r)
		}
	}
	return letters
}
