package worddiff

import (
	"regexp"
	"slices"
	"strings"
)

// An atom is the smallest part of a formula that can be coloured without breaking it: a symbol,
// a script, or a command with its arguments.
type atom struct {
	head  string   // A symbol, "^", "_", a command, or the start of a group, of \left or of an environment.
	parts [][]atom // The formulas within it, which can be compared in turn.
	tail  string   // What ends a \left or an environment.
	key   string   // It is equal for atoms that say the same, and empty for those that only space or number.
}

var texToken = regexp.MustCompile(`(?s)%[^\n]*|\\(?:begin|end)\s*\{[^{}]*\}|\\[a-zA-Z]+\*?|\\\\(?:\[[^\]]*\])?|\\.|\s+|.`)

func setOf(names string) map[string]bool {
	set := map[string]bool{}
	for name := range strings.FieldsSeq(names) {
		set[name] = true
	}
	return set
}

var (
	// The arguments of these commands are formulas, in which a part can be marked.
	withTwoFormulas = setOf(`\frac \dfrac \tfrac \cfrac \binom \dbinom \tbinom \overset \underset \stackrel`)
	withOneFormula  = setOf(`^ _ \sqrt \overline \underline \overbrace \underbrace \widehat \widetilde \boxed \substack \pmod \xrightarrow \xleftarrow`)

	// These take a delimiter, which has to stay bare.
	withDelimiter = regexp.MustCompile(`^\\([bB]igg?[lrm]?|left|middle|right)$`)

	// These environments are followed by a description of their columns.
	withColumns = regexp.MustCompile(`^\\begin\s*\{(d?array|subarray|align(ed)?at\*?)\}`)

	spacing = setOf(`~ \, \: \; \! \quad \qquad \notag \nonumber \displaystyle \textstyle`)

	// These act on what is around them, so they cannot be put in a group.
	structure = setOf(`& \\ \cr \hline \over \choose \atop \middle \color \rm \bf \it \cal \scriptstyle } \right`)

	operators = setOf(`\sum \prod \coprod \bigcup \bigcap \bigoplus \bigotimes \bigsqcup \bigvee \bigwedge \lim \limsup \liminf \max \min \sup \inf \det \gcd`)

	// These take no argument. Any other command is taken to have one, since it may be a macro of the site.
	symbols = setOf(`\alpha \beta \gamma \delta \epsilon \varepsilon \zeta \eta \theta \vartheta \iota \kappa \lambda \mu \nu \xi \pi \varpi \rho \sigma
		\tau \upsilon \phi \varphi \chi \psi \omega \Gamma \Delta \Theta \Lambda \Xi \Pi \Sigma \Phi \Psi \Omega \ell \infty \partial \nabla \emptyset \varnothing
		\le \leq \ge \geq \leqslant \geqslant \ne \neq \ll \gg \lt \gt \equiv \sim \simeq \cong \approx \propto \prec \succ \preceq \succeq \mid \nmid \perp
		\in \notin \ni \subset \supset \subseteq \supseteq \subsetneq \supsetneq \cup \cap \sqcup \setminus \backslash \forall \exists \neg \land \lor \wedge \vee
		\to \mapsto \rightarrow \leftarrow \leftrightarrow \Rightarrow \Leftarrow \Leftrightarrow \longrightarrow \Longrightarrow \hookrightarrow \twoheadrightarrow \implies \iff
		\pm \mp \times \cdot \circ \ast \star \otimes \oplus \dagger \top \bot \colon \dots \ldots \cdots \vdots \ddots \langle \rangle \lfloor \rfloor \lceil \rceil
		\int \iint \oint \sin \cos \tan \log \ln \exp \dim \ker \deg \hom`)
)

type formulaParser struct{ tokens []string }

func parseFormula(formula string) []atom {
	p := formulaParser{texToken.FindAllString(formula, -1)}
	return p.list("")
}

// peek returns the next token that is neither a space nor a comment, or "" at the end.
func (p *formulaParser) peek() string {
	for len(p.tokens) > 0 {
		if token := p.tokens[0]; token[0] != '%' && strings.TrimSpace(token) != "" {
			return token
		}
		p.tokens = p.tokens[1:]
	}
	return ""
}

func (p *formulaParser) next() string {
	token := p.peek()
	if token != "" {
		p.tokens = p.tokens[1:]
	}
	return token
}

// list reads atoms up to a token that starts with closer, and leaves that token.
func (p *formulaParser) list(closer string) (atoms []atom) {
	for token := p.peek(); token != ""; token = p.peek() {
		if name, _, _ := strings.Cut(token, "{"); closer != "" && strings.TrimSpace(name) == closer {
			break
		}
		atoms = append(atoms, p.atom())
	}
	return atoms
}

