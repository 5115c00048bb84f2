package compose

import (
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/bot/internal/markdown"
	"github.com/cwlin4916/collaborative-generation/bot/internal/mention"
	"github.com/cwlin4916/collaborative-generation/internal/depend"
	"github.com/cwlin4916/collaborative-generation/internal/tex"
)

// The methods in this file add what the question and the block name, and what all that uses.

var keyInTitle = regexp.MustCompile(`^\s*\[[^\]]*/[^\]]*\]`)

// questionIn returns the words that are to be answered: those that wait, the latest first, and the thread's title.
func questionIn(req ReplyRequest) string {
	const mostBytes = 8_000
	var words []string
	history := historyOf(req.Thread)
	for i, p := range slices.Backward(req.Thread.Posts) {
		if p.Role != Withheld && (p.Waits || i == req.Turn) {
			words = append(words, said(req.Thread, history, i, withheld(req.Thread), (*markdown.History).Said))
		}
	}
	words = append(words, keyInTitle.ReplaceAllString(req.Thread.Title, ""))
	return clip(strings.Join(words, "\n"), mostBytes)
}

// addAsked adds what the question names.
func (g *gatherer) addAsked(question string) {
	a := g.allow(namedBytes)
	asked := g.mentions(question)
	for _, m := range asked {
		a.addMention("the question names", m)
	}
	for _, m := range g.titles().Resembling(question, g.here()) {
		a.addMention("the question nearly names", m)
	}
	for _, m := range asked {
		a.addProofsOf(m.Block)
	}
	g.addNamedCompanions(question)
}

// addNamed adds what the block names without a link, and then what the rest of the thread does:
// "and why does it apply?" is about a theorem that an earlier post named.
func (g *gatherer) addNamed() {
	a := g.guess(namedBytes / 2)
	for _, b := range g.core() {
		for _, m := range g.mentions(clip(g.textOf(b), blockBytes)) {
			if m.Block != nil && m.Block.IsStatement() {
				a.addMention(b.Name+" names", m)
			}
		}
	}
	history := historyOf(g.thread)
	for i, p := range slices.Backward(g.thread.Posts) {
		if p.Role != Withheld && !a.spent() {
			for _, m := range g.mentions(clip(said(g.thread, history, i, withheld(g.thread), (*markdown.History).Said), excerptBytes)) {
				a.addMention("the thread names", m)
			}
		}
	}
}

// core returns the block, with the statement of a proof or step, or the proofs of a statement:
// a question that is asked at the one is often about the other.
func (g *gatherer) core() []*blocks.Block {
	switch {
	case g.block == nil:
		return nil
	case g.block.IsStatement():
		proofs := slices.DeleteFunc(g.proofsOf(g.block), func(b *blocks.Block) bool { return g.isWithheld(g.pages.Page(b.Page), b) })
		return append([]*blocks.Block{g.block}, proofs...)
	case g.statement() != nil:
		return []*blocks.Block{g.block, g.statement()}
	}
	return []*blocks.Block{g.block}
}

// mentions also counts an address on the site as naming what it leads to. A long page that is
// about one statement, such as one with a graph around it, stands for that statement alone.
func (g *gatherer) mentions(text string) (list []mention.Mention) {
	for _, address := range markdown.Links(text) {
		path, fragment, onSite := g.onSite(address)
		page, _ := g.target(path, fragment)
		if !onSite || page == nil {
			continue
		}
		b := g.meantBy(path, fragment)
		list = append(list, mention.Mention{Words: address, Page: page, Block: b})
		if b != nil && fragment == "" && len(page.Text) <= excerptBytes {
			list = append(list, mention.Mention{Words: address, Page: page})
		}
	}
	// Many statements have a report r1, so such a name is left to addNamedCompanions.
	isCompanion := func(m mention.Mention) bool { return m.Block == nil && g.companionsOf(g.pages.Subject(m.Page)) != nil }
	return append(list, slices.DeleteFunc(g.titles().In(text, g.here()), isCompanion)...)
}

func (a *allowance) addMention(who string, m mention.Mention) {
	why := fmt.Sprintf("%s %q", who, m.Words)
	if m.Block == nil {
		a.add(a.pageExcerpt("named-page", why, m.Page), 2*excerptBytes)
		return
	}
	if !a.spent() && !slices.Contains(a.named, m.Block) {
		a.named = append(a.named, m.Block)
	}
	a.addOnce("named-block", why, m.Block)
}

func (a *allowance) addProofsOf(b *blocks.Block) {
	for _, proof := range a.proofsOf(b) {
		a.addOnce("proof", "it proves "+b.Name, proof)
	}
}

// addUsed adds the definitions of the question's own words first, then what the blocks use and cite.
func (g *gatherer) addUsed(question string) {
	a := g.allow(usedBytes)
	for _, term := range g.pages.TermsIn(question, g.block) {
		a.addUse("the question", term)
	}
	users := slices.Concat(g.core(), g.named)
	for depth := range 2 {
		var next []*blocks.Block
		for _, b := range users[:min(len(users), mostLinks)] {
			for _, cited := range g.pages.Cited(b) {
				a.addOnce("cited-block", b.Name+" rests on it", cited)
				next = append(next, cited)
			}
			if depth == 0 {
				for _, used := range g.pages.Uses(b) {
					a.addUse(b.Name, used)
				}
			}
		}
		users = next
	}
	if g.block != nil { // Terms that are too common to mark a note can still be new to a reader.
		for _, term := range g.pages.TermsIn(clip(g.textOf(g.block), excerptBytes), g.block) {
			a.addUse(g.block.Name, term)
		}
	}
}

func (a *allowance) addUse(user string, used *depend.Thing) {
	why := fmt.Sprintf("%s uses %q", user, used.Label)
	holder := a.pages.Block(used.Key)
	switch {
	case used.Kind == depend.Term:
		a.addOnce("definition", why, holder)
	case used.Kind != depend.Equation || a.given[used.ID]:
	case holder == nil || !a.isWithheld(a.pages.Page(holder.Page), holder):
		a.given[used.ID] = true
		about := facts{"label", used.Label, "name", used.Name, "address", a.cfg.Site.URL + used.Href()}
		a.room -= a.m.add(part{rank: background, name: "equation", why: why, facts: about, text: a.pages.ThingText(used)}, min(a.room, excerptBytes))
	}
}

// addMacros defines the macros in the material, those of the question and the block first.
// Where two pages disagree, the block's page wins.
func (g *gatherer) addMacros() {
	g.m.macros = tex.Macros{}
	for _, page := range slices.Backward(g.read) {
		maps.Copy(g.m.macros, g.pages.Macros(page))
	}
	var texts []string
	for _, p := range g.m.parts {
		texts = append(texts, p.text)
		for _, inner := range p.inner {
			texts = append(texts, inner.text)
		}
	}
	g.m.room += g.macroRoom
	definitions := part{rank: aboutBlock, name: "macros", why: "the other parts use them"}
	for _, m := range g.m.macros.Used(strings.Join(texts, "\n")) {
		if line := m.String() + "\n"; definitions.size()+len(line) <= min(macrosBytes, g.m.room) {
			definitions.text += line
		}
	}
	if definitions.text != "" {
		g.m.add(definitions, macrosBytes)
	}
}
