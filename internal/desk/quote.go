package desk

import (
	"html/template"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/PuerkitoBio/goquery"
	"golang.org/x/net/html"
)

// withQuote returns a block's HTML with a reader's quote marked in it. They are compared by their letters and
// digits alone, since a selection has none of the markup. A quote that is not there just once is not marked.
func withQuote(text, quote, title template.HTML) template.HTML {
	page, runs, letters := textRuns(text)
	_, _, wanted := textRuns(quote)
	if _, _, heading := textRuns(title); !strings.Contains(letters, wanted) {
		wanted = strings.TrimPrefix(wanted, heading)
	}
	start := strings.Index(letters, wanted)
	if wanted == "" || start < 0 || start != strings.LastIndex(letters, wanted) {
		return text
	}
	for _, r := range runs {
		r.mark(start-r.start, start+len(wanted)-r.start)
	}
	marked, err := page.Html()
	if err != nil {
		return text
	}
	return template.HTML(marked)
}

// A textRun is a node of text, or a whole formula.
type textRun struct {
	node        *html.Node
	start, size int // in bytes of the letters
}

func isLetter(r rune) bool { return unicode.IsLetter(r) || unicode.IsNumber(r) }

func lettersOf(text string) string {
	return strings.Join(strings.FieldsFunc(text, func(r rune) bool { return !isLetter(r) }), "")
}

func textRuns(source template.HTML) (page *goquery.Selection, runs []textRun, letters string) {
	document, err := goquery.NewDocumentFromReader(strings.NewReader(string(source)))
	if err != nil {
		return nil, nil, ""
	}
	var all strings.Builder
	var walk func(*goquery.Selection)
	walk = func(parent *goquery.Selection) {
		for _, child := range parent.Contents().EachIter() {
			if child.Get(0).Type != html.TextNode && !child.HasClass("cg-math") {
				walk(child)
				continue
			}
			own := lettersOf(child.Text())
			runs = append(runs, textRun{child.Get(0), all.Len(), len(own)})
			all.WriteString(own)
		}
	}
	page = document.Find("body")
	walk(page)
	return page, runs, all.String()
}

// mark puts what the run has of a stretch of letters into a mark element. A formula is marked whole.
func (r textRun) mark(from, to int) {
	n := r.node
	if to <= 0 || from >= r.size || n.Type == html.TextNode && strings.Trim(n.Data, "\n") == "" {
		return
	}
	mark := &html.Node{Type: html.ElementNode, Data: "mark"}
	n.Parent.InsertBefore(mark, n)
	if n.Type != html.TextNode {
		n.Parent.RemoveChild(n)
		mark.AppendChild(n)
		return
	}
	first := 0
	last := len(n.Data)
	seen := 0
	for at, char := range n.Data {
		if !isLetter(char) {
			continue
		}
		if seen == from {
			first = at
		}
		seen += utf8.RuneLen(char)
		if seen == to {
			last = at + utf8.RuneLen(char)
		}
	}
	n.Parent.InsertBefore(&html.Node{Type: html.TextNode, Data: n.Data[:first]}, mark)
	mark.AppendChild(&html.Node{Type: html.TextNode, Data: n.Data[first:last]})
	n.Data = n.Data[last:]
}
