package blocks

import (
	"regexp"
	"strings"

	"github.com/cwlin4916/collaborative-generation/internal/phrase"
)

// saysTheSame reports whether a copy says what its home says. It may have other words for a link
// where one of the two has just a label. Of a closing list of fields, such as "status: proved", it
// may have any that its home's page has.
func (g grouping) saysTheSame(b, home *Block) bool {
	return b.BodyHash == home.BodyHash || g.drift(b, home) == ""
}

// drift says where a copy with another text first departs from its home. It is "" if the two say the same.
func (g grouping) drift(b, home *Block) string {
	labelled := map[*Block]bool{}
	for _, either := range [...]*Block{b, home} {
		for _, l := range g.linksIn(either) {
			text := g.byPath[either.Page].Text[l.Span.Start:l.Span.End]
			if strings.HasPrefix(text, "`") || siteLabel.MatchString(text) {
				labelled[g.printedAt(l)] = true
			}
		}
	}
	claim, fields := g.sayings(b, labelled)
	homeClaim, _ := g.sayings(home, labelled)
	if withoutSpaces(claim) == "" || withoutSpaces(claim) != withoutSpaces(homeClaim) {
		return firstDifference(strings.Fields(claim), strings.Fields(homeClaim))
	}
	known := g.fieldsOf(home)
	for _, f := range fields {
		if !known[withoutSpaces(f)] {
			return "it differs in the paragraph " + quoteStart(f)
		}
	}
	return ""
}

// firstDifference quotes the words of a copy and of its home, from the first that differs.
func firstDifference(copied, home []string) string {
	for len(copied) > 0 && len(home) > 0 && copied[0] == home[0] {
		copied = copied[1:]
		home = home[1:]
	}
	quote := func(words []string) string { return quoteStart(strings.Join(words, " ")) }
	switch {
	case len(copied)+len(home) == 0:
		return "it has other fields"
	case len(copied) == 0:
		return "it lacks " + quote(home)
	case len(home) == 0:
		return "it adds " + quote(copied)
	}
	return "it has " + quote(copied) + " for " + quote(home)
}

func quoteStart(text string) string {
	const longest = 50
	return "“" + phrase.Line(text, longest) + "”"
}

func withoutSpaces(text string) string { return strings.Join(strings.Fields(text), "") }

var field = regexp.MustCompile(`^- \*\*[^*:]{1,30}(?::\*\*|\*\*:|: )`)

// sayings returns b's text after its title: what comes before its first field, and each passage from there on.
func (g grouping) sayings(b *Block, labelled map[*Block]bool) (claim string, fields []string) {
	p := g.byPath[b.Page]
	links := g.linksIn(b)
	isLabelled := func(target *Block) bool { return labelled[target] }
	for _, passage := range p.Passages(b) {
		span := Span{Start: max(passage.Span.Start, min(b.TitleSpan.End, passage.Span.End)), End: passage.Span.End}
		if fields != nil || field.MatchString(passage.Text) {
			fields = append(fields, g.saying(p, span, links, anyBlock))
		} else {
			claim += " " + g.saying(p, span, links, isLabelled)
		}
	}
	return claim, fields
}

// fieldsOf returns the passages that may be a statement's fields: all from its start to the next statement.
func (g grouping) fieldsOf(b *Block) map[string]bool {
	p := g.byPath[b.Page]
	span := Span{Start: b.Span.Start, End: len(p.Text)}
	links := g.linksIn(b)
	for _, next := range p.Blocks[b.Position+1:] {
		if next.IsStatement() && next.Span.Start >= b.Span.End {
			span.End = next.Span.Start
			break
		}
	}
	if b.Around >= 0 {
		links = append(links, g.ownLinks(p.Blocks[b.Around])...)
	}
	fields := map[string]bool{}
	for _, passage := range p.cutAtBreaks(span) {
		fields[withoutSpaces(g.saying(p, passage, links, anyBlock))] = true
	}
	return fields
}

// saying returns a stretch of a page's text. The words of a link to a block that byKey accepts count as that block's key.
func (g grouping) saying(p *Page, span Span, links []Hyperlink, byKey func(*Block) bool) string {
	var said strings.Builder
	done := span.Start
	for _, l := range links {
		if l.Span.IsEmpty() || l.Span.Start < done || l.Span.End > span.End {
			continue
		}
		if target := g.printedAt(l); target != nil && byKey(target) {
			said.WriteString(p.Text[done:l.Span.Start] + target.Key)
			done = l.Span.End
		}
	}
	said.WriteString(p.Text[done:span.End])
	return said.String()
}

// printedAt returns the block that a link leads to, be it a copy, or nil.
func (g grouping) printedAt(l Hyperlink) *Block {
	_, b := g.Target(l.Path, l.ID)
	return b
}
