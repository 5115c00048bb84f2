package compose

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/bot/internal/markdown"
	"github.com/cwlin4916/collaborative-generation/bot/internal/mention"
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
	return clip(strings.Join(append(words, keyInTitle.ReplaceAllString(req.Thread.Title, "")), "\n"), mostBytes)
}

// addNamed goes from what the question names to what the block does, and then the rest of the
// thread: "and why does it apply?" is about a theorem that an earlier post named.
func (r *reading) addNamed(question string) {
	a := r.allow(namedBytes)
	asked := r.mentions(question)
	for _, m := range asked {
		a.addMention("the question names", m)
	}
	for _, m := range r.titles().Resembling(question, r.here()) {
		a.addMention("the question nearly names", m)
	}
	if r.block != nil {
		for _, b := range append([]*blocks.Block{r.block}, r.kin(r.block)...) {
			a.addNamedBy(b)
		}
	}
	history := historyOf(r.thread)
	for i, p := range slices.Backward(r.thread.Posts) {
		if p.Role != Withheld && !a.spent() {
			for _, m := range r.mentions(clip(said(r.thread, history, i, withheld(r.thread), (*markdown.History).Said), excerptBytes)) {
				a.addMention("the thread names", m)
			}
		}
	}
	for _, m := range asked {
		a.addProofs(m.Block)
	}
}

func (a *allowance) addNamedBy(b *blocks.Block) {
	for _, m := range a.mentions(clip(a.textOf(b), blockBytes)) {
		if m.Block != nil && m.Block.IsStatement() {
			a.addMention(titleOf(b)+" names", m)
		}
	}
}

// kin returns the statement of a proof or step, and the proofs of a statement: a question
// that is asked at the one is often about the other.
func (r *reading) kin(b *blocks.Block) []*blocks.Block {
	if statement := r.pages.Block(b.Statement); statement != nil {
		return []*blocks.Block{statement}
	}
	return slices.DeleteFunc(slices.Clone(r.pages.Page(b.Page).Blocks), func(other *blocks.Block) bool {
		return other.Kind != blocks.Proof || other.Statement != b.Key
	})
}

// mentions also counts an address on the site as naming what it leads to.
func (r *reading) mentions(text string) (list []mention.Mention) {
	for _, address := range markdown.Links(text) {
		if path, fragment, onSite := r.onSite(address); onSite {
			if page, b := r.target(path, fragment); page != nil {
				list = append(list, mention.Mention{Words: address, Page: page, Block: b})
			}
		}
	}
	return append(list, r.titles().In(text, r.here())...)
}

func (a *allowance) addMention(who string, m mention.Mention) {
	switch why := fmt.Sprintf("%s %q", who, m.Words); {
	case a.spent():
	case m.Block != nil:
		if !slices.Contains(a.basis, m.Block) {
			a.basis = append(a.basis, m.Block)
		}
		a.addOnce("named-block", why, m.Block)
	case !a.given[m.Page.Path]:
		a.add(a.pagePart("named-page", why, m.Page), 2*excerptBytes)
	}
}

func (a *allowance) addProofs(b *blocks.Block) {
	if b == nil || !b.IsStatement() {
		return
	}
	for _, proof := range a.kin(b) {
		a.addOnce("proof", "it proves "+titleOf(b), proof)
	}
}

func titleOf(b *blocks.Block) string { return cmp.Or(b.Title, b.Key) }

// addUsed adds the definitions of the question's own words first, then what the blocks use and cite.
func (r *reading) addUsed(question string) {
	a := r.allow(usedBytes)
	for _, u := range r.pages.Index.TermsIn(question, r.block) {
		a.addUse("the question", u)
	}
	basis := slices.Clone(r.basis)
	if r.block != nil {
		basis = slices.Insert(basis, 1, r.kin(r.block)...)
	}
	for _, b := range basis {
		for _, u := range r.pages.Index.Uses(b) {
			a.addUse(titleOf(b), u)
		}
	}
	for range 2 {
		var next []*blocks.Block
		for _, b := range basis[:min(len(basis), mostLinks)] {
			for _, cited := range r.pages.Index.RestsOn(b) {
				a.addOnce("cited-block", titleOf(b)+" rests on it", cited)
				next = append(next, cited)
			}
		}
		basis = next
	}
	if r.block != nil { // terms that are too common to mark a note can still be new to a reader
		for _, u := range r.pages.Index.TermsIn(clip(r.textOf(r.block), excerptBytes), r.block) {
			a.addUse(titleOf(r.block), u)
		}
	}
}

func (a *allowance) addUse(user string, u blocks.Use) {
	switch why := fmt.Sprintf("%s uses %q", user, u.Name); u.Kind {
	case blocks.Term:
		a.addOnce("definition", why, a.pages.Block(u.Key))
	case blocks.Equation:
		if id := "equation " + u.Href + u.Name; !a.given[id] {
			a.given[id] = true
			a.add(part{rank: background, name: "equation", why: why, facts: facts{"label", u.Name, "title", u.Title, "address", a.cfg.Site.URL + u.Href}, text: a.pages.UseText(u)}, excerptBytes)
		}
	}
}

// macros returns those of every page that was read. Where two disagree, the block's page wins.
func (r *reading) macros() tex.Macros {
	all := tex.Macros{}
	for _, page := range slices.Backward(r.read) {
		for name, m := range r.pages.Macros(page) {
			all[name] = m
		}
	}
	return all
}

// addMacros defines each macro in the material that it has not defined yet, those of the question and the block first.
func (r *reading) addMacros() {
	var texts []string
	for _, p := range r.m.parts {
		texts = append(texts, p.text)
		for _, inner := range p.inner {
			texts = append(texts, inner.text)
		}
	}
	var definitions strings.Builder
	for _, m := range r.macros().Used(strings.Join(texts, "\n")) {
		if line := m.String() + "\n"; !r.macroGiven[m.Name] && definitions.Len()+len(line) <= macrosBytes {
			r.macroGiven[m.Name] = true
			definitions.WriteString(line)
		}
	}
	if definitions.Len() > 0 {
		r.m.add(part{rank: aboutBlock, name: "macros", why: "the other parts use them", text: definitions.String()}, totalBytes)
	}
}
