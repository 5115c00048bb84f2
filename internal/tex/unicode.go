package tex

import (
	"html"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Unicode spells a formula in ordinary characters, for a terminal or a tooltip, where nothing
// can be typeset: x^2 \le \alpha becomes x² ≤ α. An unknown command shows as its name.
func Unicode(formula string) string {
	return strings.Join(strings.Fields(spell(tokenize(formula), 0)), " ")
}

// deepestSpelling keeps a formula of nothing but nested arguments from taking quadratic time.
const deepestSpelling = 20

func spell(tokens []string, depth int) string {
	if depth > deepestSpelling {
		return "…"
	}
	in := new(input)
	in.push(tokens...)
	var out strings.Builder
	for len(*in) > 0 {
		out.WriteString(in.spellNext(depth))
	}
	return out.String()
}

func (in *input) spellNext(depth int) string {
	argument := func() string {
		tokens, _ := in.argument()
		return strings.TrimSpace(spell(tokens, depth+1))
	}
	token := in.next()
	switch token {
	case "{", "}", "$":
		return ""
	case "&", "~":
		return " "
	case "^":
		return script(token, argument(), superscripts)
	case "_":
		return script(token, argument(), subscripts)
	case `\frac`, `\dfrac`, `\tfrac`:
		above := argument()
		return grouped(above) + "/" + grouped(argument())
	case `\overset`, `\stackrel`:
		above := argument()
		return argument() + script("^", above, superscripts)
	case `\underset`:
		below := argument()
		return argument() + script("_", below, subscripts)
	case `\binom`:
		above := argument()
		return "(" + above + " choose " + argument() + ")"
	case `\sqrt`:
		degree, _ := in.option()
		return script("^", spell(degree, depth+1), superscripts) + "√" + grouped(argument())
	case `\not`:
		return argument() + "\u0338"
	case `\begin`, `\end`, `\label`, `\tag`, `\color`, `\textcolor`, `\href`, `\hspace`, `\phantom`:
		in.accept("*")
		argument()
		return ""
	}
	if !isCommand(token) {
		return token
	}
	name := token[1:]
	if mark, ok := accents[name]; ok {
		return argument() + mark
	}
	if suffix, ok := alphabets[name]; ok {
		return inAlphabet(argument(), suffix)
	}
	return symbol(name)
}

// symbol takes most signs from HTML, which has named them after TeX.
func symbol(name string) string {
	if sign, ok := otherSigns[name]; ok {
		return sign
	}
	if slices.Contains(silent, name) {
		return ""
	}
	if sign, ok := entity(name); ok {
		return sign
	}
	return name
}

func entity(name string) (string, bool) {
	sign := html.UnescapeString("&" + name + ";")
	return sign, !strings.HasSuffix(sign, ";")
}

func inAlphabet(letters, suffix string) string {
	var out strings.Builder
	for _, letter := range letters {
		if sign, ok := entity(string(letter) + suffix); ok {
			out.WriteString(sign)
		} else {
			out.WriteRune(letter)
		}
	}
	return out.String()
}

// script raises or lowers a text if Unicode has all of its characters in that position.
func script(operator, text string, shifted map[rune]rune) string {
	if strings.ContainsFunc(text, func(r rune) bool { return shifted[r] == 0 }) {
		return operator + grouped(text)
	}
	return strings.Map(func(r rune) rune { return shifted[r] }, text)
}

// grouped puts brackets round all but one character or one number.
func grouped(text string) string {
	if utf8.RuneCountInString(text) <= 1 || !strings.ContainsFunc(text, func(r rune) bool { return !unicode.IsDigit(r) }) {
		return text
	}
	return "(" + text + ")"
}

func pairs(from, to string) map[rune]rune {
	table := map[rune]rune{}
	targets := []rune(to)
	for i, r := range []rune(from) {
		table[r] = targets[i]
	}
	return table
}

var (
	superscripts = pairs("0123456789+-=()inkmT′*", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁼⁽⁾ⁱⁿᵏᵐᵀ′*")
	subscripts   = pairs("0123456789+-=()aeijkmnprstx", "₀₁₂₃₄₅₆₇₈₉₊₋₌₍₎ₐₑᵢⱼₖₘₙₚᵣₛₜₓ")

	accents = map[string]string{
		"hat": "\u0302", "widehat": "\u0302", "tilde": "\u0303", "widetilde": "\u0303", "bar": "\u0304", "overline": "\u0305",
		"dot": "\u0307", "ddot": "\u0308", "check": "\u030c", "vec": "\u20d7", "underline": "\u0332",
	}

	// alphabets gives the endings of the letters' names in HTML, as in &Ropf;.
	alphabets = map[string]string{"mathbb": "opf", "mathcal": "scr", "mathscr": "scr", "mathfrak": "fr"}

	// otherSigns are those that HTML lacks, or has given to another sign.
	otherSigns = map[string]string{
		"backslash": "∖", "to": "→", "gets": "←", "neq": "≠", "infty": "∞", "cdot": "·", "cdots": "⋯", "ldots": "…", "dots": "…", "vdots": "⋮", "circ": "∘",
		"partial": "∂", "exists": "∃", "neg": "¬", "land": "∧", "lor": "∨", "implies": "⇒", "star": "⋆", "vartheta": "ϑ",
		"colon": ":", "mid": "|", "|": "‖", "lvert": "|", "rvert": "|", "lVert": "‖", "rVert": "‖", "bmod": " mod ", "pmod": " mod ",
		`\`: "; ", ",": " ", ";": " ", ":": " ", "!": "", "quad": " ", "qquad": " ", "sup": "sup", "deg": "deg", "Pr": "Pr",
	}

	// silent are the commands that only choose a font or a size.
	silent = strings.Fields(`left right middle big Big bigg Bigg bigl bigr Bigl Bigr biggl biggr limits nolimits displaystyle textstyle
		text textrm textit textbf texttt textsf emph mbox mathrm mathit mathbf mathsf mathtt boldsymbol bm operatorname mathop mathbin
		mathrel rm bf it cal nonumber notag ensuremath ( ) [ ]`)
)
