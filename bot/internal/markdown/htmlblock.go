package markdown

import (
	"regexp"
	"slices"
	"sort"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/text"

	"github.com/cwlin4916/collaborative-generation/notes"
)

// blockTag matches a tag after which a paragraph may stand.
var blockTag = regexp.MustCompile(`(?i)</?(?:details|summary|div|p|center|blockquote|td|th|li|dd|dt|h[1-6])\b[^<>]*>`)

// withFormulasOutsideHTML ends each block of HTML before a text that has a formula, as in
// "<details><summary>Why $x$?". A blank line does that, and Markdown then reads the text.
func withFormulasOutsideHTML(markdown string) string {
	if !blockTag.MatchString(markdown) {
		return markdown
	}
	segments := notes.Segments(markdown)
	source, starts := withLettersForFormulas(segments)
	segmentAt := func(offset int) int { return sort.SearchInts(starts, offset+1) - 1 }
	// Going backwards keeps the offsets valid.
	for _, t := range slices.Backward(textsInHTML(source)) {
		i := segmentAt(t.start - 1)
		if segments[i].Kind != notes.Prose || !slices.ContainsFunc(segments[i:segmentAt(t.end-1)+1], notes.Segment.IsFormula) {
			continue
		}
		before := segments[i].Source[:t.start-starts[i]]
		after := segments[i].Source[t.start-starts[i]:]
		after = strings.TrimPrefix(strings.TrimLeft(after, " \t"), "\n"+t.margin)
		segments[i].Source = before + "\n" + t.margin + "\n" + t.margin + strings.TrimLeft(after, " \t")
	}
	var out strings.Builder
	for _, s := range segments {
		out.WriteString(s.Source)
	}
	return out.String()
}

// An htmlText is what follows a blockTag in a block of HTML, up to the next such tag.
type htmlText struct {
	start, end int
	margin     string // what a line of its list item or quotation starts with
}

func textsInHTML(source []byte) (texts []htmlText) {
	_ = ast.Walk(gitHubMarkdown.Parser().Parse(text.NewReader(source)), func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		block, ok := n.(*ast.HTMLBlock)
		// The lower types are code, scripts and comments, which no blank line ends.
		if !ok || !entering || block.HTMLBlockType < ast.HTMLBlockType6 {
			return ast.WalkContinue, nil
		}
		start := block.Lines().At(0).Start
		end := block.Lines().At(block.Lines().Len() - 1).Stop
		for i, tag := range blockTag.FindAllIndex(source[start:end], -1) {
			if i > 0 {
				texts[len(texts)-1].end = start + tag[0]
			}
			texts = append(texts, htmlText{start: start + tag[1], end: end, margin: placeOf(block).margin})
		}
		return ast.WalkContinue, nil
	})
	return texts
}
