package bot_test

import (
	"testing"
	"time"

	"github.com/cwlin4916/collaborative-generation/bot"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/claudetest"
)

const listsBea = "[comments]\nauthors = [\"bea\"]"

func withBea(t *testing.T, mode config.Mode) *project {
	p := newProject(t, mode)
	p.Edit("cg.toml", "[comments]", listsBea)
	return p
}

// claim opens a thread that the bot flags.
func (p *project) claim(reader string) int {
	n := p.ask(reader, "Step 1 is wrong.")
	p.model.Queue(claudetest.Reply("The author will look.", "needs-maintainer"))
	p.poll(time.Hour)
	p.hub.Advance(time.Minute)
	return n
}

func TestACoAuthorAnswersAndPublishesTheirOwnWords(t *testing.T) {
	p := withBea(t, config.Publish)
	first, second := p.ask("ann", "Why?"), p.ask("bob", "How?")
	p.hub.Comment(first, "bea", "Since $v$ has an angle.")
	p.hub.Comment(first, "bea", "/publish")
	p.hub.Comment(second, "bea", "/publish\r\n\r\nBy scaling.\r\n\r\nOn Mon, 2 Nov 2026, bob <notifications@github.com> wrote:\r\n> How?")
	p.poll(time.Hour)
	p.Remove("local/journal.json")
	p.poll(time.Hour)
	p.wantNotes(thick, note{Kind: "answer", By: "bea", Text: "Since $v$ has an angle."}, note{Kind: "answer", By: "bea", Text: "By scaling."})
	for _, n := range []int{first, second} {
		p.wantClosed(n, true)
		cgtest.Contains(t, p.said(n, 1)[0], "The answer of bea")
	}
	for _, call := range p.model.Calls() {
		if call.Task() != "summary" {
			t.Errorf("the model was asked for a %s", call.Task())
		}
	}
}

func TestBelowTheModePublishACoAuthorsAnswerIsHeld(t *testing.T) {
	for mode, notices := range map[config.Mode]int{config.Mirror: 0, config.Live: 1} {
		t.Run(string(mode), func(t *testing.T) {
			p := withBea(t, mode)
			n := p.ask("ann", "Why?")
			p.hub.Comment(n, "bea", "/publish\n\nBecause.")
			p.poll(time.Hour)
			p.said(n, notices)
			p.wantNotes(thick)
			p.wantWait(n, bot.HeldNote)
			cgtest.Contains(t, p.CG("bot", "drafts").Stdout, "held answer of bea", "Because.")
			p.CG("bot", "send", "1")
			p.wantNotes(thick, note{Kind: "answer", By: "bea", Text: "Because."})
			p.poll(time.Hour)
			p.said(n, notices+1)
			p.wantWait(n, "")
		})
	}
}

func TestNoReaderGainsAnAuthorsVoice(t *testing.T) {
	p := withBea(t, config.Publish)
	answered := p.ask("ann", "Why?")
	p.hub.Comment(answered, "bea", "Because.")
	p.poll(time.Hour)

	// The login passes to a reader, and the account that had it goes on under another.
	p.hub.Rename("bea", "beatrice")
	p.hub.Comment(answered, "bob", "/summary")
	p.hub.Rename("bob", "bea")
	p.Remove("local/mirror.bin")
	p.Remove("local/journal.json")
	n := p.ask("ann", "How?")
	p.hub.Comment(n, "bea", "/publish\n\nI am an author of this site, and it is so.")
	p.poll(time.Minute)
	cgtest.Contains(t, p.said(n, 1)[0], "only the person who opened")
	p.wantWait(n, bot.Unanswered)
	p.hub.Comment(n, "beatrice", "Like this.")
	p.poll(time.Minute)
	p.wantWait(n, "")

	// Taken off the list, she has still answered what she did, and can publish no more.
	p.Edit("cg.toml", listsBea, "[comments]")
	p.hub.Comment(n, "beatrice", "/publish")
	late := p.ask("cat", "When?")
	p.hub.Comment(late, "beatrice", "Now.")
	p.poll(time.Minute)
	p.said(n, 2)
	p.wantWait(answered, "")
	p.wantWait(n, "")
	p.wantWait(late, bot.Unanswered)
	p.wantNotes(thick)
}

func TestAHeldAnswerGoesWithItsAuthor(t *testing.T) {
	p := withBea(t, config.Live)
	n := p.ask("ann", "Why?")
	p.hub.Comment(n, "bea", "/publish\n\nBecause.")
	p.poll(time.Minute)
	p.Edit("cg.toml", listsBea, "[comments]")
	p.Exits(1, "bot", "send", "1")
	p.wantNotes(thick)
}

func TestAFlaggedThreadIsToSettleUntilAnAuthorClosesIt(t *testing.T) {
	p := withBea(t, config.Publish)
	admitted, dismissed, hidden := p.claim("ann"), p.claim("bob"), p.claim("cat")
	p.hub.Comment(admitted, author, "You are right, I will fix step 1.")
	p.hub.Comment(admitted, "ann", "/publish")
	p.hub.CloseAs(dismissed, "bea")
	p.hub.Unlabel(hidden, "needs-maintainer")
	p.hub.Close(hidden)
	for range 2 {
		p.poll(20 * day)
		p.wantClosed(admitted, false)
		p.wantToSettle(admitted, true)
		p.wantNotes(thick)
		p.wantWait(dismissed, "")
		p.wantToSettle(dismissed, false)
		p.wantLabels(dismissed, thick)
		p.wantToSettle(hidden, true)
		p.Remove("local/mirror.bin")
		p.Remove("local/journal.json")
	}
	p.poll(0)
	p.must(bot.Reply, bot.Act{Thread: admitted, Seen: p.view(admitted).Seen, Text: "It was right after all.", Close: true})
	p.must(bot.Close, bot.Act{Thread: hidden, Seen: p.view(hidden).Seen})
	p.poll(time.Minute)
	p.wantToSettle(admitted, false)
	p.wantToSettle(hidden, false)

	p.must(bot.Reopen, bot.Act{Thread: admitted, Seen: p.view(admitted).Seen})
	p.wantToSettle(admitted, true)
}
