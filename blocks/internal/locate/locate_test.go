package locate_test

import (
	"net/url"
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/dom"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/locate"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/markup"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/outline"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

// locators returns those of a page's blocks, without the page's own.
func locators(t *testing.T, body string, trustIDs bool) []locate.Locator {
	t.Helper()
	doc, err := dom.Parse("p.html", []byte(cgtest.Page(body)), false)
	cgtest.Must(t, err)
	page, err := outline.Read(markup.NewView(doc, markup.Settings{}), doc.Addresses(&url.URL{Scheme: "https", Host: "example.org", Path: "/"}))
	cgtest.Must(t, err)
	return locate.Blocks(page, page.Blocks, trustIDs)[1:]
}

func TestAnIDIsEnoughWhereItCanBeTrusted(t *testing.T) {
	const body = `<div class="lemma" id="a">So.</div><div class="box lemma"><span id="b"></span>So too.</div>`
	got := locators(t, body, true)
	if got[0] != (locate.Locator{}) || got[1] != (locate.Locator{At: locate.Around{Selector: "div.lemma"}}) {
		t.Errorf("got %+v", got)
	}
	if drawn := locators(t, body, false); drawn[0].Find.Words == "" {
		t.Errorf("an id that a script may have made up is trusted: %+v", drawn[0])
	}
}

func TestABlockWithoutAnIDIsCountedFromTheOneBefore(t *testing.T) {
	got := locators(t, `<p>One.</p><p><b>Lemma.</b> Each wheel has a rim.</p><p>Two.</p><p>Three.</p><p><b>Lemma.</b> Each rim has a wheel.</p>`, true)
	first, second := got[0].Find, got[1].Find
	if first.Selector != "p" || first.N != 1 || second.N != 2 || first.Words == second.Words || first.Common || second.Common {
		t.Errorf("got %+v and %+v", first, second)
	}
	if strings.Contains(first.Words, "wheel") {
		t.Errorf("the locator shows the text: %s", first.Words)
	}
}

func TestBlocksThatStartAlike(t *testing.T) {
	start := `<p class="lemma">` + strings.Repeat("the same words ", 20)
	got := locators(t, start+`one</p>`+start+`two</p>`+start+`two</p><p class="proof">Clear.</p>`, true)
	if got[0].Find.Words == got[1].Find.Words || got[0].Find.Common {
		t.Error("more words do not tell the first from the second")
	}
	if !got[1].Find.Common || !got[2].Find.Common || !got[3].Find.Common {
		t.Errorf("twins and a short text are not marked as common: %+v", got[1:])
	}
}

func TestTheWordsAreTheSameBeforeAndAfterTypesetting(t *testing.T) {
	words := func(formula string) string {
		return locators(t, `<p class="lemma">If `+formula+` then so<button>Copy</button></p>`, true)[0].Find.Words
	}
	source := words(`\(x^2\)`)
	for _, typeset := range []string{
		`$x^2$`, `<span class="MathJax_Preview">x2</span><script type="math/tex">x^2</script>`,
		`<span class="katex"><math><annotation encoding="application/x-tex">x^2</annotation></math><span>x2</span></span>`,
	} {
		if got := words(typeset); got != source {
			t.Errorf("%s gives %s, want %s", typeset, got, source)
		}
	}
}