func (p *formulaParser) atom() atom {
	a := atom{head: p.next()}
	switch name := a.head; {
	case name == "{":
		a.head = ""
		a.parts = [][]atom{p.list("}")}
		p.next()
	case name == `\left`:
		a.head += p.next()
		a.parts = [][]atom{p.list(`\right`)}
		a.tail = p.next() + p.next()
	case strings.HasPrefix(name, `\begin`) && strings.HasSuffix(name, "}"):
		if withColumns.MatchString(name) {
			a.head += p.literal()
		}
		a.parts = [][]atom{p.list(`\end`)}
		a.tail = p.next()
	case withTwoFormulas[name]:
		a.parts = [][]atom{p.argument(), p.argument()}
	case withOneFormula[name]:
		if len(name) > 1 {
			a.head += p.option()
		}
		a.parts = [][]atom{p.argument()}
	case withDelimiter.MatchString(name):
		a.head += p.next()
	case name == `\tag`, name == `\tag*`:
		a.head += p.literal()
		return a
	case spacing[name], strings.TrimSpace(name) == `\`:
		return a
	case isCommand(name) && !symbols[name] && !operators[name] && (!structure[name] || name == `\color`):
		a.head += p.arguments(name)
	}
	for p.peek() == `\limits` || p.peek() == `\nolimits` {
		a.head += p.next()
	}
	a.key = a.head + a.tail
	for _, part := range a.parts {
		a.key += "{" + keyOf(part) + "}"
	}
	return a
}

func isCommand(token string) bool {
	return len(token) > 1 && token[0] == '\\' && 'a' <= token[1]|0x20 && token[1]|0x20 <= 'z'
}

// argument reads a group without its braces, or else one atom. So x^2 and x^{2} are the same.
func (p *formulaParser) argument() []atom {
	switch token := p.peek(); {
	case token == "" || token == "}":
		return nil
	case token == "{":
		return p.atom().parts[0]
	case isCommand(token) && !withOneFormula[token] && !withTwoFormulas[token] && !takesLetter.MatchString(token):
		p.next() // What follows a macro in a script is no part of the script.
		return []atom{{head: token, key: token}}
	}
	return []atom{p.atom()}
}

// takesLetter matches the fonts and accents, which a script may use without braces.
var takesLetter = regexp.MustCompile(`^\\(math[a-z]+|text[a-z]*|operatorname\*?|boldsymbol|hat|bar|tilde|vec|dot|ddot|check)$`)

// arguments returns, as they are written, what may be the arguments of a command.
func (p *formulaParser) arguments(command string) string {
	text := p.option()
	for p.peek() == "{" {
		text += p.literal()
	}
	if text != "" {
		return text
	}
	switch next := p.peek(); {
	case takesLetter.MatchString(command):
		return "{" + sourceOf(p.argument()) + "}"
	case command == `\not`, len(next) == 1 && word.MatchString(next) && !strings.ContainsAny(next, punctuation):
		return " " + p.next()
	}
	return ""
}

const punctuation = "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"

// literal returns the group that comes next, as it is written.
func (p *formulaParser) literal() string {
	if p.peek() != "{" {
		return ""
	}
	depth := 0
	end := slices.IndexFunc(p.tokens, func(token string) bool {
		depth += map[string]int{"{": 1, "}": -1}[token]
		return depth == 0
	})
	return p.take(end)
}

// option returns an argument in brackets, if one follows at once.
func (p *formulaParser) option() string {
	if len(p.tokens) == 0 || p.tokens[0] != "[" {
		return ""
	}
	const longest = 20 // Beyond that it is more likely the start of a half-open interval.
	return p.take(slices.Index(p.tokens[:min(len(p.tokens), longest)], "]"))
}

// take returns the tokens up to and including a position, which is -1 if nothing closed them.
func (p *formulaParser) take(last int) string {
	if last < 0 && p.tokens[0] == "{" {
		last = len(p.tokens) - 1
	}
	text := strings.Join(p.tokens[:last+1], "")
	p.tokens = p.tokens[last+1:]
	return text
}

func keyOf(atoms []atom) string {
	var key strings.Builder
	for _, a := range atoms {
		if a.key != "" {
			key.WriteString(a.key + " ")
		}
	}
	return key.String()
}

func sourceOf(atoms []atom) string {
	sources := make([]string, len(atoms))
	for i, a := range atoms {
		sources[i] = a.source()
	}
	return join(sources...)
}

var endsInCommand = regexp.MustCompile(`\\[a-zA-Z]+$|\\\\$`)

// join puts pieces of TeX together, with a space only where a command could run into what follows.
func join(pieces ...string) string {
	var out strings.Builder
	for i, piece := range pieces {
		out.WriteString(piece)
		if i < len(pieces)-1 && endsInCommand.MatchString(piece) {
			out.WriteByte(' ')
		}
	}
	return out.String()
}

func (a atom) source() string {
	parts := make([]string, len(a.parts))
	for i, part := range a.parts {
		parts[i] = sourceOf(part)
	}
	return a.around(parts)
}

// around returns the atom's TeX with other formulas as its parts.
func (a atom) around(parts []string) string {
	switch {
	case len(parts) == 0:
		return a.head
	case a.tail != "":
		return join(a.head, parts[0], a.tail)
	}
	return a.head + "{" + strings.Join(parts, "}{") + "}"
}
