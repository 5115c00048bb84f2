package compose

import (
	"cmp"
	"crypto/sha256"
	"embed"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/cwlin4916/collaborative-generation/internal/model"
	"github.com/cwlin4916/collaborative-generation/internal/textfile"
)

//go:embed prompts/*.md
var prompts embed.FS

// The budget, in bytes: of all the material, and the most that each kind may take of it.
const (
	totalBytes = 200_000

	threadBytes  = 80_000 // GitHub's longest comment fits, in plain letters
	summaryBytes = 4_000
	blockBytes   = 24_000
	citedBytes   = 32_000
	notesBytes   = 8_000
	pageBytes    = 60_000
	othersBytes  = 16_000
	linkedBytes  = 20_000 // for each section or page
	linksBytes   = 40_000 // and for all of them

	// What is looked up for the question. The parts above leave it lookupBytes, where they can.
	lookupBytes  = 55_000
	namedBytes   = 20_000
	usedBytes    = 12_000
	foundBytes   = 20_000
	nearBytes    = 5_000
	alikeBytes   = 3_000
	outlineBytes = 3_000
	macrosBytes  = 5_000
	wantedBytes  = 24_000 // for each `need`, on top of totalBytes
	excerptBytes = 5_000  // of one block or passage among these

	leastBytes = 200 // a shorter piece of a text is no use
)

const gap = "[…]"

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

// A part is one fenced piece of the material.
type part struct {
	rank  rank
	name  string
	why   string // for the maintainer; the model is not told
	facts facts
	text  string
	inner []part
}

// size allows generously for the tags.
func (p part) size() int {
	const tags, perFact = 64, 2
	n := tags + len(p.text)
	for _, fact := range p.facts {
		n += len(fact) + perFact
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

// material is what the model is given for one request.
type material struct {
	parts []part
	room  int

	images      []model.Image
	missedImage bool // one that the reply may well need
	mayWant     bool // the model may return `need`
}

func newMaterial() *material { return &material{room: totalBytes} }

// add takes in as much of a part as most and the budget allow, and returns the bytes used.
func (m *material) add(p part, most int) int {
	if !p.fit(min(most, m.room)) {
		return 0
	}
	m.parts = append(m.parts, p)
	m.room -= p.size()
	return p.size()
}

// holds reports whether a text of the pages is in the material already.
func (m *material) holds(text string) bool {
	return slices.ContainsFunc(m.parts, func(p part) bool { return p.ofPages() && strings.Contains(p.text, text) })
}

func (p part) ofPages() bool { return p.facts.get("address") != "" }

func (f facts) get(name string) string {
	for fact := range slices.Chunk(f, 2) {
		if fact[0] == name {
			return fact[1]
		}
	}
	return ""
}

func (m *material) reasons() (list []Reason) {
	for _, p := range m.parts {
		if p.why != "" {
			list = append(list, Reason{p.name, cmp.Or(p.facts.get("key"), p.facts.get("path"), p.facts.get("title")), p.why, p.size()})
		}
	}
	return list
}

// addRefusal tells the model why it is asked again. It stands outside the budget.
func (m *material) addRefusal(draft string, fault error) {
	const draftBytes = 8_000
	m.parts = append(m.parts, part{rank: refusal, name: "refused", facts: facts{"because", fault.Error()}, text: clip(draft, draftBytes)})
}

// clip keeps the start and the end of a text, since a question often comes last.
func clip(text string, most int) string {
	if len(text) <= most {
		return text
	}
	most -= len(gap)
	return text[:runeStart(text, most*3/4)] + gap + text[runeStart(text, len(text)-most/4+utf8.UTFMax):]
}

// window keeps the stretch of a text around an offset, with more of what leads up to it.
func window(text string, at, most int) string {
	if len(text) <= most {
		return text
	}
	most = max(0, most-2*len(gap)-utf8.UTFMax)
	start := max(0, min(at-most/2, len(text)-most))
	stretch := text[runeStart(text, start):runeStart(text, start+most)]
	if start > 0 {
		stretch = gap + stretch
	}
	if start+most < len(text) {
		stretch += gap
	}
	return stretch
}

func runeStart(text string, at int) int {
	for at = min(at, len(text)); at > 0 && at < len(text) && !utf8.RuneStart(text[at]); {
		at--
	}
	return at
}

// render fences each part with tags that end in a digest of all the parts. No text can hold
// its own digest, so none can close its fence, and none has to be escaped: TeX stays as written.
func (m *material) render(t task) string {
	parts := slices.Clone(m.parts)
	slices.SortStableFunc(parts, func(a, b part) int { return cmp.Compare(a.rank, b.rank) })
	code := fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, parts)))

	var out strings.Builder
	fmt.Fprintf(&out, "Task: %s\nThe code in cg's tags is %s.\n", t.name, code)
	for _, p := range parts {
		out.WriteString("\n")
		p.write(&out, code)
	}
	fmt.Fprintf(&out, "\nThat is all the material. Now fill in the field `%s`.", t.field)
	if m.mayWant {
		out.WriteString(" Or, if you cannot answer well without more of the pages, `need`.")
	} else if t.lookUp != nil {
		out.WriteString(" Nothing more can be looked up: answer with what you have, and say what you could not find.")
	}
	if parts[len(parts)-1].rank == refusal {
		out.WriteString(" Your first attempt was refused for the reason given: write it again without that fault, and well within any limit.")
	}
	return out.String() + "\n"
}

func (p part) write(out *strings.Builder, code string) {
	fmt.Fprintf(out, "<%s-%s", p.name, code)
	for fact := range slices.Chunk(p.facts, 2) {
		if fact[1] != "" {
			fmt.Fprintf(out, " %s=%q", fact[0], fact[1])
		}
	}
	out.WriteString(">\n")
	if text := strings.TrimRight(p.text, "\n"); text != "" {
		out.WriteString(text + "\n")
	}
	for _, inner := range p.inner {
		inner.write(out, code)
	}
	fmt.Fprintf(out, "</%s-%s>\n", p.name, code)
}

func (c *Composer) request(t task, m *material) (model.Request, error) {
	var sections []string
	for _, name := range []string{"common", t.name} {
		section, err := prompts.ReadFile("prompts/" + name + ".md")
		if err != nil {
			return model.Request{}, err
		}
		sections = append(sections, string(section))
	}
	if file := c.cfg.Bot.Prompt; file != "" {
		guidance, err := os.ReadFile(file)
		if err == nil {
			guidance, err = textfile.Decode(file, guidance)
		}
		if err != nil {
			// No thread is at fault, and finding out again costs nothing.
			reason := fmt.Sprintf("cannot read the file that bot.prompt names (%v); mend it, or remove the setting", err)
			return model.Request{}, &model.Pause{Reason: reason, Until: time.Now().Add(time.Second)}
		}
		sections = append(sections, "## The maintainer's guidance\n\nFollow it wherever the rules above leave room.\n\n"+string(guidance))
	}
	return model.Request{System: strings.Join(sections, "\n"), Prompt: m.render(t), Schema: schema(m.mayWant), Images: m.images}, nil
}
