package output

import (
	"fmt"
	"net/url"
	"regexp"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/site/internal/source"
)

// The name of a route's index has "~" and two hexadecimal digits for each sign that a file's name or an address cannot hold.

var (
	unsafeInName = regexp.MustCompile(`[\x00-\x20?#%/\\:*"<>|~]`)
	escapedRoute = regexp.MustCompile(`(?i)^(.*?\.html?)(~(?:23|3F)[^/]*)$`)
)

// indexName returns the name by which the script asks for a page's index.
func indexName(page string) string {
	file, route := blocks.SplitRoute(page)
	if route == "" {
		return file
	}
	return file + unsafeInName.ReplaceAllStringFunc(route, func(sign string) string { return fmt.Sprintf("~%02X", sign[0]) })
}

// IndexFile returns the name of a page's index.
func IndexFile(page string) string { return indexDir + "/" + indexName(page) + ".json" }

// IndexedPage returns the page whose index has this name, if it is the name of one.
func IndexedPage(name string) (page string, ok bool) {
	page, inDir := strings.CutPrefix(name, indexDir+"/")
	page, isJSON := strings.CutSuffix(page, ".json")
	if !inDir || !isJSON {
		return "", false
	}
	if !strings.Contains(page, "~") {
		return page, source.IsPageName(page)
	}
	parts := escapedRoute.FindStringSubmatch(page)
	if parts == nil {
		return page, source.IsPageName(page)
	}
	route, err := url.PathUnescape(strings.ReplaceAll(parts[2], "~", "%"))
	return parts[1] + route, err == nil
}

// routesOf returns, for each route of a page that shows another page, the name of that one's index.
func routesOf(p *blocks.Page) map[string]string {
	names := map[string]string{}
	for route, shown := range p.Routes {
		if shown != p.Path {
			names[route] = indexName(shown)
		}
	}
	return names
}
