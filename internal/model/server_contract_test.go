package model

import (
	"errors"
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/claudetest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/modeltest"
)

// The tiny model takes a token for each byte, three times what is usual. So a prompt that fills
// the estimated room is far too long: llama.cpp refuses it, and Ollama cuts it.
func TestContractOfRealServers(t *testing.T) {
	const tokens = 2048
	for kind, start := range modeltest.RealServers {
		t.Run(kind, func(t *testing.T) {
			settings := config.Bot{Server: start(t, tokens), Model: modeltest.Name}
			server, ctx := NewServer(settings), t.Context()

			traits, err := server.Inspect(ctx)
			if err != nil || traits.Kind != kind || traits.Context != tokens {
				t.Errorf("got %+v, %v", traits, err)
			}
			cgtest.Must(t, Try(ctx, server))
			var got reply
			if err := server.Ask(ctx, question, &got); err != nil || got.Reply != modeltest.TinyWord {
				t.Errorf("got %q, %v", got.Reply, err)
			}

			var outcomes []error
			for len(outcomes) < 3 {
				room, err := server.Room(ctx)
				cgtest.Must(t, err)
				long := question
				long.Prompt = strings.Repeat("Why so? ", (room-question.Size())/8)
				got = reply{}
				err = server.Ask(ctx, long, &got)
				outcomes = append(outcomes, err)
				if !errors.Is(err, ErrTooLong) {
					break
				}
				if got.Reply != "" {
					t.Error("the answer to a prompt that was cut was used")
				}
			}
			if len(outcomes) < 2 || got.Reply != modeltest.TinyWord {
				t.Errorf("want a long prompt to be refused, and then to fit; got %v", outcomes)
			}

			picture, err := NewImage("Image 1", claudetest.PNG(40, 30))
			cgtest.Must(t, err)
			illustrated := question
			illustrated.Images = []Image{picture}
			roomy := NewServer(settings)
			_, err = roomy.Room(ctx)
			cgtest.Must(t, err)
			roomy.window.tokens *= 4
			if err := roomy.Ask(ctx, illustrated, new(reply)); outcome(err) != "thread" || !strings.Contains(err.Error(), "images") {
				t.Errorf("an image for a model that sees none: %v", err)
			}

			if kind == "Ollama" { // llama.cpp serves its one model under any name
				settings.Model = "absent"
				if err := NewServer(settings).Ask(ctx, question, new(reply)); outcome(err) != "user" {
					t.Errorf("a model that is not there: %v", err)
				}
			}
		})
	}
}
