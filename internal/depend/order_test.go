package depend_test

import (
	"strings"
	"testing"
)

func TestReadingOrder(t *testing.T) {
	x := graphOf(t, map[string]string{
		"index.html":      `<h1>Contents</h1><ul><li><a href="z.html">Z</a><li><a href="part/">Part</a><li><a href="b.html">B</a><li><a href="y.html">Y</a></ul>`,
		"part/index.html": `<h2 id="s">Part</h2><p><a href="two.html">2</a>, after <a href="../y.html">Y</a>, and <a href="one.html">1</a></p>`,
		"part/one.html":   `<p>Text.</p>`, "part/two.html": `<p>Text.</p>`,
		"z.html": `<link rel="next" href="a.html"><p>Text.</p>`, "a.html": `<p>Text.</p>`,
		"b.html": `<p>Text.</p>`, "y.html": `<p>Text.</p>`, "c10.html": `<p>Text.</p>`, "c2.html": `<p>Text.</p>`,
	})
	var paths []string
	for _, p := range x.ReadingOrder() {
		paths = append(paths, p.Path)
	}
	const want = "index.html z.html a.html part/index.html part/two.html part/one.html b.html y.html c2.html c10.html"
	if got := strings.Join(paths, " "); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
