package model

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"
)

// envelope is the CLI's last message. Its subtype says "success" after an API error too.
type envelope struct {
	Type           string          `json:"type"`
	Subtype        string          `json:"subtype"`
	IsError        bool            `json:"is_error"`
	Status         int             `json:"api_error_status"`
	APIError       string          `json:"api_error"`
	TerminalReason string          `json:"terminal_reason"`
	StopReason     string          `json:"stop_reason"`
	Result         string          `json:"result"`
	Errors         []string        `json:"errors"`
	Structured     json.RawMessage `json:"structured_output"`
}

// parseEnvelope also takes all the messages of a run: the array that a verbose CLI prints, or a stream.
func parseEnvelope(stdout []byte) (envelope, bool) {
	var messages []json.RawMessage
	if json.Unmarshal(stdout, &messages) != nil {
		stream := json.NewDecoder(bytes.NewReader(stdout))
		for message := json.RawMessage(nil); stream.Decode(&message) == nil; message = nil {
			messages = append(messages, message)
		}
	}
	for _, message := range slices.Backward(messages) {
		var e envelope
		if json.Unmarshal(message, &e) == nil && (e.Type == "result" || e.Type == "" && len(messages) == 1) {
			return e, true
		}
	}
	return envelope{}, false
}

// answer returns the model's structured answer, or why there is none.
func (o output) answer(now time.Time) (json.RawMessage, error) {
	e, ok := parseEnvelope(o.stdout)
	switch {
	case !ok:
		return nil, o.failure()
	case e.IsError || o.status != 0:
		return nil, e.failure(now)
	case len(e.Structured) == 0 || bytes.Equal(e.Structured, []byte("null")):
		return nil, errors.New("the model wrote plain text instead of the answer that it was asked for")
	}
	return e.Structured, nil
}

// failure explains a run that printed no envelope.
func (o output) failure() error {
	const notExecutable, notFound, signalled = 126, 127, 128 // Shells report these statuses.
	said := brief(string(o.stderr))
	switch {
	case strings.Contains(said, "stdin input exceeds"):
		return fmt.Errorf("%w (%s)", ErrTooLong, said)
	case strings.Contains(said, "unknown option"):
		return needsUser("claude is older than %s (%s); run `claude update`", MinClaudeVersion, said)
	case o.status == notExecutable, o.status == notFound:
		return needsUser("claude cannot start (%s); check that `claude --version` works", said)
	case o.status < 0, o.status == signalled+int(syscall.SIGTERM):
		return passing(time.Now().Add(outageWait), "claude was stopped by a signal")
	}
	return needsUser("claude ended with status %d and no answer (%s); %s", o.status, cmp.Or(said, "it gave no reason"), tryAtTerminal)
}

// Older versions leave api_error out, so their words are read too.
var (
	saysLogin   = regexp.MustCompile(`(?i)not logged in|run /login|failed to authenticate|invalid api key|token (has expired|revoked)`)
	saysLimit   = regexp.MustCompile(`(?i)hit your .*limit|limit reached|out of (extra )?usage`)
	saysBilling = regexp.MustCompile(`(?i)credit balance`)
	saysOutage  = regexp.MustCompile(`(?i)API Error: (5\d\d|429|connection|unable to connect)|request timed out|overloaded`)
)

// saysOfRequest matches what the API says of one request's own content.
var saysOfRequest = regexp.MustCompile(`(?i)\bmessages\.\d|\bimages?\b|content filter|request too large`)

const tryAtTerminal = "run `claude` in a terminal, and do what it asks"

// failure pauses on all that is not known to come from the request. An account fails in ever new
// ways, such as with terms to accept, and each would otherwise use up every question that waits.
func (e envelope) failure(now time.Time) error {
	said := brief(cmp.Or(e.Result, strings.Join(e.Errors, "; "), e.APIError, e.Subtype))
	switch {
	// These come first, since what the model wrote must not be able to pause the bot.
	case e.StopReason == "refusal":
		return errors.New("the model declined to answer")
	case e.APIError == "prompt_too_long", e.TerminalReason == "prompt_too_long", e.TerminalReason == "blocking_limit":
		return ErrTooLong
	case e.APIError == "max_output_tokens":
		return errCutOff
	case e.Subtype == "error_max_turns", e.Subtype == "error_max_structured_output_retries":
		return fmt.Errorf("the model gave no answer in the form that it was asked for (%s)", said)
	case e.Status == http.StatusRequestEntityTooLarge, e.Status == http.StatusBadRequest && saysOfRequest.MatchString(said):
		return fmt.Errorf("Claude refused the request (%s)", said)

	case e.APIError == "usage_limit_reached", saysLimit.MatchString(said):
		return passing(resetTime(said, now), "Claude's usage limit is reached (%s)", said)
	case e.APIError == "no_credential", e.Status == 0 && strings.HasPrefix(said, "Not logged in"):
		return needsUser("claude is not logged in; run `claude auth login`. If it is logged in at a terminal, then either " +
			"the scheduled job cannot open the keychain, or this version of `claude -p` defaults to --bare, which ignores logins: see docs/reference/scheduling.md")
	case e.Status == http.StatusUnauthorized, e.Status == http.StatusForbidden, saysLogin.MatchString(said):
		return needsUser("claude's login was refused (%s); run `claude auth login`, or renew the token or key", said)
	case e.Status == http.StatusPaymentRequired, saysBilling.MatchString(said):
		return needsUser("the Claude account cannot pay for the call (%s); check its billing", said)
	case e.Status == http.StatusNotFound:
		return needsUser("claude cannot use the model (%s); correct bot.model in cg.toml", said)
	case e.Status == http.StatusTooManyRequests, e.Status == http.StatusRequestTimeout, e.Status >= http.StatusInternalServerError,
		e.APIError == "connection_failed", e.APIError == "request_timeout", saysOutage.MatchString(said):
		return passing(now.Add(outageWait), "Claude cannot be reached just now (%s)", said)
	}
	return needsUser("claude failed (%s); %s", said, tryAtTerminal)
}
