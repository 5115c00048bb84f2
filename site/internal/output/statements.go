package output

import (
	"cmp"
	"encoding/json"
	"fmt"
	"hash/fnv"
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
	length int
	hash   string
	block  *blocks.Block
}

func (s knownStatement) MarshalJSON() ([]byte, error) {
	return json.Marshal([]any{s.length, s.hash, s.block.Page, s.block.Key, s.block.Href()})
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
		return origin{Rest: string(sum.Sum(nil))}
	}
	return file{name: statementsFile, from: from, content: func() ([]byte, error) { return json.Marshal(knownStatements(g.Site.Index)) }}
}

func isHomeStatement(b *blocks.Block) bool { return b.IsStatement() && b.SameAs == "" && !b.Solution }

// knownStatements returns the statements by the hash of their first letters, the longest first.
// Those that have the same letters as another are left out, since a panel could be either.
func knownStatements(site *blocks.Index) map[string][]knownStatement {
	byHead := map[string][]knownStatement{}
	count := map[string]int{}
	for _, p := range site.Pages() {
		for _, b := range p.Blocks {
			if !isHomeStatement(b) {
				continue
			}
			letters := lettersOf(bodyOf(p, b))
			if len(letters) < headLetters {
				continue
			}
			head := hashOf(letters[:headLetters])[8:]
			s := knownStatement{len(letters), hashOf(letters), b}
			byHead[head] = append(byHead[head], s)
			count[s.hash]++
		}
	}
	for head, list := range byHead {
		list = slices.DeleteFunc(list, func(s knownStatement) bool { return count[s.hash] > 1 })
		slices.SortStableFunc(list, func(a, b knownStatement) int { return cmp.Compare(b.length, a.length) })
		byHead[head] = list
	}
	return byHead
}

func bodyOf(p *blocks.Page, b *blocks.Block) string {
	return p.Body(b)
}

func hashOf(letters []rune) string {
	sum := fnv.New64a()
	_, _ = sum.Write([]byte(string(letters)))
	return fmt.Sprintf("%016x", sum.Sum64())
}

var (
	equationNumbering = regexp.MustCompile(`^(\\(label|tag\*?)\s*\{[^{}]*\}|\\(begin|end)\{(equation|displaymath)\*?\}|\(\d[\d.]*\))`)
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
		followsWord := previous < unicode.MaxASCII && (previous == '_' || unicode.IsLetter(previous) || unicode.IsDigit(previous))
		if at >= skipTo && (r == '\\' || r == '(' && !followsWord) {
			skipTo = at + len(equationNumbering.FindString(text[at:]))
		}
		previous = r
		isLetter := unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.Is(unicode.Sm, r) && !strings.ContainsRune("|>~", r)
		if at >= skipTo && isLetter && r <= 0xffff {
			letters = append(letters, r)
		}
	}
	return letters
}
