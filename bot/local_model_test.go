package bot_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/cwlin4916/collaborative-generation/bot"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/githubtest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/modeltest"
)

func (p *project) useServer(address string) {
	p.set(fmt.Sprintf("server = %q\nmodel = %q", address, modeltest.Name))
}

func TestALocalModelAnswersAndNothingGoesToClaude(t *testing.T) {
	p, server := newProject(t, config.Live), modeltest.New(t)
	p.useServer(server.Address)
	p.set("context = 32768")
	cutInSilence := modeltest.Answer{Text: `{"reply":"UNSOUND","labels":[],"note":null,"summary":null}`, Read: 32768}
	server.Queue(cutInSilence, cutInSilence) // A longer prompt is cut at the same place, which shows that the first was.
	n := p.ask("ann", strings.Repeat("Why must the vectors have length one? ", 600))
	p.poll(time.Hour)
	cgtest.Contains(t, p.said(n, 1)[0], modeltest.UsualReply)
	calls := server.Calls()
	if len(calls) < 3 || len(calls[2].Body) >= len(calls[0].Body) || len(p.model.Starts()) > 0 {
		t.Errorf("want a shorter prompt after the one that was cut, and no start of claude")
	}
	cgtest.Lacks(t, fmt.Sprint(calls), githubtest.Token)

	server.Close()
	waiting := p.ask("bob", "How?")
	p.hub.Advance(time.Hour)
	cgtest.Contains(t, p.Exits(75, "bot", "poll").Stderr, "paused", "start it")
	p.wantWait(waiting, bot.Unanswered)
}

func TestContractOfRealServersWithTheBot(t *testing.T) {
	for kind, start := range modeltest.RealServers {
		t.Run(kind, func(t *testing.T) {
			p := newProject(t, config.Publish)
			p.useServer(start(t, 20_480))
			question := "Why must the vectors have length one? "
			if kind == "llama.cpp" {
				// The tiny model takes a token for each byte, so the first prompt is refused.
				// Ollama would cut it, and be slow to read the rest.
				question = strings.Repeat(question, 600)
			}
			n := p.ask("ann", question)
			p.poll(time.Hour)
			cgtest.Contains(t, p.said(n, 1)[0], "\n"+modeltest.TinyWord)

			n = p.ask("bob", "I see it now.")
			p.hub.Comment(n, "bob", "/publish")
			p.poll(time.Minute)
			p.wantNotes(thick, note{Kind: "reader", By: "bob", Text: modeltest.TinyWord})
			cgtest.Contains(t, p.CG("reader", "rebuild", "bob").Stdout, "\n"+modeltest.TinyWord)
			if len(p.model.Starts()) > 0 {
				t.Error("claude was started")
			}
		})
	}
}
