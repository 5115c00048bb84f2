package notes

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/kept"
)

// A Cause is something that a note's block rests on, and that has changed or gone.
type Cause struct {
	Key   string         `json:"key"` // of the block that holds it; else its name
	Title string         `json:"title"`
	Href  string         `json:"href,omitempty"` // relative to the site's root; empty if it went
	Kind  blocks.UseKind `json:"kind,omitempty"` // empty for a cited block
	Name  string         `json:"name,omitempty"`
	Via   string         `json:"via,omitempty"` // the way to it, unless the block cites or uses it itself

	OrBehind bool `json:"or_behind,omitempty"` // it may be as it was, and rest on what changed
}

// keptGrounds is the content of the file that KeptGrounds names.
type keptGrounds struct {
	Version int             `json:"v"`
	Grounds []blocks.Ground `json:"grounds"`
}

func (n *Note) pinGrounds(site *blocks.Index, b *blocks.Block) {
	n.RestsOn, n.Uses, n.KeptGrounds = map[string]string{}, nil, ""
	for _, cited := range site.RestsOn(b) {
		n.RestsOn[cited.Key] = site.Digest(cited)
	}
	n.gainGrounds(site, b)
}

// gainGrounds gives a current note what it was pinned without, or has lost.
func (n *Note) gainGrounds(site *blocks.Index, b *blocks.Block) {
	if n.Uses == nil {
		n.Uses = site.Pins(b)
	}
	if len(n.RestsOn)+len(n.Uses) > 0 && !n.shelf.Has(n.KeptGrounds) && site.HasText(b) {
		n.keepGrounds(site.Grounds(b))
	}
}

func (n *Note) keepGrounds(grounds []blocks.Ground) {
	if n.KeptGrounds = ""; grounds != nil {
		n.KeptGrounds = n.shelf.Put(keptGrounds{keptVersion, grounds})
	}
}

// grounds returns those that were kept, or nil if they are lost.
func (n *Note) grounds() []blocks.Ground {
	var file keptGrounds
	if !n.shelf.Get(n.KeptGrounds, &file) || file.Version != keptVersion {
		return nil
	}
	return file.Grounds
}

func (n *Note) withholdGrounds(out kept.Shelf, public func(hash string) bool) {
	if out.Has(n.KeptGrounds) {
		return
	}
	grounds := n.grounds()
	for i, g := range grounds {
		grounds[i] = g.Restrict(public)
	}
	n.keepGrounds(grounds)
}

// judgeUpstream works out the state of a note whose own block is as it was. The pins
// decide it, so that it is right without the kept grounds, which only tell the cause better.
func (n *Note) judgeUpstream(site *blocks.Index, b *blocks.Block) {
	broken := n.changedCitations(site, b)
	if site.HasTexts() {
		broken = append(broken, site.BrokenPins(b, n.Uses)...)
	}
	if len(broken) == 0 {
		n.gainGrounds(site, b)
		return
	}
	n.Stale = Upstream
	if exact := site.Changes(b, n.grounds()); len(exact) > 0 && site.HasTexts() {
		n.blame(site, exact)
		return
	}
	for _, c := range broken {
		cause := causeOf(c)
		if cited := site.Block(cause.Key); cited != nil && cited != b && cause.Kind == "" {
			cause.OrBehind = len(site.RestsOn(cited))+len(site.Notation(cited)) > 0
		}
		if !slices.Contains(n.Because, cause) {
			n.Because = append(n.Because, cause)
		}
	}
}

// blame names each thing that has changed once, with the shortest way to it, and keeps the differences.
func (n *Note) blame(site *blocks.Index, changes []blocks.Change) {
	var shown []Change
	for _, c := range changes {
		cause := causeOf(c)
		if slices.ContainsFunc(n.Because, cause.isSame) {
			continue
		}
		n.Because = append(n.Because, cause)
		today := ""
		if c.Now != nil {
			today = site.UseText(*c.Now)
		}
		if c.Before() != "" && (c.Now != nil || !c.Relinked) {
			shown = append(shown, Change{Key: cause.Key, Title: cause.Title, Href: cause.Href, Before: c.Before(), After: today})
		}
	}
	n.show(shown...)
}

