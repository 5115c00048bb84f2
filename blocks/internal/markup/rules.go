package markup

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/andybalholm/cascadia"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/dom"
)

// Trying every selector on every element would take many times as long as parsing the page. So
// each selector is filed under something that its subject must have, and is tried only there.

// A rule is one selector of a generator's table.
type rule struct {
	selector cascadia.Sel
	role     Role
	box      *box
	kind     string         // that KIND stands for
	name     *regexp.Regexp // compiled from box.name
	class    string         // that it is filed under

	subject  cascadia.Sel // what it asks of the element's tag and class
	complete bool         // it asks for nothing else
}

// A ruleIndex has the rules of all generators.
type ruleIndex struct {
	byClass     map[string][]*rule
	byAttribute map[string][]*rule
	others      []*rule // these ask for a tag, or for a part of a class
}

var allRules = sync.OnceValue(func() *ruleIndex {
	x := &ruleIndex{byClass: map[string][]*rule{}, byAttribute: map[string][]*rule{}}
	for _, g := range generators {
		for role, selectors := range g.roles {
			for _, selector := range splitGroup(selectors) {
				x.add(selector, rule{role: role})
			}
		}
		for i := range g.boxes {
			x.addBox(&g.boxes[i])
		}
	}
	return x
})

func (x *ruleIndex) addBox(b *box) {
	r := rule{box: b}
	if b.name != "" {
		r.name = regexp.MustCompile(b.name)
	}
	for _, selector := range splitGroup(b.selector) {
		if !strings.Contains(selector, "KIND") {
			x.add(selector, r)
			continue
		}
		for name, kind := range codeKinds {
			ofKind := r
			ofKind.kind = kind
			x.add(strings.ReplaceAll(selector, "KIND", name), ofKind)
		}
	}
}

// splitGroup returns the selectors of a list.
func splitGroup(selectors string) []string { return splitAt(selectors, ",") }

// splitAt splits a selector at each of some signs that stands in no brackets.
func splitAt(selector, signs string) (parts []string) {
	depth, start := 0, 0
	for i, r := range selector {
		switch {
		case r == '(', r == '[':
			depth++
		case r == ')', r == ']':
			depth--
		case depth == 0 && strings.ContainsRune(signs, r):
			parts = append(parts, strings.TrimSpace(selector[start:i]))
			start = i + 1
		}
	}
	return append(parts, strings.TrimSpace(selector[start:]))
}

var (
	// tagAndClass matches what a compound selector starts with, as far as that is about the tag and the class.
	tagAndClass = regexp.MustCompile(`^[\w-]*(?:\.[\w-]+|\[class(?:#=\(.*\)|[^\]]*)\])*`)
	firstClass  = regexp.MustCompile(`^[\w-]*\.([\w-]+)`)
	attribute   = regexp.MustCompile(`^(?:\[([\w-]+)|#)`)
)

func (x *ruleIndex) add(selector string, r rule) {
	compounds := splitAt(selector, " >+~")
	compound := compounds[len(compounds)-1]
	subject := tagAndClass.FindString(compound)
	r.selector = mustParse(selector)
	r.complete = subject == selector
	if named := attribute.FindStringSubmatch(compound); subject == "" && named != nil {
		key := cmp.Or(named[1], "id")
		x.byAttribute[key] = append(x.byAttribute[key], &r)
		return
	}
	r.subject = mustParse(cmp.Or(subject, "*"))
	if class := firstClass.FindStringSubmatch(subject); class != nil {
		r.class = class[1]
		x.byClass[r.class] = append(x.byClass[r.class], &r)
	} else {
		x.others = append(x.others, &r)
	}
}

func mustParse(selector string) cascadia.Sel {
	parsed, err := cascadia.Parse(selector)
	if err != nil {
		panic("the selector " + selector + " of a generator: " + err.Error())
	}
	return parsed
}

// forTagAndClass returns the rules that may match an element with n's tag and class.
func (x *ruleIndex) forTagAndClass(n *dom.Node) []*rule {
	list := slices.Clone(x.others)
	for class := range strings.FieldsSeq(n.Class) {
		list = append(list, x.byClass[class]...)
	}
	return slices.DeleteFunc(list, func(r *rule) bool { return !r.subject.Match(n.Node) })
}
