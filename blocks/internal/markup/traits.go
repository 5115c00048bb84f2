package markup

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/net/html/atom"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/dom"
)

// A Box is what an element's markup says of the block that it is.
type Box struct {
	Kind  string
	Class string // the class that gave the kind

	Generated    bool // it is a block by a generator's convention
	NamedByTitle bool // the author's word in its title names the kind better than Kind
	Callout      bool // the markup also serves for other things, so it is no sure sign
}

// traits are what the tables say of an element.
type traits struct {
	roles Role
	box   *Box // nil if it is none
}

// A profile is what the tables say of all elements with one tag and class.
type profile struct {
	traits
	open []*rule // these also ask for an attribute or a place
}

type profileKey struct{ tag, class string }

// profiles remembers them from page to page, since a site repeats a few. Each goroutine takes a map of its own.
var profiles = sync.Pool{New: func() any { return map[profileKey]*profile{} }}

// mostProfiles bounds that memory, since some generators make up a class for each element.
const mostProfiles = 20_000

func (x *ruleIndex) traitsOf(n *dom.Node, known map[profileKey]*profile) traits {
	if n.Is(atom.Html, atom.Body, atom.Main) { // Their classes describe the layout around them.
		return traits{}
	}
	key := profileKey{n.Data, n.Class}
	p := known[key]
	if p == nil {
		if len(known) == mostProfiles {
			clear(known)
		}
		p = newProfile(n, x.forTagAndClass(n))
		known[key] = p
	}
	t := p.traits
	t.try(n, p.open)
	for _, a := range n.Attr {
		t.try(n, x.byAttribute[a.Key])
	}
	return t
}

func (t *traits) try(n *dom.Node, rules []*rule) {
	for _, r := range rules {
		if !r.selector.Match(n.Node) {
			continue
		}
		t.roles |= r.role
		if r.box != nil && t.box == nil {
			t.box = &Box{Kind: cmp.Or(r.box.kind, r.kind), Callout: r.box.callout}
		}
	}
}

func newProfile(n *dom.Node, rules []*rule) *profile {
	p := new(profile)
	var signs []sign
	for _, r := range rules {
		switch {
		case !r.complete:
			p.open = append(p.open, r)
		case r.box != nil:
			signs = append(signs, signOf(n, r))
		default:
			p.roles |= r.role
		}
	}
	for class := range strings.FieldsSeq(n.Class) {
		if codeKinds[strings.ToLower(class)] != "" {
			signs = append(signs, sign{&box{byHand: true}, class, class})
		}
	}
	slices.SortStableFunc(signs, func(a, b sign) int { return indexOfClass(n, a.class) - indexOfClass(n, b.class) })
	p.box = boxOf(n, signs)
	if kind := codeKinds[n.Data]; kind != "" && n.DataAtom == 0 { // <lemma>
		p.box = &Box{Kind: kind}
	}
	return p
}

// A sign is a class that speaks of an element's kind.
type sign struct {
	*box
	class, name string // name is what the class calls the kind, or ""
}

func signOf(n *dom.Node, r *rule) sign {
	s := sign{r.box, r.class, cmp.Or(r.box.kind, r.kind)}
	if s.class != "" {
		return s
	}
	for class := range strings.FieldsSeq(n.Class) {
		if r.name == nil {
			s.class = cmp.Or(s.class, class)
		} else if found := r.name.FindStringSubmatch(class); found != nil {
			return sign{r.box, class, found[1]}
		}
	}
	return s
}

func indexOfClass(n *dom.Node, class string) int { return slices.Index(strings.Fields(n.Class), class) }

// boxOf weighs the signs of an element, which are in the order of its classes.
func boxOf(n *dom.Node, signs []sign) *Box {
	b := new(Box)
	guess := new(Box) // The guess counts if no word of ours names a kind.
	for _, s := range signs {
		b.Generated = b.Generated || !s.byHand && !s.callout
		b.NamedByTitle = b.NamedByTitle || s.namedByTitle
		switch kind := codeKinds[strings.ToLower(s.name)]; {
		case s.decorates:
		case s.family:
			guess = &Box{Kind: strings.TrimSuffix(strings.Fields(n.Class)[0], "-like"), Class: s.class}
		case kind == "":
			if guess.Class == "" || s.name != "" && !s.callout {
				guess = &Box{Kind: strings.ToLower(s.name), Class: s.class, Callout: s.callout}
			}
		case outranks(kind, b.Kind) && (kind != b.Kind || b.Callout):
			b.Kind = kind
			b.Class = s.class
			b.Callout = s.callout
		}
	}
	if b.Kind == "" && guess.Class != "" {
		b.Kind = cmp.Or(guess.Kind, Statement)
		b.Class = guess.Class
		b.Callout = guess.Callout
		b.NamedByTitle = true
	}
	if b.Kind == "" {
		return nil
	}
	return b
}

// outranks settles two kinds among an element's classes. Quarto gives every statement the
// class "theorem", and sphinx-proof the class "proof".
func outranks(kind, earlier string) bool {
	if earlier == "theorem" {
		return kind != Proof
	}
	return earlier == "" || earlier == Proof || earlier == kind
}