func (c Cause) isSame(other Cause) bool { return c.Key == other.Key && c.Title == other.Title }

// changedCitations compares digests and not keys, since a cited block may have been renumbered.
// It names a block only if that is not as it was, whichever has the old key.
func (n *Note) changedCitations(site *blocks.Index, b *blocks.Block) (list []blocks.Change) {
	if len(n.RestsOn) == 0 {
		return nil
	}
	today := site.GroundDigests(b)
	lost := slices.DeleteFunc(slices.Sorted(maps.Keys(n.RestsOn)), func(key string) bool { return today[n.RestsOn[key]] })
	if len(lost) == 0 {
		return nil
	}
	pinned := slices.Collect(maps.Values(n.RestsOn))
	fresh := slices.DeleteFunc(site.RestsOn(b), func(cited *blocks.Block) bool { return slices.Contains(pinned, site.Digest(cited)) })
	for _, key := range lost {
		c := blocks.Change{Was: blocks.Use{Kind: blocks.Citation, Key: key, Title: "something that it cites"}}
		cited := site.Find(key, "")
		if len(fresh) == 1 && len(lost) == 1 {
			cited = fresh[0]
		}
		if slices.Contains(fresh, cited) {
			c.Now = &blocks.Use{Kind: blocks.Citation, Key: cited.Key, Title: cited.Name, Href: cited.Href()}
		} else if len(fresh) >= len(lost) {
			c.Now = &blocks.Use{Kind: blocks.Citation, Key: b.Key, Title: c.Was.Title, Href: b.Href()}
		}
		list = append(list, c)
	}
	return list
}

func causeOf(c blocks.Change) Cause {
	u, via := c.Was, c.Via
	if u.Href = ""; c.Now != nil {
		u = *c.Now
	}
	if c.Relinked {
		u.Title = "the reference to " + c.Was.Title
	}
	switch u.Kind {
	case blocks.Citation:
		u.Kind, u.Name = "", ""
	case blocks.Term:
		via = []string{"the term “" + u.Name + "”"}
	}
	return Cause{Key: cmp.Or(u.Key, u.Name), Title: u.Title, Href: u.Href, Kind: u.Kind, Name: u.Name, Via: strings.Join(via, " → ")}
}

// whyUpstream names the causes.
func (n Note) whyUpstream() string {
	var parts []string
	for _, c := range n.Because {
		part := cmp.Or(c.Title, c.Key)
		if c.OrBehind {
			part += ", or something that it rests on,"
		}
		if c.Href == "" {
			part += " is gone"
		} else {
			part += " changed"
		}
		if c.Via != "" {
			part += ", by way of " + c.Via
		}
		parts = append(parts, part)
	}
	return strings.Join(parts, "; ")
}

// sameUses takes a note that has gained its pins of uses for the one that lacks them.
func sameUses(a, b *Note) bool { return a.Uses == nil || b.Uses == nil || maps.Equal(a.Uses, b.Uses) }

// adoptUses gives a note that has won a merge the pins and the grounds that the other side has in fuller form.
func (n *Note) adoptUses(other *Note) {
	if n.Hash != other.Hash || !maps.Equal(n.RestsOn, other.RestsOn) {
		return
	}
	if n.Uses == nil {
		n.Uses = other.Uses
	}
	if n.KeptGrounds != other.KeptGrounds && maps.Equal(n.Uses, other.Uses) && len(other.shelf.File(other.KeptGrounds)) > len(n.shelf.File(n.KeptGrounds)) {
		n.KeptGrounds = other.KeptGrounds
	}
}
