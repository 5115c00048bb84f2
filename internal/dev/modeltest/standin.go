// Package modeltest gives tests a model's server on loopback, at two depths: a stand-in that fails
// as it is told to, and the real llama.cpp and Ollama with a tiny model. It is not part of cg.
package modeltest

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
)

// Name is the model that every server here has.
const Name = "tiny"

// UsualReply is what a StandIn replies, until it is told otherwise.
const UsualReply = "The local model's reply."

// A Call is one request for a chat.
type Call struct {
	Header http.Header
	Body   string
}

// An Answer is what a StandIn does with a Call.
type Answer struct {
	Text   string // the model's text, or with a Status the whole body
	Status int
	Read   int    // the prompt's tokens, as it reports them; 0 counts one for four bytes
	Finish string // "" is "stop"
	Hang   bool   // until the caller gives up
}

// A StandIn is a server that has OpenAI's API, and the pages that a test adds to it.
type StandIn struct {
	*httptest.Server
	Address string // for bot.server

	routes *http.ServeMux
	mu     sync.Mutex
	calls  []Call
	queue  []Answer
}

// New returns a StandIn that lives as long as the test.
func New(t testing.TB) *StandIn {
	s := &StandIn{routes: http.NewServeMux()}
	s.routes.HandleFunc("POST /v1/chat/completions", s.chat)
	s.Serve("GET /v1/models", `{"data":[{"id":"`+Name+`"}]}`)
	s.Server = httptest.NewServer(s.routes)
	s.Address = s.URL + "/v1"
	t.Cleanup(s.Close)
	return s
}

// Serve adds a page with a fixed text.
func (s *StandIn) Serve(pattern, text string) {
	s.routes.HandleFunc(pattern, func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, text) })
}

// Queue sets the answers to the next calls, one each.
func (s *StandIn) Queue(answers ...Answer) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.queue = append(s.queue, answers...)
}

// Calls returns the calls so far.
func (s *StandIn) Calls() []Call {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.calls)
}

func (s *StandIn) next(call Call) Answer {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.calls = append(s.calls, call)
	if len(s.queue) == 0 {
		return Answer{}
	}
	answer := s.queue[0]
	s.queue = s.queue[1:]
	return answer
}

func (s *StandIn) chat(w http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	switch a := s.next(Call{r.Header, string(body)}); {
	case a.Hang:
		<-r.Context().Done()
	case a.Status != 0:
		w.WriteHeader(a.Status)
		_, _ = io.WriteString(w, a.Text)
	default:
		text, _ := json.Marshal(cmp.Or(a.Text, `{"reply":"`+UsualReply+`","labels":[],"note":null,"summary":null}`))
		_, _ = fmt.Fprintf(w, `{"choices":[{"message":{"content":%s},"finish_reason":%q}],"usage":{"prompt_tokens":%d,"completion_tokens":9}}`,
			text, cmp.Or(a.Finish, "stop"), cmp.Or(a.Read, len(body)/4))
	}
}
