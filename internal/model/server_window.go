package model

import (
	"cmp"
	"unicode"
)

const (
	// assumedContext is taken where neither the server nor bot.context gives one, in tokens.
	assumedContext = 8_192
	// LeastContext holds the instructions, a thread, its block and the answer.
	LeastContext = 8_192
	// GoodContext also holds what a block cites, and what the search finds.
	GoodContext = 32_768

	// usualBytesPerToken is on the safe side for prose with TeX, which has about 3.4.
	usualBytesPerToken = 3.0
	// framing is the tokens of answerForm and of the chat template.
	framing = 128
)

// A window is what is known of a model's context. No tokenizer is at hand, so it starts from an
// estimate, and learns from what the server counts.
type window struct {
	tokens        int
	certain       bool // The server itself named the size of its context.
	bytesPerToken float64
	blind         bool // The server says that the model takes no images.
}

// ContextOf returns the context that prompts are fitted to: the smaller of what the server and
// bot.context say. Either is 0 if it was not given.
func ContextOf(fromServer, fromSettings int) int {
	return min(cmp.Or(fromServer, fromSettings, assumedContext), cmp.Or(fromSettings, fromServer, assumedContext))
}

func newWindow(fromServer, fromSettings int) *window {
	return &window{tokens: ContextOf(fromServer, fromSettings), certain: fromServer > 0, bytesPerToken: usualBytesPerToken}
}

// forAnswer is the tokens that no prompt may take.
func (w *window) forAnswer() int { return min(w.tokens/4, 4_096) }

func (w *window) room() int {
	return max(0, int(float64(w.tokens-w.forAnswer()-framing)*w.bytesPerToken))
}

// longestAnswer is all that a request leaves, since a model may think before it answers.
func (w *window) longestAnswer(req Request) int {
	const most = 8_192 // A model that runs on is stopped here.
	return min(w.tokens-framing-int(float64(req.Size())/w.bytesPerToken), most)
}

// refused learns from a request that did not fit. tokens is its length, or 0 if the server did not say.
func (w *window) refused(req Request, tokens int) {
	if tokens > 0 {
		const margin = 0.95 // What is left of the prompt may be denser than the whole.
		w.bytesPerToken = min(w.bytesPerToken, margin*float64(req.Size())/float64(tokens))
	}
	if room := w.room(); room >= req.Size() {
		w.bytesPerToken *= float64(req.Size()) / float64(2*room)
	}
}

// mayFillContext reports whether a prompt may have been cut to a context of unknown size, which is a round number.
func (w *window) mayFillContext(read int) bool {
	const round = 1_024
	return !w.certain && read >= round && (read+1)%round <= 1
}

// held reports whether the model saw the whole request while it answered, by the tokens that
// the server counted. If not, the room shrinks. Ollama cuts a prompt without a word.
func (w *window) held(req Request, read, written int, fillsContext, stoppedShort bool) bool {
	switch {
	case read == 0: // The server does not count tokens.
		return true
	case fillsContext, read < leastTokens(req.System+req.Prompt):
		w.tokens = min(w.tokens, read)
		w.refused(req, 0)
	case read+1 >= w.tokens:
		w.refused(req, 0)
	case read+written > w.tokens, stoppedShort && read > w.tokens-w.forAnswer():
		w.refused(req, read)
	default:
		return true
	}
	return false
}

// leastTokens is fewer tokens than any tokenizer makes of a text. None joins two words or
// numbers, and none gets far on prose with less than a token for five bytes.
func leastTokens(text string) int {
	words, inWord := 0, false
	for _, r := range text {
		alphanumeric := unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r)
		if alphanumeric && !inWord {
			words++
		}
		inWord = alphanumeric
	}
	return min(words, len(text)/5)
}
