package drawn

import (
	"net/url"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/htmltag"
)

// RouteLinks returns the routes within the site to which a page links, each once. One is a path from
// the site's root as the link spells it, a NUL and the route.
func RouteLinks(siteURL, page string, html []byte) (links []string) {
	site, _ := url.Parse(siteURL) // The settings have been checked.
	base := site.ResolveReference(&url.URL{Path: page})
	ids := map[string]bool{}
	isDeck := false
	var targets []*url.URL
	for t := range htmltag.All(html) {
		href, _, _ := t.Attr("href")
		if t.Opens("section") || t.Opens("div") {
			id, _, _ := t.Attr("id")
			ids["/"+id] = true
			class, _, _ := t.Attr("class")
			isDeck = isDeck || slices.Contains(strings.Fields(class), "slides")
		}
		mayBeRoute := t.IsAny([]string{"a", "area"}) && strings.ContainsAny(href, "?#")
		if !t.Opens("base") && !mayBeRoute {
			continue
		}
		switch target, err := base.Parse(strings.TrimSpace(href)); {
		case err != nil:
		case t.Is("base"):
			base = target
		default:
			targets = append(targets, target)
		}
	}
	for _, target := range targets {
		path, isInSite := strings.CutPrefix(target.Path, site.Path)
		route, _ := blocks.Route(target.RawQuery, target.Fragment)
		isSlide := path == page && (ids[target.Fragment] || isDeck && strings.Trim(target.Fragment, "/0123456789") == "")
		if route != "" && isInSite && strings.EqualFold(target.Host, site.Host) && !isSlide {
			links = append(links, path+"\x00"+route)
		}
	}
	slices.Sort(links)
	return slices.Compact(links)
}
