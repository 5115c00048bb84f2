package dom_test

import (
	"net/url"
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/dom"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

func TestLinesSurviveTheParsersRepairs(t *testing.T) {
	const page = "<!doctype html>\n<pre>\n\n</pre>\n<table><tr>\n<div id=moved>a</div>\n<td id=cell\nclass=x>b</table>\n<p><b>c\n<p id=last>d"
	for _, lineEnd := range []string{"\n", "\r\n", "\r"} {
		doc, err := dom.Parse("p.html", []byte(strings.ReplaceAll(page, "\n", lineEnd)), false)
		cgtest.Must(t, err)
		lines := map[string]int{}
		for pos := range doc.Nodes {
			lines[doc.Nodes[pos].ID] = doc.Nodes[pos].Line
		}
		if lines["moved"] != 6 || lines["cell"] != 7 || lines["last"] != 10 {
			t.Errorf("with %q the lines are %v", lineEnd, lines)
		}
	}
}

func TestAddresses(t *testing.T) {
	doc, err := dom.Parse("a/p.html", []byte(cgtest.Page("")), false)
	cgtest.Must(t, err)
	addresses := doc.Addresses(&url.URL{Scheme: "https", Host: "example.org", Path: "/site/"})
	for address, want := range map[string]dom.Target{
		"#x":                                {Path: "a/p.html", ID: "x"},
		"../b/q%20r.html#%C3%A9":            {Path: "b/q r.html", ID: "é"},
		"https://example.org/site/b.html#y": {Path: "b.html", ID: "y"},
		"https://example.com/site/b.html":   {External: true},
	} {
		if got := addresses.Resolve(address); got != want {
			t.Errorf("%s leads to %+v, want %+v", address, got, want)
		}
	}
}

// Whatever the bytes, the list of nodes is the tree in the order of the page.
func FuzzParse(f *testing.F) {
	f.Add([]byte("\xef\xbb\xbf<!doctype html><table><b><p id=a\r\n\x01=7>x</b><svg><title>y</title><template><tr>"))
	f.Add([]byte("<meta charset=shift_jis><title>\x92\xe8</title><select><p>z"))
	f.Fuzz(func(t *testing.T, data []byte) {
		doc, _ := dom.Parse("p.html", data, false)
		if doc == nil {
			return
		}
		defer doc.Release()
		for pos := 1; pos < len(doc.Nodes); pos++ {
			if n := &doc.Nodes[pos]; n.Pos != pos || n.End <= pos || !n.Parent.Holds(n) || n.End > n.Parent.End {
				t.Fatalf("the node %d, %q, is out of place", pos, n.Data)
			}
		}
	})
}
