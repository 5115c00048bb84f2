package formula

import (
	"cmp"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/cwlin4916/collaborative-generation/internal/words"
)

// Symbols such as α and ≤ stay as they are, since typesetters and models read them.

// accents gives the command for a sign that stands over or under its base.
var accents = map[string]map[string]string{
	"mover": {
		"^": `\hat`, "ˆ": `\hat`, "\u0302": `\hat`, "~": `\tilde`, "˜": `\tilde`, "\u0303": `\tilde`, "ˇ": `\check`, "˘": `\breve`,
		"¯": `\bar`, "ˉ": `\bar`, "\u0304": `\bar`, "‾": `\overline`, "―": `\overline`, "–": `\overline`, "_": `\overline`,
		"˙": `\dot`, "\u0307": `\dot`, "¨": `\ddot`, "˚": `\mathring`, "→": `\vec`, "\u20d7": `\vec`, "⏞": `\overbrace`,
	},
	"munder": {"_": `\underline`, "‾": `\underline`, "―": `\underline`, "–": `\underline`, "¯": `\underline`, "⏟": `\underbrace`},
}

var (
	// functions have a command of their own name.
	functions = words.Set("sin cos tan cot sec csc arcsin arccos arctan sinh cosh tanh coth log ln lg exp arg deg dim hom ker")
	// operators have one too, and take limits.
	operators = words.Set("lim liminf limsup max min sup inf det gcd Pr")
)

func takesLimits(base string) bool {
	const bigOperators = "∑∏∐∫∬∭∮⋃⋂⋁⋀⨁⨂⨀⨆⨄"
	return operators[base] || base != "" && strings.Contains(bigOperators, base)
}

// alphabets gives the command for each value of mathvariant.
var alphabets = map[string]string{
	"normal": `\mathrm`, "bold": `\mathbf`, "bold-italic": `\boldsymbol`, "double-struck": `\mathbb`, "script": `\mathcal`,
	"bold-script": `\mathcal`, "fraktur": `\mathfrak`, "bold-fraktur": `\mathfrak`, "sans-serif": `\mathsf`, "monospace": `\mathtt`,
}

// token writes an identifier, a number, an operator or a text.
func token(e *element) string {
	text := strings.Map(visible, e.text)
	variant := cmp.Or(e.variant, e.attribute("mathvariant"))
	if e.name == "mtext" || e.name == "ms" {
		if strings.TrimSpace(text) == "" {
			return " "
		}
		return `\text{` + textEscapes.Replace(text) + "}"
	}
	text = strings.TrimSpace(text)
	isName := text != "" && !strings.ContainsFunc(text, func(r rune) bool { return r > unicode.MaxASCII || !unicode.IsLetter(r) })
	switch alphabet := alphabets[variant]; {
	case functions[text], operators[text]:
		return `\` + text
	case isName && len(text) > 1 && e.name != "mn" && (variant == "" || variant == "normal"):
		return `\operatorname{` + text + "}"
	case alphabet != "" && (isName || variant != "normal"):
		return alphabet + "{" + escape(text) + "}"
	}
	return escape(text)
}

// visible drops the signs that only say how to read a formula aloud, such as "invisible times".
func visible(r rune) rune {
	switch {
	case unicode.IsSpace(r):
		return ' '
	case unicode.Is(unicode.Cf, r):
		return -1
	}
	return r
}

var textEscapes = strings.NewReplacer(`\`, `\backslash `, "{", `\{`, "}", `\}`, "#", `\#`, "%", `\%`, "&", `\&`, "_", `\_`, "$", `\$`)

// escape writes characters as TeX.
func escape(text string) string {
	var out strings.Builder
	for _, r := range text {
		variant, styled := variantOf(r)
		switch letter := string(r); {
		case r == '−':
			out.WriteByte('-')
		case !styled:
			out.WriteString(textEscapes.Replace(letter))
		case alphabets[variant] == "":
			out.WriteString(plainLetter(letter))
		default:
			out.WriteString(alphabets[variant] + "{" + plainLetter(letter) + "}")
		}
	}
	return out.String()
}

// plainLetter returns a letter in no special alphabet. It keeps ϕ apart from φ, as Unicode's own rule does not.
func plainLetter(letter string) string {
	if plain := variantShapes[letter]; plain != "" {
		return plain
	}
	return norm.NFKD.String(letter)
}

var variantShapes = map[string]string{"𝜖": "ϵ", "𝜗": "ϑ", "𝜘": "ϰ", "𝜙": "ϕ", "𝜚": "ϱ", "𝜛": "ϖ"}

// styledLetters gives the alphabet of Unicode's mathematical letters, by the first of each run.
var styledLetters = []struct {
	first   rune
	variant string
}{
	{'𝐀', "bold"}, {'𝐴', "italic"}, {'𝑨', "bold-italic"}, {'𝒜', "script"}, {'𝔄', "fraktur"}, {'𝔸', "double-struck"}, {'𝕬', "fraktur"},
	{'𝖠', "sans-serif"}, {'𝙰', "monospace"}, {'𝚤', "italic"}, {'𝚨', "bold"}, {'𝛢', "italic"}, {'𝜜', "bold-italic"},
	{'𝟎', "bold"}, {'𝟘', "double-struck"}, {'𝟢', "sans-serif"}, {'𝟶', "monospace"},
}

// variantOf returns the alphabet of a letter that Unicode has in several.
func variantOf(r rune) (variant string, ok bool) {
	switch {
	case r < 'ℂ':
		return "", false
	case strings.ContainsRune("ℂℍℕℙℚℝℤ", r):
		return "double-struck", true
	case strings.ContainsRune("ℬℰℱℋℐℒℳℛℯℊℴ", r):
		return "script", true
	case strings.ContainsRune("ℭℌℨ", r):
		return "fraktur", true
	case r == 'ℎ':
		return "italic", true
	case r > '𝟿':
		return "", false
	}
	for _, run := range styledLetters {
		if r >= run.first {
			variant = run.variant
		}
	}
	return variant, variant != ""
}
