package preview

import (
	"bytes"
	"fmt"
	"html"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/site/internal/output"
	"github.com/cwlin4916/collaborative-generation/site/internal/scriptline"
)

// reloadTag loads the script that keeps a page up to date, and tells it which build the page is of.
func (s *snapshot) reloadTag() string {
	return fmt.Sprintf(`<script src="%s" data-build="%s" defer></script>`, assetPrefix+reloadFile, s.id)
}

// localPage returns a page with our line pointed at the preview's assets. A fragment gets no
// script, unless a tab shows it: it may be the first half of a page.
func (s *snapshot) localPage(name string, data []byte, inTab bool) []byte {
	data = s.Addresses.Without(name, data)
	tags := s.reloadTag()
	switch {
	case s.Pages == nil:
	case s.Pages.IsFragment(name) && !inTab:
		return data
	case s.hasIndex(name):
		tags = scriptline.Tag(assetPrefix+output.ScriptFile) + tags
	}
	return scriptline.WithTag(data, tags)
}

// hasIndex also holds for a page that is reached through a symbolic link.
func (s *snapshot) hasIndex(name string) bool {
	return slices.ContainsFunc(s.Pages.Pages(), func(p *blocks.Page) bool { return p.Path == name || slices.Contains(p.AlsoAt, name) })
}

// localList returns the list of notes with its links to the site pointed at the preview.
func (s *snapshot) localList(list []byte) []byte {
	return scriptline.WithTag(bytes.ReplaceAll(list, []byte(`href="`+s.cfg.Site.URL), []byte(`href="/`)), s.reloadTag())
}

// banner says why the build failed, or is "".
func (s *snapshot) banner() string {
	switch {
	case s.failure == nil:
		return ""
	case s.Pages == nil:
		return s.failure.Error() + "\n\nChips and notes appear when this is mended."
	}
	return s.failure.Error() + "\n\nChips and notes are those of the last good build."
}

// warnings returns those of a build that succeeded. The list is never nil.
func (s *snapshot) warnings() []string {
	list := []string{}
	if s.failure != nil {
		return list
	}
	for _, w := range s.Warnings {
		list = append(list, w.Error())
	}
	return list
}

func (s *snapshot) ownPage(title, body string) []byte {
	return fmt.Appendf(nil, `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">`+
		`<meta name="color-scheme" content="light dark"><title>%[1]s</title>%[2]s`+
		`<body style="font:1rem/1.6 system-ui,sans-serif;max-width:42rem;margin:3rem auto;padding:0 1rem"><h1>%[1]s</h1>%[3]s`, title, s.reloadTag(), body)
}

// missing stands in for a page until there is one.
func (s *snapshot) missing() []byte {
	return s.ownPage("Nothing here yet", `<p>The site has no such page, or it is empty. If your generator is writing it, it will appear by itself.<p><a href="/">Front page</a>`)
}

// contents stands in for the front page of a site that has none.
func (s *snapshot) contents() []byte {
	var items strings.Builder
	for _, p := range s.Pages.Pages() {
		fmt.Fprintf(&items, `<li><a href="/%s">%s</a> %s`, html.EscapeString(p.Href()), html.EscapeString(p.Path), html.EscapeString(p.Title))
	}
	return s.ownPage("Pages", fmt.Sprintf(`<ul>%s</ul><p><a href="%s">All notes</a>`, items.String(), assetPrefix))
}
