package blocks

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/markup"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/outline"
)

// anchorPrefix starts the fragment that the script leads to a block without an id.
const anchorPrefix = "cg-"

// scope returns what the page-scoped keys of a page start with: workspace/page.
func (s *Scanner) scope(page string) string {
	name := s.inWorkspace(page)
	name = strings.TrimSuffix(strings.TrimSuffix(name, path.Ext(name)), "/index")
	if s.route != "" {
		name += "/" + RouteName(s.route)
	}
	return s.rules.Name + "/" + spell(name)
}

// spell writes a name so that a key can stand in an issue's title and in a Markdown link.
func spell(name string) string {
	unsafe := func(r rune) bool {
		switch r {
		case '[', ']', '"', '\\', '<', '>', '|', '`':
			return true
		}
		return unicode.IsSpace(r)
	}
	if !strings.ContainsFunc(name, unsafe) {
		return name
	}
	var out strings.Builder
	inRun := false
	for _, r := range name {
		if !unsafe(r) {
			out.WriteRune(r)
		} else if !inRun {
			out.WriteByte('-')
		}
		inRun = unsafe(r)
	}
	return out.String()
}

func splitKey(key string) (workspace, rest string) {
	workspace, rest, _ = strings.Cut(key, "/")
	return workspace, rest
}

// CounterPattern returns the pattern for page_scoped that fits an id which a generator
// numbers anew on each page, or "" for any other id.
func CounterPattern(id string) string { return markup.PageScope(id) }

// IsKeyedByID reports whether b's key ends in its id.
func (b *Block) IsKeyedByID() bool { return b.ID != "" && strings.HasSuffix(b.Key, spell(b.ID)) }

// IsKeyedByKind reports whether b's key ends in its kind and a number, as that of one without an id does.
func (b *Block) IsKeyedByKind() bool { return strings.HasPrefix(path.Base(b.Key), spell(b.Kind)+"-") }

// HasCounterID reports whether a generator made up b's id, by counting or from the text.
func (b *Block) HasCounterID() bool { return markup.IsCounter(b.ID) }

// A namer hands out the keys of one page.
type namer struct {
	*assembly
	taken  map[string]bool
	twins  map[string]int // how many have found a counter taken
	proofs map[*Block]int // how many have taken their key from a statement
}

// giveKeys names the blocks. Those with the better claim to a key come first, so that
// a block which is put in takes none from a block with an id or a printed number.
func (a *assembly) giveKeys() {
	k := namer{a, make(map[string]bool, len(a.found)), map[string]int{}, map[*Block]int{}}
	counts := map[string]int{}
	ordinals := make([]int, len(a.found))
	for i, found := range a.found {
		counts[found.Kind]++
		ordinals[i] = counts[found.Kind]
		if found.OuterKind != "" && !found.OnlyHeads {
			counts[found.OuterKind]++
		}
		if found.OuterKind != "" && found.Naming == outline.ByCounter {
			a.page.Blocks[i].Former = a.ownScope() + "/" + spell(found.OuterKind+"-"+strconv.Itoa(counts[found.OuterKind]))
		}
	}
	for _, round := range [...]func(b *Block, found *outline.Block, ordinal int){k.byID, k.byNumber, k.byOrdinal, k.byStatement, k.byTitle} {
		for i, b := range a.page.Blocks {
			if b.Key == "" {
				round(b, a.found[i], ordinals[i])
			}
		}
	}
}

func (k namer) byID(b *Block, found *outline.Block, _ int) {
	key, onPage := k.keyFromID(found)
	switch {
	case key == "":
	case k.exceptions.KeepExtension && onPage && k.exceptions.yields(key):
		k.give(b, k.ownScope()+"/"+spell(found.ID))
	case k.exceptions.yields(key) && found.Kind != Section, b.YieldsKey && k.taken[key]:
		b.ID = ""
		found.ID = ""
		found.IDNode = nil
		found.Naming = outline.ByCounter
	default:
		k.give(b, key)
	}
}

// keyFromID returns the key that a block's id or pin makes, if any, and whether that is page-scoped.
func (a *assembly) keyFromID(found *outline.Block) (key string, onPage bool) {
	switch found.Naming {
	case outline.ByPin:
		return a.rules.Name + "/" + spell(found.PinnedKey()), false
	case outline.ByID:
		// To a pattern a slash is special, and in an id it is not.
		if !matchesAny(a.rules.PageScoped, strings.ReplaceAll(found.ID, "/", "-")) {
			return a.rules.Name + "/" + spell(found.ID), false
		}
		fallthrough
	case outline.ByIDOnPage:
		return a.page.Scope + "/" + spell(found.ID), true
	}
	return "", false
}

