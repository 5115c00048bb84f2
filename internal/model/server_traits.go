package model

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"time"
)

// Traits are what a server says of itself and its model. OpenAI's API has no call for that, so
// each kind of server is asked in its own way.
type Traits struct {
	Kind    string // "llama.cpp", "Ollama", "LM Studio", or "" for another
	Context int    // in tokens, as the model is loaded; 0 if the server does not say
	Relay   string // the address to which the server passes requests on, as Ollama does for a cloud model

	blind    bool // The model takes no images.
	unloaded bool // The server has the model, and could not load it.
	anyModel bool // The server has one model, whatever name is asked for.
}

// traitsDeadline leaves Ollama the time to load a model, before which it does not know its context.
const traitsDeadline = 2 * time.Minute

func (s *Server) traits(ctx context.Context) (Traits, error) {
	limited, cancel := context.WithTimeout(ctx, min(traitsDeadline, s.deadline))
	defer cancel()
	for _, ask := range []func(context.Context) (Traits, error){s.askLlamaCpp, s.askOllama, s.askLMStudio} {
		traits, err := ask(limited)
		switch {
		case ctx.Err() != nil:
			return Traits{}, ctx.Err()
		case err != nil:
			return Traits{}, s.unreachable(err)
		case traits.Kind != "":
			return traits, nil
		}
	}
	return Traits{}, nil
}

// Inspect checks that the server is there and has the model, and asks it no question.
func (s *Server) Inspect(ctx context.Context) (Traits, error) {
	traits, err := s.traits(ctx)
	if err != nil {
		return traits, err
	}
	if traits.unloaded {
		return traits, needsUser("Ollama could not load %s; `ollama run %[1]s` says why", s.model)
	}
	ctx, cancel := context.WithTimeout(ctx, statusDeadline)
	defer cancel()
	list, err := s.api.ListModels(ctx)
	if err != nil {
		return traits, s.failure(Request{}, err)
	}
	var names []string
	for _, m := range list.Models {
		names = append(names, m.ID)
	}
	if !traits.anyModel && !slices.ContainsFunc(names, s.isModel) {
		return traits, needsUser("the server at %s has no model %s (it has: %s); load that model there, or correct bot.model in cg.toml",
			s.address, s.model, brief(cmp.Or(strings.Join(names, ", "), "none")))
	}
	return traits, nil
}

func (s *Server) isModel(name string) bool {
	return strings.EqualFold(name, s.model) || strings.EqualFold(name, s.model+":latest")
}

func (s *Server) askLlamaCpp(ctx context.Context) (Traits, error) {
	var props struct {
		Settings struct {
			Context int `json:"n_ctx"`
		} `json:"default_generation_settings"`
	}
	if err := s.call(ctx, "/props", nil, &props); err != nil || props.Settings.Context == 0 {
		return Traits{}, err
	}
	return Traits{Kind: "llama.cpp", Context: props.Settings.Context, anyModel: true}, nil
}

func (s *Server) askOllama(ctx context.Context) (Traits, error) {
	name := map[string]string{"model": s.model}
	var shown struct {
		Capabilities []string `json:"capabilities"`
		Relay        string   `json:"remote_host"`
	}
	if err := s.call(ctx, "/api/show", name, &shown); err != nil || shown.Capabilities == nil {
		return Traits{}, err
	}
	traits := Traits{Kind: "Ollama", Relay: shown.Relay, blind: !slices.Contains(shown.Capabilities, "vision")}

	// A request without a prompt loads the model.
	if err := s.call(ctx, "/api/generate", name, new(struct{})); err != nil {
		return Traits{}, err
	}
	var loaded struct {
		Models []struct {
			Name    string `json:"name"`
			Context int    `json:"context_length"`
		} `json:"models"`
	}
	err := s.call(ctx, "/api/ps", nil, &loaded)
	traits.unloaded = traits.Relay == ""
	for _, m := range loaded.Models {
		if s.isModel(m.Name) {
			traits.Context = m.Context
			traits.unloaded = false
		}
	}
	return traits, err
}

func (s *Server) askLMStudio(ctx context.Context) (Traits, error) {
	var list struct {
		Models []struct {
			Name    string `json:"id"`
			State   string `json:"state"`
			Context int    `json:"loaded_context_length"`
		} `json:"data"`
	}
	err := s.call(ctx, "/api/v0/models", nil, &list)
	for _, m := range list.Models {
		if s.isModel(m.Name) && m.State != "" {
			return Traits{Kind: "LM Studio", Context: m.Context}, nil
		}
	}
	return Traits{}, err
}

// call asks for a path beside /v1, by POST if there is a body. It fails only if nothing answers:
// a server of another kind refuses the path or sends something else, and into then stays empty.
func (s *Server) call(ctx context.Context, path string, body map[string]string, into any) error {
	method := http.MethodGet
	data := []byte(nil)
	if body != nil {
		method = http.MethodPost
		data, _ = json.Marshal(body) // Strings always encode.
	}
	req, err := http.NewRequestWithContext(ctx, method, strings.TrimSuffix(s.address, "/v1")+path, bytes.NewReader(data))
	if err != nil {
		return err
	}
	req.Header.Set("Content-Type", "application/json")
	resp, err := s.http.Do(req)
	if err != nil {
		return err
	}
	defer resp.Body.Close()
	if resp.StatusCode == http.StatusOK {
		_ = json.NewDecoder(resp.Body).Decode(into)
	}
	return nil
}
