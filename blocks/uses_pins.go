package blocks

import (
	"slices"
	"strings"
)

// Pins record what a block uses, in a form that notes store:
//
//	equation:eq-rec      a digest of the equation; likewise macro:\K and figure:star.svg
//	term:leaf@w/def-a    the hash of that definition, and a digest of its wording
//	block:w/lem-b        a digest of the equations, macros and figures behind that citation
//
// To check them takes no text, but for a definition whose hash has changed.
type Pins map[string]string

func (u Use) pinName() string {
	if u.Kind == Term {
		return string(Term) + ":" + u.Name + "@" + u.Key
	}
	return string(u.Kind) + ":" + u.Name
}

// pinned returns as much of a use as its pin tells.
func pinned(pinName, digest string) Use {
	kind, name, _ := strings.Cut(pinName, ":")
	u := Use{Kind: UseKind(kind), Name: name, Title: "the " + kind + " " + name, digest: digest}
	switch u.Kind {
	case Term:
		u.Name, u.Key, _ = strings.Cut(name, "@")
		u.Title = definitionOf(u.Name)
	case Citation:
		u.Key, u.Title = name, "something that it cites"
	}
	return u
}

// UseDigest returns what pins a use of the index.
func (x *Index) UseDigest(u Use) string {
	if d := x.Block(u.Key); u.Kind == Term && d != nil {
		return d.Hash + " " + x.Wording(d)
	}
	return u.digest
}

// Pins returns those of a block as it is today, or nil if its text is not at hand.
func (x *Index) Pins(b *Block) Pins {
	if !x.HasText(b) {
		return nil
	}
	pins := Pins{}
	for _, u := range append(x.Uses(b), x.indirectUses(b)...) {
		pins[u.pinName()] = x.UseDigest(u)
	}
	return pins
}

// indirectUses has one use for each citation, which stands for the notation of all that it reaches.
func (x *Index) indirectUses(b *Block) (list []Use) {
	if !x.HasNotation() {
		return nil
	}
	return x.citations(b, x.usage.indirect.Of)
}

func (x *Index) citations(b *Block, digest func(*Block) string) (list []Use) {
	for _, cited := range x.RestsOn(b) {
		list = append(list, Use{Kind: Citation, Name: cited.Key, Key: cited.Key, Title: cited.Name, Href: cited.Href(), digest: digest(cited)})
	}
	return list
}

func (x *Index) notationDigest(b *Block) string {
	var digests []string
	for _, u := range x.Notation(b) {
		digests = append(digests, u.digest)
	}
	slices.Sort(digests)
	return strings.Join(slices.Compact(digests), "")
}
