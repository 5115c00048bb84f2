package output

import (
	"bytes"
	"context"
	"crypto/sha256"
	_ "embed"
	"encoding/json"
	"html/template"
	"net/url"
	"strings"
	"sync"

	"github.com/tdewolff/minify/v2"
	"github.com/tdewolff/minify/v2/css"
	"github.com/tdewolff/minify/v2/html"

	"github.com/cwlin4916/collaborative-generation/assets"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/parallel"
	"github.com/cwlin4916/collaborative-generation/notes"
)

//go:embed list.html
var listSource string

var listTemplate = sync.OnceValue(func() *template.Template {
	formulas := func(text string) template.HTML { return template.HTML(notes.PlainHTML(text)) }
	diff := func(c notes.Change) template.HTML { return template.HTML(c.HTML()) }
	return template.Must(template.New("").Funcs(template.FuncMap{"formulas": formulas, "diff": diff, "count": diag.Count}).Parse(listSource))
})

// listFile is index.html, which has every note. Its script takes out those that have been
// deleted from notes.json since.
func (g Generator) listFile() file {
	pages := sync.OnceValue(g.listedPages)
	from := func() origin {
		sum := sha256.New()
		_ = json.NewEncoder(sum).Encode(pages()) // strings and numbers, into memory
		return origin{Rest: string(sum.Sum(nil))}
	}
	return file{name: ListFile, from: from, content: func() ([]byte, error) { return g.list(pages()) }}
}

func (g Generator) list(pages []listedPage) ([]byte, error) {
	script, err := assets.Standalone("list")
	if err != nil {
		return nil, err
	}
	typesetter, err := assets.KaTeX(g.Config.Public.KaTeX).Script()
	if err != nil {
		return nil, err
	}
	sections := make([]template.HTML, len(pages))
	err = parallel.Each(context.Background(), pages, func(p listedPage) error {
		var section strings.Builder
		err := listTemplate().ExecuteTemplate(&section, "page", p)
		sections[p.Number] = template.HTML(section.String())
		return err
	})
	if err != nil {
		return nil, err
	}
	var page bytes.Buffer
	err = listTemplate().Execute(&page, map[string]any{
		"Site": g.Config.Site.URL, "SiteName": siteName(g.Config.Site.URL), "Count": len(g.Set.Notes), "Pages": pages, "Sections": sections,
		"Script": template.JS(script), "Typesetter": template.JS(typesetter), "DiffStyle": template.CSS(assets.DiffCSS()),
	})
	if err != nil {
		return nil, err
	}
	m := minify.New()
	m.AddFunc("text/css", css.Minify)
	m.Add("text/html", &html.Minifier{KeepDocumentTags: true, KeepEndTags: true, KeepQuotes: true})
	return m.Bytes("text/html", page.Bytes())
}

func siteName(address string) string {
	u, _ := url.Parse(address) // the settings were checked
	return strings.TrimSuffix(u.Host+u.Path, "/")
}
