package tex

import (
	"errors"
	"fmt"
	"maps"
	"strings"
)

// maxTokens bounds what the macros of one formula may bring in. Real ones stay under a few thousand.
const maxTokens = 100_000

// ErrEndless is the error for macros that refer to each other, or grow beyond all real use.
var ErrEndless = errors.New("its expansion does not end")

// Expand returns a formula, given without its delimiters, with each macro replaced by what it stands for.
func (ms Macros) Expand(formula string) (string, error) {
	if len(ms.Used(formula)) == 0 {
		return formula, nil
	}
	e := expansion{macros: maps.Clone(ms), in: newInput(formula)}
	for len(*e.in) > 0 {
		token := e.in.next()
		if err := e.step(token); err != nil {
			return "", fmt.Errorf("the macro %s cannot be expanded: %w", token, err)
		}
	}
	return join(e.out), nil
}

type expansion struct {
	macros Macros
	in     *input
	out    []string
	spent  int
}

func (e *expansion) step(token string) error {
	if isCommand(token) && Defines(token[1:]) {
		m, ok := e.in.definition(token)
		if !ok {
			return errors.New("its definition is malformed")
		}
		e.macros.Define(m)
		return nil
	}
	if m, ok := e.environment(token); ok {
		return e.replace(m)
	}
	m, isMacro := e.macros.lookup(token)
	if isMacro && !m.Alias {
		return e.replace(m)
	}
	if isMacro {
		token = m.Body
	}
	e.out = append(e.out, token)
	return e.groupArguments(builtinParams[token])
}

// environment takes the name after a \begin or \end if the author defined it, and returns what the two stand for.
func (e *expansion) environment(token string) (Macro, bool) {
	if token != `\begin` && token != `\end` {
		return Macro{}, false
	}
	ahead := *e.in
	name, _ := ahead.argument()
	m, defined := e.macros[nameOfEnvironment(join(name))]
	if !defined {
		return Macro{}, false
	}
	*e.in = ahead
	if token == `\end` {
		return Macro{Body: m.End}, true
	}
	return m, true
}

// replace takes m's arguments and puts its body in their place.
func (e *expansion) replace(m Macro) error {
	arguments, ok := e.in.arguments(m)
	if !ok {
		return errors.New("an argument is missing")
	}
	var result []string
	for body := newInput(m.Body); len(*body) > 0; {
		part := []string{body.next()}
		if part[0] == "#" && !body.accept("#") {
			n := strings.Index("123456789", body.peek())
			if n >= 0 && n < len(arguments) {
				body.nextVisible()
				part = arguments[n]
			}
		}
		if err := e.spend(len(part) + 1); err != nil {
			return err
		}
		result = append(result, part...)
	}
	e.in.push(result...)
	return nil
}

func (e *expansion) spend(tokens int) error {
	e.spent += tokens
	if e.spent > maxTokens {
		return ErrEndless
	}
	return nil
}

// arguments takes those of a macro whose name was just read.
func (in *input) arguments(m Macro) (list [][]string, ok bool) {
	if m.Starred {
		in.accept("*")
	}
	for _, token := range tokenize(m.delimiter(0)) {
		if !in.accept(token) {
			return nil, false
		}
	}
	for i := 1; i <= m.Params; i++ {
		var argument []string
		switch optional := i == 1 && m.Optional; {
		case optional && in.peek() == "[":
			argument, ok = in.option()
		case optional:
			argument = tokenize(m.Default)
			ok = true
		case m.delimiter(i) != "":
			argument, ok = in.until(tokenize(m.delimiter(i))...)
		default:
			argument, ok = in.argument()
		}
		if !ok {
			return nil, false
		}
		list = append(list, argument)
	}
	return list, true
}

// groupArguments puts braces around the arguments of a built-in command that are macros,
// or \frac\a\b would take its two from what \a stands for.
func (e *expansion) groupArguments(count int) error {
	var grouped []string
	for ; count > 0 && e.bracesHelp(e.in.peek()); count-- {
		bare := e.in.peek() != "{"
		argument, ok := e.in.argument()
		if !ok {
			return errors.New("a brace is not closed")
		}
		if _, isMacro := e.macros.lookup(join(argument)); bare && !isMacro {
			grouped = append(grouped, argument...)
		} else {
			grouped = append(append(append(grouped, "{"), argument...), "}")
		}
	}
	e.in.push(grouped...)
	return e.spend(len(grouped))
}

// bracesHelp reports whether an argument that starts with a token is whole as input.argument takes it.
func (e *expansion) bracesHelp(token string) bool {
	m, _ := e.macros.lookup(token)
	return token != "" && token != "}" && token != "[" && m.Params == 0 && builtinParams[token] == 0
}

// builtinParams has the number of arguments of the built-in commands to which authors give one without braces.
var builtinParams = func() map[string]int {
	params := map[string]int{}
	for count, names := range []string{
		1: `sqrt hat widehat tilde widetilde bar overline underline vec dot ddot check breve acute grave mathring
			overbrace underbrace overrightarrow boldsymbol bm mathbb mathbf mathcal mathfrak mathit mathrm mathscr mathsf pmod`,
		2: `frac dfrac tfrac cfrac binom dbinom tbinom overset underset stackrel`,
	} {
		for name := range strings.FieldsSeq(names) {
			params[`\`+name] = count
		}
	}
	return params
}()
