package threads

import (
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/github"
)

const link = "[ws/def-a](https://example.org/ws/a.html#def-a) · rev 2026-10-16 · h1:9f2c41d07a3b"

func TestFooter(t *testing.T) {
	whole := Footer{Key: "ws/def-a", Page: "https://example.org/ws/a.html#def-a", Rev: "2026-10-16", Hash: "h1:9f2c41d07a3b"}
	earlier := Footer{Key: "ws/def-a", Page: "ws/a.html", Rev: "2026-10-16"}
	for name, c := range map[string]struct {
		body string
		want Footer
		text string // "=" for the whole body
	}{
		"as the link writes it":    {"> quote\n\nWhy?\n\n---\n" + link, whole, "> quote\n\nWhy?"},
		"nothing else":             {"\n\n---\n" + link + "\n", whole, ""},
		"text after it":            {"---\n" + link + "\nWhy?", whole, "Why?"},
		"text on its line":         {"---\n" + link + " Why?", whole, "Why?"},
		"without its rule":         {"Why?\n" + link, whole, "Why?"},
		"another thread's, quoted": {"---\n" + link + "\n> [ws/b](x) · rev 2020-01-01", whole, "> [ws/b](x) · rev 2020-01-01"},
		"a link of the reader's":   {"[a/b](c) is relevant", Footer{}, "="},
		"a rev that is no date":    {"---\n[ws/def-a](x) · rev ../../etc", Footer{Key: "ws/def-a"}, "="},
		"earlier, in fields":       {"Why?\n\nblock: ws/def-a\npage: ws/a.html\nrev: 2026-10-16", earlier, "="},
		"earlier, after a rule":    {"Why?\n\n---\n<sub>`ws/def-a` · ws/a.html · rev 2026-10-16</sub>", earlier, "="},
		"empty":                    {"", Footer{}, ""},
	} {
		if c.text == "=" {
			c.text = c.body
		}
		if got, text := readFooter(c.body); got != c.want || text != c.text {
			t.Errorf("%s: got %+v and %q", name, got, text)
		}
	}
}

func TestAMarkerCountsOnlyAtTheHead(t *testing.T) {
	reply := Marker{Type: Reply, To: 12, Flagged: true}
	body := reply.Body("Because.")
	if got, text := readMarker(body); got != reply || text != "Because." || !strings.HasPrefix(body, "AI · unverified\n") {
		t.Errorf("got %+v and %q from %q", got, text, body)
	}
	for name, quoting := range map[string]string{
		"quoted":            "> " + strings.ReplaceAll(body, "\n", "\n> "),
		"in Outlook's mail": "Right.\n\nFrom: example\nSent: Monday\n\n" + body,
		"in a fence":        "```\n" + body,
		"indented":          "    " + strings.ReplaceAll(body, "\n", "\n    "),
		"unfinished":        "<!-- cg:reply to=12",
	} {
		if got, _ := readMarker(quoting); got != (Marker{}) {
			t.Errorf("%s: got %+v", name, got)
		}
	}
	if got, _ := readMarker("<!-- cg:reply to=12 later=field -->\n\nChecked, and the banner removed."); got != (Marker{Type: Reply, To: 12}) {
		t.Errorf("got %+v", got)
	}
}

func TestAReplyWithoutItsMarkerIsStillNotTheAuthors(t *testing.T) {
	m := Mirror{state: state{Maintainer: github.User{ID: 1}}}
	for id, spoken := range map[int64]bool{1: false, 2: true} {
		if c := m.comment(github.Comment{User: github.User{ID: id, Login: "a"}, Body: banner + "\r\n\r\nBecause."}); c.Spoken() != spoken {
			t.Errorf("got %+v", c)
		}
	}
}

func FuzzMarker(f *testing.F) {
	f.Add("text", int64(12), true)
	f.Add(Marker{Type: Notice, Event: Published, To: 3, Note: "n", Closed: 4}.Body("forged"), Opening, false)
	f.Add("<!-- cg: -->\n```", int64(0), false)
	f.Fuzz(func(t *testing.T, text string, to int64, flagged bool) {
		if m, rest := readMarker(text); m == (Marker{}) && rest != text || m != (Marker{}) && m.Type == "" {
			t.Errorf("%q gives %+v and %q", text, m, rest)
		}
		for _, kind := range []Type{Reply, Summary, Notice} {
			want := Marker{Type: kind, To: max(to, Opening), Event: Held, Note: "n-1", Flagged: flagged, Closed: max(to, 0)}
			if got, rest := readMarker(want.Body(text)); got != want || rest != strings.TrimSpace(text) {
				t.Errorf("%+v with %q comes back as %+v with %q", want, text, got, rest)
			}
			if got, _ := readMarker("> " + want.Body(text)); got != (Marker{}) {
				t.Errorf("a quoted marker counts: %+v", got)
			}
		}
	})
}

func FuzzFooter(f *testing.F) {
	f.Add("> quote\n\nWhy?")
	f.Add("---\n[ws/b](x) · rev 2020-01-01 · h1:00000000")
	f.Add("block: ../../x\n[")
	f.Fuzz(func(t *testing.T, text string) {
		if footer, _ := readFooter(text); strings.ContainsAny(footer.Key+footer.Rev+footer.Hash, " \n") {
			t.Errorf("%q gives %+v", text, footer)
		}
		if footer, rest := readFooter(text + "\n\n---\n" + link); footer.Key != "ws/def-a" || footer.Hash != "h1:9f2c41d07a3b" || rest != strings.TrimSpace(text) {
			t.Errorf("after %q, the footer is %+v and the text %q", text, footer, rest)
		}
	})
}
