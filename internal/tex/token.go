package tex

import (
	"iter"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"
)

var environmentName = regexp.MustCompile(`^\s*\{([a-zA-Z*]+)\}`)

// Commands yields the name of each command in a text, without its backslash. After each "begin"
// comes the name that a Macro for that environment would have.
func Commands(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for rest := text; ; {
			start := strings.IndexByte(rest, '\\')
			if start < 0 {
				return
			}
			command := firstToken(rest[start:])
			if !yield(command[1:]) {
				return
			}
			rest = rest[start+len(command):]
			if command != `\begin` {
				continue
			}
			if m := environmentName.FindStringSubmatch(rest); m != nil && !yield(nameOfEnvironment(m[1])) {
				return
			}
		}
	}
}

// firstToken returns the command or the character that s starts with.
func firstToken(s string) string {
	end := 0
	if s[0] == '\\' {
		for end = 1; end < len(s) && isLetter(s[end]); {
			end++
		}
		if end > 1 {
			return s[:end]
		}
	}
	_, size := utf8.DecodeRuneInString(s[end:])
	return s[:end+size]
}

// tokenize splits TeX into commands and characters, and drops its comments.
func tokenize(s string) []string {
	tokens := make([]string, 0, len(s))
	for s != "" {
		if s[0] == '%' {
			_, s, _ = strings.Cut(s, "\n")
			continue
		}
		token := firstToken(s)
		tokens = append(tokens, token)
		s = s[len(token):]
	}
	return tokens
}

// join is the inverse of tokenize.
func join(tokens []string) string {
	var out joiner
	for _, token := range tokens {
		out.add(token)
	}
	return out.String()
}

// A joiner parts a command from a letter that would lengthen its name.
type joiner struct {
	strings.Builder
	afterWord bool
}

func (j *joiner) add(token string) {
	if j.afterWord && isLetter(token[0]) {
		j.WriteByte(' ')
	}
	j.WriteString(token)
	j.afterWord = isWord(token)
}

func isLetter(c byte) bool        { return 'a' <= c|0x20 && c|0x20 <= 'z' }
func isSpace(token string) bool   { return token != "" && strings.TrimSpace(token) == "" }
func isCommand(token string) bool { return len(token) > 1 && token[0] == '\\' }
func isWord(token string) bool    { return isCommand(token) && isLetter(token[1]) }

// input is the tokens that are still to be read, last first, so that an expansion can be put back.
type input []string

func newInput(source string) *input {
	in := input(tokenize(source))
	slices.Reverse(in)
	return &in
}

func (in *input) push(tokens ...string) {
	for _, token := range slices.Backward(tokens) {
		*in = append(*in, token)
	}
}

// next takes a token. At the end it returns "".
func (in *input) next() string {
	last := len(*in) - 1
	if last < 0 {
		return ""
	}
	token := (*in)[last]
	*in = (*in)[:last]
	return token
}

// peek returns the next token that is no space, and takes nothing.
func (in *input) peek() string {
	for _, token := range slices.Backward(*in) {
		if !isSpace(token) {
			return token
		}
	}
	return ""
}

// nextVisible takes the token that peek returns, and the spaces before it.
func (in *input) nextVisible() string {
	token := in.next()
	for isSpace(token) {
		token = in.next()
	}
	return token
}

// accept takes a token if it comes next.
func (in *input) accept(token string) bool { return in.peek() == token && in.nextVisible() == token }

// argument takes a group, and returns it without its braces, or else takes one token.
func (in *input) argument() (tokens []string, ok bool) {
	switch in.peek() {
	case "", "}":
		return nil, false
	case "{":
		in.nextVisible()
		return in.until("}")
	}
	return []string{in.nextVisible()}, true
}

// option takes an argument in brackets, if one comes next.
func (in *input) option() (tokens []string, ok bool) {
	if !in.accept("[") {
		return nil, false
	}
	return in.until("]")
}

// until takes all up to a delimiter that stands outside any braces, and the delimiter.
func (in *input) until(delimiter ...string) (tokens []string, ok bool) {
	for depth := 0; len(*in) > 0; {
		if depth == 0 && in.startsWith(delimiter) {
			*in = (*in)[:len(*in)-len(delimiter)]
			return tokens, true
		}
		token := in.next()
		switch token {
		case "{":
			depth++
		case "}":
			depth--
		}
		tokens = append(tokens, token)
	}
	return nil, false
}

func (in *input) startsWith(tokens []string) bool {
	for i, token := range tokens {
		if i >= len(*in) || (*in)[len(*in)-1-i] != token {
			return false
		}
	}
	return true
}
