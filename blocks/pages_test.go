package blocks_test

import (
	"testing"
)

// A Mac may store a name with its accents apart, and a link may have them either way.
func TestALinkFindsItsPageHoweverAnAccentIsStored(t *testing.T) {
	spellings := []string{"\u00e9tale.html", "e\u0301tale.html"}
	for _, file := range spellings {
		for _, link := range append(spellings, "%C3%A9tale.html", "e%CC%81tale.html") {
			x := site(t, nil, file, `<div class="definition" id="def">A map.</div>`, "p.html", `<div class="theorem" id="thm">By <a href="`+link+`#def">this</a>.</div>`)
			if cited := x.Block("w/thm").Cites; len(cited) != 1 || cited[0] != "w/def" {
				t.Errorf("the link %+q to the file %+q cites %v", link, file, cited)
			}
		}
	}
}