func (k namer) byNumber(b *Block, found *outline.Block, _ int) {
	if found.Naming != outline.ByCounter || b.Kind == Proof {
		return
	}
	if found.Number != "" {
		k.count(b, found, found.Number)
	}
}

func (k namer) byOrdinal(b *Block, found *outline.Block, ordinal int) {
	if found.Naming == outline.ByCounter {
		k.count(b, found, strconv.Itoa(ordinal))
	}
}

// count gives a block a key such as workspace/page/lemma-2, or lemma-2_2 if that is taken.
func (k namer) count(b *Block, found *outline.Block, number string) {
	k.giveOnPage(b, spell(b.Kind+"-"+number))
	b.Former = cmp.Or(b.Former, k.formerKey(found))
}

// byTitle names the page, a page that is a statement, and a section without an id. They come last,
// so that they take no key from any other block.
func (k namer) byTitle(b *Block, _ *outline.Block, _ int) {
	switch b.Kind {
	case WholePage:
		k.giveOnPage(b, WholePage)
		b.Anchor = ""
	case Section:
		k.giveOnPage(b, cmp.Or(slug(b.Title), Section))
	default:
		k.giveOnPage(b, b.Kind+"-1")
	}
}

// slug returns the first words of a title, without its number and its TeX commands, as part of a key.
func slug(title string) string {
	const most = 6
	title = strings.TrimLeft(texCommand.ReplaceAllString(title, " "), "0123456789.) ")
	list := strings.FieldsFunc(strings.ToLower(title), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return strings.Join(list[:min(len(list), most)], "-")
}

var texCommand = regexp.MustCompile(`\\[a-zA-Z]+`)

func (k namer) giveOnPage(b *Block, stem string) {
	name := stem
	for k.isTaken(name) {
		k.twins[stem]++
		name = stem + "_" + strconv.Itoa(k.twins[stem]+1)
	}
	k.give(b, k.ownScope()+"/"+name)
	b.Anchor = anchorPrefix + name
}

func (k namer) isTaken(name string) bool {
	element, _ := k.outline.WithID(anchorPrefix + name)
	return element != nil || k.taken[k.ownScope()+"/"+name]
}

// formerKey returns the key that a block had, or was taken to have, from the id of a figure in it.
func (k namer) formerKey(found *outline.Block) string {
	if found.FigureID == "" {
		return ""
	}
	key, _ := k.keyFromID(&outline.Block{Naming: outline.ByID, ID: found.FigureID})
	return key
}

func (k namer) byStatement(b *Block, found *outline.Block, ordinal int) {
	if found.Naming != outline.ByStatement {
		return
	}
	k.prove(b, k.block(found.Statement))
	if b.Key == "" {
		k.count(b, found, strconv.Itoa(ordinal))
		return
	}
	// A proof is also known by the id of the heading that announces its statement.
	statement := found.Statement
	if heading := statement.Around; statement.ID == "" && heading.IsSection() && heading.OuterKind == statement.Kind && heading.ID != "" {
		key, _ := k.keyFromID(&outline.Block{Naming: heading.OuterNaming, ID: heading.ID})
		b.Former = key + k.nextProof(k.block(heading))
	}
}

// nextProof returns what the key of a block's next proof ends in: .proof, and then .proof-2.
func (k namer) nextProof(b *Block) string {
	k.proofs[b]++
	if k.proofs[b] == 1 {
		return ".proof"
	}
	return ".proof-" + strconv.Itoa(k.proofs[b])
}

// prove gives a proof a key that starts with its statement's.
func (k namer) prove(proof, statement *Block) {
	for statement != nil && statement.Key != "" && proof.Key == "" {
		suffix := k.nextProof(statement)
		if !proof.YieldsKey || !k.taken[statement.Key+suffix] {
			k.give(proof, statement.Key+suffix)
		}
	}
}

// scriptAnchor returns the fragment that the script leads to a block that no id leads to.
func scriptAnchor(b *Block) string { return anchorPrefix + path.Base(b.Key) }

func (k namer) give(b *Block, key string) { b.Key, b.Label, k.taken[key] = key, Label(key), true }

// ownScope is the page's scope, unless the page has to keep out of another's way.
func (a *assembly) ownScope() string {
	if a.exceptions.KeepExtension {
		return a.rules.Name + "/" + spell(a.inWorkspace(a.page.Path))
	}
	return a.page.Scope
}

func (e Exceptions) yields(key string) bool { return slices.Contains(e.Keys, key) }
