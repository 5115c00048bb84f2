package site_test

import (
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/site"
)

// withMacroScript makes def-a use a macro from a script outside the pages, and pins a note to it.
func (p *project) withMacroScript() {
	p.site.Write("js/setup.js", `window.MathJax = {tex: {macros: {K: "\\mathbb{N}", idle: "0"}}};`)
	p.site.Edit("a.html", "every line.</p>", `every line of \(\K\).</p><script src="js/setup.js?v=3"></script>`)
	p.addNotes(1)
	p.CG("note", "confirm", "1")
	p.build()
}

func TestAnEditOfAScriptAloneMarksNotes(t *testing.T) {
	p := newProject(t)
	p.withMacroScript()
	p.site.Git("init")
	p.site.Git("add", ".")
	p.site.Git("commit", "--message", "Write")
	p.deploy()
	cgtest.Contains(t, p.onBranch("macros.json"), `"\\K":"\\mathbb{N}"`, `"a.html":[0]`)
	cgtest.Contains(t, p.onBranch("blocks/a.html.json"), `"macros":true`)
	cgtest.Contains(t, p.CG("site", "blocks", "--json").Stdout, `"kind": "macro"`, `"name": "\\K"`)

	p.site.Edit("js/setup.js", `"0"`, `"1"`)
	cgtest.Lacks(t, p.CG("site", "build").Stdout, "upstream")
	p.site.Edit("js/setup.js", "{N}", "{Z}")
	cgtest.Contains(t, p.CG("site", "impact", "--all").Stdout, `rests on the macro \K: changed`, ` → the macro \K`, "stale: upstream")
	cgtest.Contains(t, p.CG("site", "build").Stdout, `#1 on w/def-a is upstream: the macro \K changed`)
	cgtest.Contains(t, p.CG("status").Stdout, "A deploy is due")
	p.deploy()
	marked := parseNotes(t, p.onBranch("notes.json"))[0]
	cgtest.Contains(t, p.onBranch("kept/"+marked.ChangesFile+".json"), `"before":"\\newcommand{\\K}{\\mathbb{N}}","after":"\\newcommand{\\K}{\\mathbb{Z}}"`)

	p.CG("note", "confirm", "1")
	p.deploy()
	cgtest.Lacks(t, p.onBranch("notes.json"), "upstream")

	p.site.Edit("js/setup.js", "K:", "L:")
	cgtest.Contains(t, p.Exits(1, "site", "impact", "--strict").Stdout, `uses the macro \K, whose definition is gone`)
}

func TestTheBotSeesAnEditOfAPublishedScript(t *testing.T) {
	p := newProject(t)
	p.withMacroScript()
	p.Edit("cg.toml", "[[workspace]]", "git = \"../site\"\n[[workspace]]")
	p.site.Git("init")
	p.site.Git("add", ".")
	p.site.Git("commit", "--message", "Write")
	p.deploy()
	cgtest.Lacks(t, p.onBranch("notes.json"), "upstream")

	p.site.Edit("js/setup.js", "{N}", "{Z}")
	p.site.Git("commit", "--all", "--message", "Edit")
	cfg, err := config.Load(p.Path("cg.toml"))
	cgtest.Must(t, err)
	published, err := site.Published(t.Context(), cfg)
	cgtest.Must(t, err)
	_, err = site.Amend(t.Context(), cfg, site.Amendment{Refresh: published})
	cgtest.Must(t, err)
	if n := parseNotes(t, p.onBranch("notes.json"))[0]; n.Stale != pin.Upstream {
		t.Errorf("the note is %s", n.Stale)
	}
}

func TestTermsInImpactAndTurnedOff(t *testing.T) {
	p := newProject(t)
	definition := `<div class="definition" id="def-a">A <em>leaf</em> is a vertex of degree one.</div>`
	p.site.Write("a.html", cgtest.Page(definition+`<div class="theorem" id="thm-leaves">Trees have leaves.</div>`))
	p.site.Write("b/index.html", cgtest.Page(`<div class="theorem" id="thm-b">See <a href="../a.html#thm-leaves">this</a>.</div>`))
	p.top.Copy(p.site.Dir, "before")
	impact := func() string { return p.CG("site", "impact", "--all", "--against", "../before").Stdout }

	p.site.Edit("a.html", "vertex of", "vertex, of")
	cgtest.Lacks(t, impact(), "Affected")
	p.site.Edit("a.html", "one", "zero")
	cgtest.Contains(t, impact(), "Affected (1)", "rests on the term “leaf” → Definition", ": changed")
	p.site.Write("a.html", strings.Replace(p.top.Read("before/a.html"), definition, "", 1))
	cgtest.Contains(t, impact(), "uses the term “leaf”, which Definition")

	p.Edit("cg.toml", "[comments]", "terms = false\n[comments]")
	cgtest.Lacks(t, impact(), "the term", "thm-leaves")
}
