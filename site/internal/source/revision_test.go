package source

import (
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

func TestARevisionParsesOnlyThePagesThatSayOtherwise(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		t.Run(format, func(t *testing.T) {
			p := newProject(t, "")
			linked := cgtest.Page(`<p id="lem-c">Paths are trees, by <a href="a.html#lem-a">the lemma</a>.</p>`)
			p.Write("c.html", linked)
			p.Git("init", "--quiet", "--object-format", format)
			p.Git("add", "--all")
			p.Git("commit", "--quiet", "--message", "Pages")
			committed := p.scan()

			p.Write("a.html", lemma("a", "Trees have leaves."))
			p.Write("b/index.html", lemma("b", "Cycles have no leaves."))
			p.Write("c.html", strings.Replace(linked, "</head>", `<script src="https://site.test/comments.js" defer></script>`+"\n</head>", 1))
			working := p.scan()
			head, err := working.AtRevision(t.Context(), "HEAD")
			cgtest.Must(t, err)

			if head.Parsed() != 1 || head.Block("w/lem-b").Hash != committed.Block("w/lem-b").Hash {
				t.Errorf("it parsed %d pages, and the edited one says %q", head.Parsed(), head.TextOf(head.Block("w/lem-b")))
			}
			lineOfLink := func(pages *Pages) int { return pages.Page("c.html").Links[0].Line }
			if was := lineOfLink(committed); lineOfLink(head) != was || lineOfLink(working) != was+1 {
				t.Errorf("the link of line %d is on line %d of the revision, and on line %d with the script", was, lineOfLink(head), lineOfLink(working))
			}
		})
	}
}
