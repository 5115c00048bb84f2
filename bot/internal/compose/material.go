package compose

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/cwlin4916/collaborative-generation/internal/model"
	"github.com/cwlin4916/collaborative-generation/internal/tex"
)

// The budget, in bytes: of all the material, and the most that each kind may take of it.
const (
	totalBytes = 200_000

	threadBytes    = 80_000 // GitHub's longest comment fits, in plain letters.
	summaryBytes   = 4_000
	blockBytes     = 24_000
	notesBytes     = 8_000
	namedBytes     = 20_000
	citedBytes     = 32_000
	pageBytes      = 60_000
	companionBytes = 16_000
	citingBytes    = 5_000
	othersBytes    = 16_000
	linkedBytes    = 20_000
	usedBytes      = 8_000
	foundBytes     = 14_000
	nearBytes      = 4_000
	alikeBytes     = 2_000
	outlineBytes   = 2_000
	macrosBytes    = 5_000
	refusalBytes   = 8_000
	wantedBytes    = 24_000 // Each `need` adds this to totalBytes.
	excerptBytes   = 5_000  // This is for one block among those that are looked up.

	leastBytes = 200 // A shorter piece of a text is no use.
)

// rank is a part's place in the prompt: from the background to the question.
type rank int

const (
	background rank = iota
	aboutBlock
	aboutReader
	conversation
	refusal
)

// facts are the names and values of a part's attributes. An empty value is left out.
type facts []string

func (f facts) get(name string) string {
	for fact := range slices.Chunk(f, 2) {
		if fact[0] == name {
			return fact[1]
		}
	}
	return ""
}

// A part is one fenced piece of the material.
type part struct {
	rank  rank
	name  string
	why   string // The maintainer is told this, and the model is not.
	facts facts
	text  string
	inner []part
}

// size returns at least as many bytes as the part takes in a prompt.
func (p part) size() int {
	n := 2*(len(p.name)+codeLength) + len("\n<->\n\n</->\n") + len(p.text)
	for fact := range slices.Chunk(p.facts, 2) {
		n += len(fact[0]) + len(" =") + len(strconv.Quote(fact[1]))
	}
	for _, inner := range p.inner {
		n += inner.size()
	}
	return n
}

// fit shortens the part's text until the part takes at most room, unless too little would be left.
func (p *part) fit(room int) bool {
	excess := p.size() - room
	if excess > 0 && len(p.text)-excess < leastBytes {
		return false
	}
	p.text = clip(p.text, len(p.text)-excess)
	return true
}

// material is what the model is given in one call. Parts are added in the order of their worth,
// so a small context loses the least of them.
type material struct {
	parts []part
	total int
	room  int // what is left of total

	images      []model.Image
	missedImage bool       // One that the reply may well need is missing.
	macros      tex.Macros // of the pages that parts are from
}

func newMaterial(total int) *material { return &material{total: total, room: total} }

// share returns the room for a kind of part that would take up to most. No kind crowds out the rest.
func (m *material) share(most int) int { return min(most, m.total*2/5, m.room) }

// add takes in as much of a part as most and the budget allow, and returns the bytes used.
func (m *material) add(p part, most int) int {
	if !p.fit(min(most, m.room)) {
		return 0
	}
	m.parts = append(m.parts, p)
	m.room -= p.size()
	return p.size()
}

func (m *material) addFact(text string) {
	m.add(part{rank: aboutBlock, name: "fact", text: text}, m.room)
}

func (m *material) reasons() (list []Reason) {
	for _, p := range m.parts {
		if p.why != "" {
			what := cmp.Or(p.facts.get("key"), p.facts.get("path"), p.facts.get("title"))
			list = append(list, Reason{p.name, what, p.why, p.size()})
		}
	}
	return list
}
