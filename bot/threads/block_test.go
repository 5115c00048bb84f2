package threads

import (
	"fmt"
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/depend"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
)

var longKey = "ws/def-" + strings.Repeat("Long", 15)

func index(t testing.TB) *pin.Site {
	t.Helper()
	var pages []*blocks.Page
	for _, workspace := range []string{"ws", "other"} {
		scanner, err := blocks.NewScanner(blocks.Rules{SiteURL: "https://example.org/", Name: workspace, Dir: workspace})
		cgtest.Must(t, err)
		for name, ids := range map[string]string{"a": "def-a step-1 step-10 step-1-a " + longKey[3:], "b": "def-b thm:main step-1"} {
			var body string
			for id := range strings.FieldsSeq(ids) {
				body += fmt.Sprintf(`<div id=%q data-cg-block>What %[1]s says on page %s, at some length and in its own words.</div>`, id, workspace+"/"+name)
			}
			page, err := scanner.Scan(workspace+"/"+name+".html", []byte(cgtest.Page(body)))
			cgtest.Must(t, err)
			pages = append(pages, page)
		}
	}
	return pin.NewSite(depend.New(blocks.NewIndex(pages, map[string]string{"ws/def-old": "ws/def-a"}), nil))
}

func thread(title, body string, labels []string, comments ...Comment) *Thread {
	t := &Thread{Title: title, Labels: labels, Comments: append([]Comment{{ID: Opening, Author: Person{ID: 1}, Body: body}}, comments...)}
	t.Footer, _ = readFooter(body)
	return t
}

func locate(t *Thread, x *pin.Site) *blocks.Block { return NewLocator(x).NamedBy(t) }

func TestLocate(t *testing.T) {
	x := index(t)
	footer := func(key, hashOf string) string {
		return fmt.Sprintf("Why?\n\n---\n[%s](https://example.org/) · rev 2026-10-16 · %s", key, x.Block(hashOf).Hash)
	}
	author, maintainer, other := Person{ID: 1}, Person{ID: 2, Maintainer: true}, Person{ID: 3}
	for name, c := range map[string]struct {
		thread *Thread
		want   string
	}{
		"title":                          {thread("[ws/def-a] Why?", "", nil), "ws/def-a"},
		"title run together":             {thread("[ws/def-a]Why?", "", nil), "ws/def-a"},
		"title without brackets":         {thread("ws/def-a: why?", "", nil), "ws/def-a"},
		"title with half of them":        {thread(" [ws/thm:main why?", "", nil), "ws/thm:main"},
		"title in capitals":              {thread("[WS/Def-A] Why?", footer("ws/def-a", "ws/def-a"), nil), "ws/def-a"},
		"title with an alias":            {thread("[ws/def-old]", "", nil), "ws/def-a"},
		"title before footer":            {thread("[ws/def-b]", footer("ws/def-a", "ws/def-a"), nil), "ws/def-b"},
		"footer":                         {thread("Why?", footer("ws/def-a", "ws/def-a"), []string{"ws/def-b"}), "ws/def-a"},
		"footer in capitals":             {thread("Why?", footer("WS/DEF-A", "ws/def-a"), nil), "ws/def-a"},
		"footer after an unknown title":  {thread("[ws/def-z]", footer("ws/def-a", "ws/def-a"), nil), "ws/def-a"},
		"the text moved":                 {thread("[ws/def-a]", footer("ws/def-a", "ws/def-b"), nil), "ws/def-b"},
		"the id was renamed":             {thread("[ws/def-z]", footer("ws/def-z", "ws/def-b"), nil), "ws/def-b"},
		"label":                          {thread("Why?", "", []string{"bug", "ws/def-b"}), "ws/def-b"},
		"shortened label":                {thread("Why?", "", []string{blocks.Label(longKey)}), longKey},
		"the author names it":            {thread("Why?", "", nil, Comment{Author: author, Body: "Of x/y in `ws/def-b`."}), "ws/def-b"},
		"the maintainer names it":        {thread("Why?", "", nil, Comment{Author: maintainer, Body: "(ws/def-b)"}), "ws/def-b"},
		"another reader names it":        {thread("Why?", "", nil, Comment{Author: other, Body: "ws/def-b"}), ""},
		"the bot names it":               {thread("Why?", "", nil, Comment{Author: maintainer, Body: "ws/def-b?", Marker: Marker{Type: Reply}}), ""},
		"quoted mail names it":           {thread("Why?", "", nil, Comment{Author: author, Body: "No.\n\nOn Mon, 2 Nov 2026, A <a@example.org> wrote:\n> ws/def-b?"}), ""},
		"step-1 is not step-10":          {thread("[ws/a/step-1]", "", nil), "ws/a/step-1"},
		"step-10 is not step-1":          {thread("[ws/a/step-10]", "", nil), "ws/a/step-10"},
		"step-1-a in another workspace":  {thread("[other/a/step-1-a]", "", nil), "other/a/step-1-a"},
		"an earlier key of two blocks":   {thread("[ws/step-1]", "", nil), ""},
		"the same, with its page":        {thread("[ws/step-1]", "---\n[ws/step-1](https://example.org/ws/b.html#step-1) · rev 2026-10-16", nil), "ws/b/step-1"},
		"a path out of the site":         {thread("[../../etc/passwd]", "---\n[ws/../other/def-a](../../x.html) · rev 2026-10-16", nil), ""},
		"a known key with more after it": {thread("[ws/def-a/../def-b]", "", nil), ""},
	} {
		got := ""
		if b := locate(c.thread, x); b != nil {
			got = b.Key
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func FuzzTitle(f *testing.F) {
	x := index(f)
	f.Add("[ws/def-a] Why?", link)
	f.Add("[Step 1]: why?", "def:a, or https://example.org/ws/a.html#def-a?")
	f.Add("../ws/def-a\nstate: closed", "block: ws/step-1\npage: b.html")
	f.Add("\u00a0[`\xff/", "é\u00a0ws/def-b")
	f.Fuzz(func(t *testing.T, title, body string) {
		if b := locate(thread(title, body, []string{title}, Comment{Author: Person{ID: 1}, Body: body}), x); b != nil && x.Block(b.Key) != b {
			t.Errorf("%q gives %q, which is no block", title, b.Key)
		}
		if b := locate(thread("[ws/def-b] "+title, "", nil), x); b == nil || b.Key != "ws/def-b" {
			t.Errorf("%q hides the key before it", title)
		}
	})
}
