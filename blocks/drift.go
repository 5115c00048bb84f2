package blocks

import (
	"regexp"
	"slices"
	"strings"
)

// saysTheSame reports whether a copy says what its home says. It may have other words for a link
// where one of the two has just a label, and it may leave out entries of a closing list of fields,
// such as "status: proved".
func (x *Index) saysTheSame(b, home *Block) bool {
	if b.BodyHash == home.BodyHash {
		return true
	}
	labelled := map[*Block]bool{}
	for _, either := range [...]*Block{b, home} {
		p := x.byPath[either.Page]
		for _, l := range p.linksIn(either.Span) {
			if text := p.Text[l.Span.Start:l.Span.End]; strings.HasPrefix(text, "`") || siteLabel.MatchString(text) {
				labelled[x.printedAt(l)] = true
			}
		}
	}
	delete(labelled, nil)
	claim, fields := x.sayings(b, labelled)
	homeClaim, homeFields := x.sayings(home, labelled)
	return claim != "" && claim == homeClaim && !slices.ContainsFunc(fields, func(f string) bool { return !slices.Contains(homeFields, f) })
}

var field = regexp.MustCompile(`^- \*\*[^*:]{1,30}(?::\*\*|\*\*:)`)

// sayings returns b's text after its title, without spaces: what comes before its first field, and each passage from there on.
// A link to one of the labelled blocks counts as that block's key.
func (x *Index) sayings(b *Block, labelled map[*Block]bool) (claim string, fields []string) {
	p := x.byPath[b.Page]
	links := p.linksIn(b.Span)
	for _, passage := range p.Passages(b) {
		var said strings.Builder
		done := max(passage.Span.Start, min(b.TitleSpan.End, passage.Span.End))
		for _, l := range links {
			if l.Span.Start < done || l.Span.End > passage.Span.End {
				continue
			}
			if target := x.printedAt(l); labelled[target] {
				said.WriteString(p.Text[done:l.Span.Start] + target.Key)
				done = l.Span.End
			}
		}
		said.WriteString(p.Text[done:passage.Span.End])
		text := strings.Join(strings.Fields(said.String()), "")
		if fields != nil || field.MatchString(passage.Text) {
			fields = append(fields, text)
		} else {
			claim += text
		}
	}
	return claim, fields
}

// printedAt returns the block that a link leads to, be it a copy, or nil.
func (x *Index) printedAt(l Hyperlink) *Block {
	_, b := x.Target(l.Path, l.ID)
	return b
}

// linksIn returns the links whose words lie in a stretch of the page's text.
func (p *Page) linksIn(s Span) (list []Hyperlink) {
	for _, l := range p.Links {
		if !l.Span.IsEmpty() && s.Start <= l.Span.Start && l.Span.End <= s.End {
			list = append(list, l)
		}
	}
	return list
}
