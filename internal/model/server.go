package model

import (
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"time"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/sashabaranov/go-openai"

	"github.com/cwlin4916/collaborative-generation/internal/config"
)

// A Server is a model behind OpenAI's chat API, as Ollama, llama.cpp and LM Studio serve it.
// It is sent the request and nothing else: no credential, and nothing of the environment.
type Server struct {
	address, model string
	statedContext  int // bot.context
	deadline       time.Duration
	http           *http.Client
	api            *openai.Client

	window *window // nil until the server has been asked
}

// NewServer returns the server that the settings name. It makes no request.
func NewServer(bot config.Bot) *Server {
	// The text goes to that address alone, so neither a proxy nor a redirect is followed.
	client := &http.Client{
		Transport:     &http.Transport{DisableKeepAlives: true},
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
	settings := openai.DefaultConfig("")
	settings.BaseURL = bot.Server
	settings.HTTPClient = client
	return &Server{
		address: bot.Server, model: bot.Model, statedContext: bot.Context, deadline: askDeadline,
		http: client, api: openai.NewClientWithConfig(settings),
	}
}

// AccountEmail implements Model. A server has no account.
func (s *Server) AccountEmail() string { return "" }

// Room implements Model.
func (s *Server) Room(ctx context.Context) (int, error) {
	if s.window == nil {
		traits, err := s.traits(ctx)
		if err != nil {
			return 0, err
		}
		s.window = newWindow(traits.Context, s.statedContext)
		s.window.blind = traits.blind
	}
	return s.window.room(), nil
}

// Ask implements Model.
func (s *Server) Ask(ctx context.Context, req Request, answer any) error {
	return blameHang(ctx, s.ask, s.deadline, req, answer)
}

func (s *Server) ask(ctx context.Context, deadline time.Duration, req Request, answer any) error {
	room, err := s.Room(ctx)
	switch {
	case err != nil:
		return err
	case req.Size() > room:
		return ErrTooLong
	case len(req.Images) > 0 && s.window.blind:
		return errors.New("the model cannot see images")
	}

	limited, cancel := context.WithTimeout(ctx, deadline)
	defer cancel()
	resp, err := s.api.CreateChatCompletion(limited, s.chatRequest(req))
	switch {
	case err != nil && ctx.Err() != nil:
		return ctx.Err()
	case err != nil && limited.Err() != nil:
		return errHung
	case err != nil:
		return s.failure(req, err)
	case len(resp.Choices) == 0:
		return s.notAServer("its answer has no text")
	}

	choice := resp.Choices[0]
	stoppedShort := choice.FinishReason == openai.FinishReasonLength
	read := resp.Usage.PromptTokens
	fillsContext := s.window.mayFillContext(read) && !s.readsMore(limited, req, read)
	if !s.window.held(req, read, resp.Usage.CompletionTokens, fillsContext, stoppedShort) {
		return fmt.Errorf("%w: the server cut it", ErrTooLong)
	}
	if stoppedShort {
		return errCutOff
	}
	return decodeBySchema(choice.Message.Content, req.Schema, answer)
}

// readsMore reports whether the server counts more tokens in a longer prompt. Then the first was not cut.
func (s *Server) readsMore(ctx context.Context, req Request, read int) bool {
	req.Prompt += "\n1 a 2 b 3 c 4 d"
	longer := s.chatRequest(req)
	longer.MaxTokens = 1 //nolint:staticcheck // Ollama ignores its successor
	resp, err := s.api.CreateChatCompletion(ctx, longer)
	return err == nil && resp.Usage.PromptTokens > read+1
}

// answerForm ends the system prompt. A server enforces the schema, but does not show it to the model.
const answerForm = "\n\nAnswer with one JSON object and nothing else. Its schema is:\n"

func (s *Server) chatRequest(req Request) openai.ChatCompletionRequest {
	question := openai.ChatCompletionMessage{Role: openai.ChatMessageRoleUser, Content: req.Prompt}
	if len(req.Images) > 0 {
		var parts []openai.ChatMessagePart
		for _, i := range req.Images {
			address := "data:" + i.mediaType + ";base64," + base64.StdEncoding.EncodeToString(i.data)
			parts = append(parts,
				openai.ChatMessagePart{Type: openai.ChatMessagePartTypeText, Text: i.caption},
				openai.ChatMessagePart{Type: openai.ChatMessagePartTypeImageURL, ImageURL: &openai.ChatMessageImageURL{URL: address}})
		}
		question.Content = ""
		parts = append(parts, openai.ChatMessagePart{Type: openai.ChatMessagePartTypeText, Text: req.Prompt})
		question.MultiContent = parts
	}
	return openai.ChatCompletionRequest{
		Model:     s.model,
		Messages:  []openai.ChatCompletionMessage{{Role: openai.ChatMessageRoleSystem, Content: req.System + answerForm + req.Schema}, question},
		MaxTokens: s.window.longestAnswer(req), //nolint:staticcheck // Ollama ignores its successor
		ResponseFormat: &openai.ChatCompletionResponseFormat{
			Type:       openai.ChatCompletionResponseFormatTypeJSONSchema,
			JSONSchema: &openai.ChatCompletionResponseFormatJSONSchema{Name: "answer", Schema: json.RawMessage(req.Schema), Strict: true},
		},
	}
}

// decodeBySchema checks the text itself, since a server does not always hold its model to the schema.
func decodeBySchema(text, schema string, answer any) error {
	var rules jsonschema.Schema
	if err := json.Unmarshal([]byte(schema), &rules); err != nil {
		return err
	}
	validator, err := rules.Resolve(nil)
	if err != nil {
		return err
	}
	var value any
	if json.Unmarshal([]byte(text), &value) != nil {
		return errors.New("the model's answer is not JSON")
	}
	// The validator's own message is left out, since it quotes the answer.
	if validator.Validate(value) != nil || json.Unmarshal([]byte(text), answer) != nil {
		return errors.New("the model's answer has the wrong shape")
	}
	return nil
}

var (
	saysTooLong = regexp.MustCompile(`(?i)exceed\w*\b.*\bcontext|context (length|window|size)|prompt (is )?too long`)
	tokensSent  = regexp.MustCompile(`request \((\d+) tokens\)`) // These are llama.cpp's words.
)

// failure says whom an error of the chat API concerns.
func (s *Server) failure(req Request, err error) error {
	var status int
	var said string
	if e, ok := errors.AsType[*openai.APIError](err); ok {
		status = e.HTTPStatusCode
		said = brief(e.Message)
	}
	if e, ok := errors.AsType[*openai.RequestError](err); ok {
		status = e.HTTPStatusCode
		said = brief(cmp.Or(string(e.Body), e.HTTPStatus))
	}
	switch {
	case status == 0:
		return s.unreachable(err)
	case status == http.StatusRequestEntityTooLarge, saysTooLong.MatchString(said):
		tokens := 0
		if m := tokensSent.FindStringSubmatch(said); m != nil {
			tokens, _ = strconv.Atoi(m[1])
		}
		s.window.refused(req, tokens)
		return fmt.Errorf("%w (%s)", ErrTooLong, said)
	case status == http.StatusNotFound:
		return needsUser("the server at %s has no model %s (%s); correct bot.model, or bot.server, which usually ends in /v1", s.address, s.model, said)
	case status == http.StatusServiceUnavailable, status == http.StatusTooManyRequests:
		return passing(time.Now().Add(outageWait), "the server at %s is busy, or still loading its model (%s)", s.address, said)
	case len(req.Images) > 0:
		// The servers refuse an image in many ways. If it was not the cause, a request without it will tell.
		return fmt.Errorf("the server refused a request with images (%s)", said)
	}
	return needsUser("the server at %s answered %d (%s); its own log may say why", s.address, status, said)
}

// unreachable explains an error that came with no status.
func (s *Server) unreachable(err error) error {
	if _, failed := errors.AsType[*url.Error](err); !failed {
		return s.notAServer(brief(err.Error()))
	}
	return passing(time.Now().Add(outageWait), "the model's server at %s does not answer (%s); start it, or correct bot.server in cg.toml",
		s.address, brief(errors.Unwrap(err).Error()))
}

func (s *Server) notAServer(sign string) error {
	return needsUser("what answers at %s is no model's server (%s); correct bot.server in cg.toml", s.address, sign)
}
