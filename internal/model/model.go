// Package model asks a language model one question at a time, and returns its answer as data.
// The model has no tools, and the package stores no credential.
package model

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/url"

	"github.com/cwlin4916/collaborative-generation/internal/config"
)

// A Model answers requests, one at a time.
//
// A failure that any other request would meet too holds a *Pause, and is a diag.TryLater if
// time alone mends it. Apart from the context's own, every other error is the request's.
type Model interface {
	// Ask decodes the model's answer into answer.
	Ask(ctx context.Context, req Request, answer any) error
	// Room returns the largest Size of a request that is expected to fit, beside its answer.
	// It is an estimate, and is lower after Ask has failed with ErrTooLong.
	Room(ctx context.Context) (int, error)
	// AccountEmail returns the user's address if the model is told it with each request, and otherwise "".
	AccountEmail() string
}

// New returns the model that the settings name. It starts nothing.
func New(bot config.Bot) Model {
	if bot.Server != "" {
		return NewServer(bot)
	}
	return NewClaude(bot)
}

// Destination says where the text of a request goes, in words that follow "sent to".
func Destination(bot config.Bot) string {
	if bot.Server == "" {
		return "Anthropic, under your Claude account"
	}
	address, _ := url.Parse(bot.Server) // The settings have checked the address.
	place := "on another machine"
	if host := address.Hostname(); host == "localhost" || net.ParseIP(host).IsLoopback() {
		place = "on this machine"
	} else if address.Scheme == "http" {
		place += " and without encryption"
	}
	return fmt.Sprintf("the model %s at %s, %s", bot.Model, bot.Server, place)
}

// ErrTooLong means that a request did not fit the model's context. Room now says what does.
var ErrTooLong = errors.New("the prompt is too long for the model")

var errCutOff = errors.New("the model's answer was cut off")

// TooSmall is the pause for a context that cannot hold even the least that a request needs.
func TooSmall(need, room int) error {
	return needsUser("the model's context takes about %d bytes of a prompt, and this one needs %d; "+
		"load the model with a larger context, and correct bot.context in cg.toml if it is set", room, need)
}

// A Request is one question.
type Request struct {
	System string
	Prompt string
	Schema string // the answer's JSON Schema, draft 7, without "$schema"
	Images []Image
}

// ImageSize is what an image counts for in a request's Size. It costs about as many tokens as that much text.
const ImageSize = 5_000

// Size returns how much of a model's Room the request takes, in bytes of text.
func (r Request) Size() int {
	return len(r.System) + len(r.Prompt) + len(r.Schema) + len(r.Images)*ImageSize
}
