package model

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/claudetest"
	"github.com/cwlin4916/collaborative-generation/internal/dev/modeltest"
)

func standInServer(t *testing.T) (*modeltest.StandIn, *Server) {
	s := modeltest.New(t)
	return s, NewServer(config.Bot{Server: s.Address, Model: modeltest.Name})
}

const saysHi = `{"reply":"hi"}`

func TestAServerGetsTheRequestAndNoCredential(t *testing.T) {
	for _, name := range []string{"GH_TOKEN", "OPENAI_API_KEY", "ANTHROPIC_API_KEY"} {
		t.Setenv(name, "CANARY")
	}
	s, server := standInServer(t)
	s.Queue(modeltest.Answer{Text: saysHi})
	picture, err := NewImage("Image 1", claudetest.PNG(4, 3))
	cgtest.Must(t, err)
	req := question
	req.Images = []Image{picture}
	var got reply
	if err := server.Ask(t.Context(), req, &got); err != nil || got.Reply != "hi" {
		t.Fatalf("got %q, %v", got.Reply, err)
	}
	call := s.Calls()[0]
	cgtest.Contains(t, call.Body, req.System, req.Prompt, req.Schema, "data:image/png;base64,")
	cgtest.Lacks(t, fmt.Sprint(call), "CANARY", "Authorization")
}

func TestFailuresOfAServer(t *testing.T) {
	refusal := func(status int, message string) modeltest.Answer {
		return modeltest.Answer{Status: status, Text: fmt.Sprintf(`{"error":{"message":%q}}`, message)}
	}
	for name, c := range map[string]struct {
		answer        modeltest.Answer
		outcome, says string
	}{
		"broken JSON":      {modeltest.Answer{Text: `{"reply":"h`}, "thread", "not JSON"},
		"text after it":    {modeltest.Answer{Text: saysHi + " Done!"}, "thread", "not JSON"},
		"a missing field":  {modeltest.Answer{Text: `{}`}, "thread", "wrong shape"},
		"a further field":  {modeltest.Answer{Text: `{"reply":"hi","run":"rm"}`}, "thread", "wrong shape"},
		"cut off":          {modeltest.Answer{Text: saysHi, Finish: "length"}, "thread", "cut off"},
		"too long":         {refusal(400, "Trying to keep the first 9 tokens when context the overflows. The model is loaded with context length of only 8"), "thread", "too long"},
		"no such model":    {refusal(404, "model not found"), "user", "bot.model"},
		"loading":          {refusal(503, "Loading model"), "wait", "still loading"},
		"out of memory":    {refusal(500, "model requires more system memory"), "user", "system memory"},
		"a key is wanted":  {refusal(401, "Invalid API Key"), "user", "Invalid API Key"},
		"another program":  {modeltest.Answer{Status: 200, Text: "<html>Welcome</html>"}, "user", "bot.server"},
		"an empty success": {modeltest.Answer{Status: 200, Text: "{}"}, "user", "bot.server"},
	} {
		t.Run(name, func(t *testing.T) {
			s, server := standInServer(t)
			s.Queue(c.answer)
			var got reply
			err := server.Ask(t.Context(), question, &got)
			if outcome(err) != c.outcome || got.Reply != "" {
				t.Fatalf("outcome %q, want %q: %v", outcome(err), c.outcome, err)
			}
			cgtest.Contains(t, err.Error(), c.says)
		})
	}
}

func TestAServerThatIsDownPauses(t *testing.T) {
	s, server := standInServer(t)
	cgtest.Must(t, Try(t.Context(), server))
	s.Close()
	for _, server := range []*Server{server, NewServer(config.Bot{Server: s.Address})} {
		if err := server.Ask(t.Context(), question, new(reply)); outcome(err) != "wait" || !strings.Contains(err.Error(), "start it") {
			t.Errorf("got %v", err)
		}
	}
}

func TestAHangIsTheRequestsOnlyIfAnotherIsAnswered(t *testing.T) {
	hang := modeltest.Answer{Hang: true}
	for want, answers := range map[string][]modeltest.Answer{"thread": {hang}, "wait": {hang, hang}} {
		s, server := standInServer(t)
		_, err := server.Room(t.Context())
		cgtest.Must(t, err)
		server.deadline = 500 * time.Millisecond
		s.Queue(answers...)
		if err := server.Ask(t.Context(), question, new(reply)); outcome(err) != want {
			t.Errorf("want %s, got %v", want, err)
		}
	}
}

