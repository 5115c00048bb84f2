package threads

import (
	"net/url"
	"path"
	"strings"
	"testing"
)

func opened(body string) *Thread {
	t := &Thread{Comments: []Comment{{ID: Opening, Body: body}}}
	t.Footer, _ = readFooter(body)
	return t
}

func footerTo(address string) string {
	return "\n\n---\n[ws/a](" + address + ") · rev 2026-10-16 · h1:9f2c41d07a3b"
}

func TestTheQuoteIsTheOpeningsFirst(t *testing.T) {
	footer := footerTo("https://example.org/site/a.html#a")
	for body, want := range map[string]string{
		"> Every tree has $n>1$ leaves." + footer + "\n\nWhy?":   "Every tree has $n>1$ leaves.",
		"Why?\n\n> One\n> ```math\n> x\n> ```\n\n> Two" + footer: "One\n```math\nx\n```",
		"> It was cut sho…" + footer:                             "It was cut sho",
		"Is a > b?" + footer:                                     "",
	} {
		if got := opened(body).Quote(); got != want {
			t.Errorf("the quote of %q is %q, want %q", body, got, want)
		}
	}
}

func TestOnlyAnAddressOnTheSiteLeadsBack(t *testing.T) {
	const site = "https://example.org/site/"
	for address, onSite := range map[string]bool{
		site + "dag/q1.html?id=b&cg=9f2c41d0.abc.12.0#Q1-L1": true,
		site + "index.html#/trees":                           true,
		"https://example.org/other/a.html":                   false,
		site + "../other/a.html":                             false,
		site + "%2E%2e/other/a.html":                         false,
		site + `..\beside/a.html`:                            false,
		"a.html":                                             false,
	} {
		if got := opened("Why?" + footerTo(address)).Address(site); (got == address) != onSite || !onSite && got != "" {
			t.Errorf("%s gives %q", address, got)
		}
	}
}

func FuzzSelection(f *testing.F) {
	const site = "https://example.org/site/"
	f.Add("Every tree\nhas a leaf.", "a.html?cg=9f2c41d0.abc.12.0#a")
	f.Add("> ```math\nx\n```", "b/../../%2e./a.html")
	f.Fuzz(func(t *testing.T, words, place string) {
		thread := opened("> " + strings.ReplaceAll(words, "\n", "\n> ") + "\n\nWhy?" + footerTo("a.html"))
		if got, want := thread.Quote(), strings.TrimSuffix(strings.TrimSpace(words), "…"); got != want {
			t.Errorf("the quote is %q, want %q", got, want)
		}
		address := opened("Why?" + footerTo(site+place)).Address(site)
		if address == "" {
			return
		}
		u, err := url.Parse(address)
		if err != nil || u.Host != "example.org" || !strings.HasPrefix(path.Clean(u.EscapedPath())+"/", "/site/") && !strings.Contains(u.Path, "//") {
			t.Errorf("%q leaves the site", address)
		}
	})
}
