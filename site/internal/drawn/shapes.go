package drawn

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"golang.org/x/net/html"

	"github.com/cwlin4916/collaborative-generation/blocks"
)

// A script may draw a picture with some chance in its lines, as Mermaid does, or with a mark for today. The same random
// numbers do not keep that steady, since pictures that load side by side take them in any order.

// hasPicture reports whether the lines of a picture count for the text of a page, which may be nil.
func hasPicture(page *blocks.Page) bool {
	return page != nil && strings.Contains(page.Text, "](drawing:")
}

// withoutLooseShapes returns a drawing without those attributes in its pictures that the other drawing has otherwise.
func withoutLooseShapes(drawing, other string) string {
	own := shapesOf(drawing)
	others := shapesOf(other)
	// Another day may put a picture before the rest, so one that is anywhere in the other drawing stays whole.
	isInOther := map[string]bool{}
	for _, shapes := range others {
		isInOther[fmt.Sprint(shapes)] = true
	}
	maps.DeleteFunc(own, func(_ int, shapes []html.Token) bool { return isInOther[fmt.Sprint(shapes)] })
	done := map[int]int{}
	return rewriteShapes(drawing, func(picture int, shape *html.Token) {
		if own[picture] == nil || len(own[picture]) != len(others[picture]) { // It is steady, or may be another picture.
			return
		}
		counterpart := others[picture][done[picture]]
		done[picture]++
		shape.Attr = slices.DeleteFunc(shape.Attr, func(a html.Attribute) bool { return !slices.Contains(counterpart.Attr, a) })
	})
}

// shapesOf returns the start tags in each picture of a page.
func shapesOf(page string) map[int][]html.Token {
	shapes := map[int][]html.Token{}
	rewriteShapes(page, func(picture int, shape *html.Token) { shapes[picture] = append(shapes[picture], *shape) })
	return shapes
}

// rewriteShapes returns some HTML with each start tag within an <svg> rewritten. The pictures are numbered in order.
func rewriteShapes(page string, rewrite func(picture int, shape *html.Token)) string {
	var out strings.Builder
	picture := 0
	depth := 0
	for tokens := html.NewTokenizer(strings.NewReader(page)); tokens.Next() != html.ErrorToken; {
		source := string(tokens.Raw())
		t := tokens.Token()
		if t.Type == html.StartTagToken && depth > 0 {
			rewrite(picture, &t)
			source = t.String()
		}
		out.WriteString(source)
		switch {
		case t.Data != "svg":
		case t.Type == html.StartTagToken:
			depth++
		case t.Type == html.EndTagToken:
			depth--
			picture++
		}
	}
	return out.String()
}
