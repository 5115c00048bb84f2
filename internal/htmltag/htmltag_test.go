package htmltag

import (
	"bytes"
	"fmt"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/net/html"
)

func FuzzAgreesWithTheTokenizer(f *testing.F) {
	for _, seed := range []string{
		`<!DOCTYPE html><html><HEAD ><title></head></title></head><body a="</body>" b='>' c=d>x < y</body>`,
		`<script>"</head>"</script><!-- </head> --><!--><p><!---><p><!-- --!><p>`,
		`<script><!-- <script> </script> </head> --></script></head>`,
		`<?xml version="1.0"?></ p><![CDATA[<b>]]><a/b="c"/><a ="x>"><plaintext></plaintext>`,
		`<p id="unclosed><p>`, `<textarea><p></textarea ><p`,
	} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, page []byte) {
		var got, want []string
		for tag := range All(page) {
			got = append(got, fmt.Sprint(tag.Start, tag.End, tag.Closing))
		}
		z := html.NewTokenizer(bytes.NewReader(page))
		for at, kind := 0, z.Next(); kind != html.ErrorToken; kind = z.Next() {
			end := at + len(z.Raw())
			if kind != html.TextToken && kind != html.CommentToken {
				want = append(want, fmt.Sprint(at, end, kind == html.EndTagToken))
			}
			at = end
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("tags of %q (-tokenizer +lexer):\n%s", page, diff)
		}
	})
}

func TestAttrGivesTheValueAndItsPlace(t *testing.T) {
	for page, want := range map[string]string{
		`x<script defer SRC = 'a&amp;b'>`: "a&amp;b", `<script data-src="no" src=a&b>`: "a&b", `<script src="a&b"/>`: "a&b",
	} {
		for tag := range All([]byte(page)) {
			value, start, end := tag.Attr("src")
			if value != "a&b" || page[start:end] != want || !tag.Has("id", "src") || tag.Has("id") {
				t.Errorf("%s: src is %q, spelt %q", page, value, page[start:end])
			}
		}
	}
}