func TestAPromptThatWasCutInSilenceIsNotUsed(t *testing.T) {
	long := question
	long.Prompt = strings.Repeat("Why is it so, if x = 1? ", 700) // about 6,000 tokens
	for _, read := range []int{4096, 4095, 2500} {
		s, server := standInServer(t)
		s.Queue(modeltest.Answer{Text: saysHi, Read: read})
		s.Queue(modeltest.Answer{Text: saysHi, Read: read})
		var got reply
		err := server.Ask(t.Context(), long, &got)
		room, _ := server.Room(t.Context())
		if !errors.Is(err, ErrTooLong) || got.Reply != "" || room > 3*read {
			t.Errorf("cut to %d tokens: got %q, %v, and room for %d bytes", read, got.Reply, err, room)
		}
		sent := len(s.Calls())
		if err := server.Ask(t.Context(), long, &got); !errors.Is(err, ErrTooLong) || len(s.Calls()) != sent {
			t.Errorf("what cannot fit was sent again: %v", err)
		}
	}
}

func TestAPromptThatHappensToHaveARoundLengthIsNoCut(t *testing.T) {
	req := question
	req.Prompt = strings.Repeat("Why is it so, if x = 1? ", 200)
	s, server := standInServer(t)
	s.Queue(modeltest.Answer{Text: saysHi, Read: 2048})
	s.Queue(modeltest.Answer{Text: "{", Read: 2061})
	before, _ := server.Room(t.Context())
	var got reply
	cgtest.Must(t, server.Ask(t.Context(), req, &got))
	if room, _ := server.Room(t.Context()); got.Reply == "" || room != before {
		t.Errorf("the reply is %q, and the room went from %d to %d bytes", got.Reply, before, room)
	}
}

func TestFewTokensForOtherScriptsAreNoCut(t *testing.T) {
	// Each word is one token, which for these letters is far more than five bytes.
	req := question
	req.Prompt = strings.Repeat("последовательность сходится ", 300)
	s, server := standInServer(t)
	s.Queue(modeltest.Answer{Text: saysHi, Read: 640})
	cgtest.Must(t, server.Ask(t.Context(), req, new(reply)))
}

func TestTheContextIsTheSmallerOfTheServersAndTheSettings(t *testing.T) {
	for _, c := range []struct{ loaded, stated, want int }{{0, 0, assumedContext}, {0, 50_000, 50_000}, {16_384, 0, 16_384}, {16_384, 50_000, 16_384}, {16_384, 9_000, 9_000}} {
		s := modeltest.New(t)
		s.Serve("GET /api/v0/models", fmt.Sprintf(`{"data":[{"id":"tiny","state":"loaded","loaded_context_length":%d}]}`, c.loaded))
		server := NewServer(config.Bot{Server: s.Address, Model: modeltest.Name, Context: c.stated})
		if _, err := server.Room(t.Context()); err != nil || server.window.tokens != c.want {
			t.Errorf("%+v: got %+v, %v", c, server.window, err)
		}
	}
}

func TestNoRedirectTakesTheTextElsewhere(t *testing.T) {
	elsewhere := modeltest.New(t)
	redirecting := httptest.NewServer(http.RedirectHandler(elsewhere.Address+"/chat/completions", http.StatusTemporaryRedirect))
	defer redirecting.Close()
	err := NewServer(config.Bot{Server: redirecting.URL + "/v1"}).Ask(t.Context(), question, new(reply))
	if outcome(err) != "user" || len(elsewhere.Calls()) > 0 {
		t.Errorf("got %v, and %d calls elsewhere", err, len(elsewhere.Calls()))
	}
}

func TestDestination(t *testing.T) {
	for server, want := range map[string]string{
		"":                           "Anthropic",
		"http://localhost:1234/v1":   "on this machine",
		"http://[::1]:1234/v1":       "on this machine",
		"http://lab.example:8080/v1": "on another machine and without encryption",
	} {
		cgtest.Contains(t, Destination(config.Bot{Server: server}), want)
	}
}

func TestAnAnswerIsHeldToEachPartOfItsSchema(t *testing.T) {
	const schema = `{"type":"object","properties":{"note":{"type":["string","null"]},` +
		`"labels":{"type":"array","items":{"enum":["a"]}},"confidence":{"type":"number","maximum":1}}}`
	for text, valid := range map[string]bool{
		`{"note":null,"labels":["a"],"confidence":1}`: true,
		`{"note":"x","labels":[],"confidence":0.5}`:   true,
		`{"note":1}`:        false,
		`{"labels":["b"]}`:  false,
		`{"labels":null}`:   false,
		`{"confidence":90}`: false,
		`null`:              false,
	} {
		if err := decodeBySchema(text, schema, new(any)); (err == nil) != valid {
			t.Errorf("%s: got %v", text, err)
		}
	}
}
