package githubmath

import (
	"bytes"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"
)

// A Formula is one in either of GitHub's two forms, with what the rules ask of its place.
type Formula struct {
	TeX         string
	Fenced      bool
	InMixedList bool // Its outermost list has an inline formula.

	start, end    int    // the offsets of an inline formula in its comment
	before, after rune   // the text beside it, or a space where there is none
	link, italics *marks // the marks of the innermost link and italics around it
}

// marks are the offsets of the two signs around a link's text, or around emphasis.
type marks struct{ open, shut int }

// Read returns the formulas that GitHub looks at once Markdown has run, in order.
func Read(comment string) []Formula {
	if !strings.Contains(comment, "$`") && !strings.Contains(comment, "math") {
		return nil
	}
	source := []byte(comment)
	marked := map[ast.Node]*marks{}
	var formulas []Formula
	var lists []ast.Node // the outermost list around each formula
	mixed := map[ast.Node]bool{}
	_ = ast.Walk(newParser(marked).Parse(text.NewReader(source)), func(n ast.Node, entering bool) (ast.WalkStatus, error) {
		f, ok := formulaAt(n, source)
		if !entering || !ok {
			return ast.WalkContinue, nil
		}
		var list ast.Node
		for around := n.Parent(); around != nil; around = around.Parent() {
			switch around := around.(type) {
			case *ast.List:
				list = around
			case *ast.Link:
				f.link = marked[around]
			case *ast.Emphasis:
				if around.Level == 1 && f.italics == nil {
					f.italics = marked[around]
				}
			}
		}
		mixed[list] = mixed[list] || list != nil && !f.Fenced
		formulas = append(formulas, f)
		lists = append(lists, list)
		return ast.WalkContinue, nil
	})
	for i, list := range lists {
		formulas[i].InMixedList = mixed[list]
	}
	return formulas
}

func formulaAt(n ast.Node, source []byte) (Formula, bool) {
	switch n := n.(type) {
	case *ast.FencedCodeBlock:
		return Formula{TeX: string(n.Lines().Value(source)), Fenced: true, before: ' '}, string(n.Language(source)) == "math"
	case *ast.CodeSpan:
		return inlineAt(n, source)
	}
	return Formula{}, false
}

func inlineAt(code *ast.CodeSpan, source []byte) (Formula, bool) {
	left, _ := code.PreviousSibling().(*ast.Text)
	right, _ := code.NextSibling().(*ast.Text)
	if left == nil || right == nil || left.SoftLineBreak() || left.HardLineBreak() {
		return Formula{}, false
	}
	f := Formula{start: left.Segment.Stop - 1, end: right.Segment.Start + 1, before: ' ', after: ' '}
	if left.Segment.IsEmpty() || right.Segment.IsEmpty() || string(source[f.start:f.start+2]) != "$`" || string(source[f.end-2:f.end]) != "`$" {
		return Formula{}, false
	}
	for part := code.FirstChild(); part != nil; part = part.NextSibling() {
		f.TeX += string(part.(*ast.Text).Value(source))
	}
	// The parser cuts text at each sign that might have been markup, so it may go on in a sibling.
	above, _ := left.PreviousSibling().(*ast.Text)
	if f.start > left.Segment.Start || above != nil && above.Segment.Stop == f.start {
		f.before, _ = utf8.DecodeLastRune(source[:f.start])
	}
	below, _ := right.NextSibling().(*ast.Text)
	if f.end < right.Segment.Stop || below != nil && below.Segment.Start == f.end {
		f.after, _ = utf8.DecodeRune(source[f.end:])
	}
	return f, true
}

// newParser returns GitHub's Markdown parser. As it runs, it notes the marks of each link and
// emphasis, which the tree does not have.
func newParser(marked map[ast.Node]*marks) parser.Parser {
	inline := slices.Clone(parser.DefaultInlineParsers())
	for i, p := range inline {
		switch p.Value {
		case parser.NewLinkParser():
			inline[i] = util.Prioritized(&linkParser{InlineParser: parser.NewLinkParser(), marked: marked}, p.Priority)
		case parser.NewEmphasisParser():
			inline[i] = util.Prioritized(&emphasisParser{marked: marked}, p.Priority)
		}
	}
	return goldmark.New(goldmark.WithExtensions(extension.GFM), goldmark.WithParser(parser.NewParser(
		parser.WithBlockParsers(parser.DefaultBlockParsers()...),
		parser.WithInlineParsers(inline...),
		parser.WithParagraphTransformers(parser.DefaultParagraphTransformers()...),
	))).Parser()
}

type linkParser struct {
	parser.InlineParser
	marked map[ast.Node]*marks
	opened []int // the offsets of the brackets that are open in this block
}

func (p *linkParser) Parse(parent ast.Node, block text.Reader, pc parser.Context) ast.Node {
	line, at := block.PeekLine()
	n := p.InlineParser.Parse(parent, block, pc)
	switch last := len(p.opened) - 1; {
	case line[0] != ']' && n != nil:
		p.opened = append(p.opened, at.Start)
	case line[0] == ']' && last >= 0:
		p.marked[n] = &marks{p.opened[last], at.Start}
		p.opened = p.opened[:last]
	}
	return n
}

func (p *linkParser) CloseBlock(parent ast.Node, block text.Reader, pc parser.Context) {
	p.opened = nil
	p.InlineParser.(parser.CloseBlocker).CloseBlock(parent, block, pc)
}

// An emphasisParser is also the processor of its delimiters, which is how it learns which two match.
type emphasisParser struct {
	marked         map[ast.Node]*marks
	opener, closer *parser.Delimiter
}

func (p *emphasisParser) Trigger() []byte { return []byte("*_") }

func (p *emphasisParser) IsDelimiter(b byte) bool { return b == '*' || b == '_' }

// Parse judges a run of signs by its neighbours as GitHub does. Unlike goldmark, that looks past tildes.
func (p *emphasisParser) Parse(_ ast.Node, block text.Reader, pc parser.Context) ast.Node {
	line, at := block.PeekLine()
	rest := bytes.TrimLeft(line, string(line[:1]))
	run := line[:len(line)-len(rest)]
	before := neighbour(block.PrecendingCharacter(), 1)
	if block.PrecendingCharacter() == '~' {
		before = neighbour(utf8.DecodeLastRune(bytes.TrimRight(block.Source()[:at.Start], "~")))
	}
	after := neighbour(utf8.DecodeRune(bytes.TrimLeft(rest, "~")))

	delimiter := parser.ScanDelimiter(utf8.AppendRune(slices.Clone(run), after), before, 1, p)
	delimiter.Segment = at.WithStop(at.Start + len(run))
	block.Advance(len(run))
	pc.PushDelimiter(delimiter)
	return delimiter
}

// neighbour returns a space, a full stop or a letter, whichever GitHub takes a character for beside
// a run of signs. To it a symbol such as ∎ is no punctuation. size is 0 where the text ends.
func neighbour(r rune, size int) rune {
	switch {
	case size == 0, unicode.IsSpace(r):
		return ' '
	case unicode.IsPunct(r), r < utf8.RuneSelf && unicode.IsSymbol(r):
		return '.'
	}
	return 'a'
}

func (p *emphasisParser) CanOpenCloser(opener, closer *parser.Delimiter) bool {
	p.opener, p.closer = opener, closer
	return opener.Char == closer.Char
}

// OnMatch notes the first sign of each run, since all the signs of a run are alike.
func (p *emphasisParser) OnMatch(level int) ast.Node {
	n := ast.NewEmphasis(level)
	p.marked[n] = &marks{p.opener.Segment.Start, p.closer.Segment.Start}
	return n
}
