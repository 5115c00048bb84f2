package tex

import (
	"regexp"
	"strconv"
	"strings"

	"github.com/tdewolff/parse/v2/js"
)

// stringOf returns the value of a constant string in JavaScript.
func stringOf(e js.IExpr) (string, bool) {
	switch e := e.(type) {
	case *js.LiteralExpr:
		if e.TokenType == js.StringToken {
			return unescape(inner(e.Data)), true
		}
	case *js.TemplateExpr:
		if len(e.List) > 0 {
			return "", false
		}
		if e.Tag != nil { // String.raw
			return inner(e.Tail), true
		}
		return unescape(inner(e.Tail)), true
	case *js.BinaryExpr:
		if e.Op == js.AddToken {
			left, leftOK := stringOf(e.X)
			right, rightOK := stringOf(e.Y)
			return left + right, leftOK && rightOK
		}
	}
	return "", false
}

// scalar returns a constant string or number as text, or else "".
func scalar(e js.IExpr) string {
	if number, ok := e.(*js.LiteralExpr); ok && js.IsNumeric(number.TokenType) {
		return string(number.Data)
	}
	text, _ := stringOf(e)
	return text
}

// member splits a.b and a["b"] into a and "b". A variable has a name and no owner.
func member(e js.IExpr) (owner js.IExpr, name string) {
	switch e := e.(type) {
	case *js.Var:
		return nil, string(e.Name())
	case *js.DotExpr:
		return e.X, e.Y.String()
	case *js.IndexExpr:
		return e.X, scalar(e.Y)
	}
	return nil, ""
}

func keyOf(p *js.Property) string {
	switch {
	case p.Name == nil || p.Name.IsComputed():
		return ""
	case p.Name.Literal.TokenType == js.StringToken:
		return unescape(inner(p.Name.Literal.Data))
	}
	return string(p.Name.Literal.Data)
}

// elements returns those of an array, or else the value alone.
func elements(e js.IExpr) (list []js.IExpr) {
	array, ok := e.(*js.ArrayExpr)
	if !ok {
		return []js.IExpr{e}
	}
	for _, element := range array.List {
		list = append(list, element.Value)
	}
	return list
}

func inner(quoted []byte) string { return string(quoted[1 : len(quoted)-1]) }

var (
	escape  = regexp.MustCompile(`(?s)\\(x[[:xdigit:]]{2}|u[[:xdigit:]]{4}|u\{[[:xdigit:]]+\}|\r\n|.)`)
	escaped = map[string]string{"b": "\b", "f": "\f", "n": "\n", "r": "\r", "t": "\t", "v": "\v", "\n": "", "\r\n": ""}
)

// unescape reads JavaScript's escapes, which are neither Go's nor JSON's: an unknown one is its own character.
func unescape(s string) string {
	if !strings.Contains(s, `\`) { // a page's data can hold a million such strings
		return s
	}
	return escape.ReplaceAllStringFunc(s, func(sequence string) string {
		if character, ok := escaped[sequence[1:]]; ok {
			return character
		}
		if code, err := strconv.ParseInt(strings.Trim(sequence[2:], "{}"), 16, 32); err == nil {
			return string(rune(code))
		}
		return sequence[1:]
	})
}
