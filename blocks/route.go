package blocks

import (
	"net/url"
	"regexp"
	"strings"
)

// A route is an address at which a file's script shows another text: index.html#/trees or graph.html?id=b.
// Each is a Page of its own, whose Path is the file's with the route after it.

var routeStart = regexp.MustCompile(`(?i)\.html?[?#]`)

// SplitRoute returns the file and the route of a page's path. The route is "" for a page that is a file.
func SplitRoute(path string) (file, route string) {
	if !strings.ContainsAny(path, "?#") {
		return path, ""
	}
	at := routeStart.FindStringIndex(path)
	if at == nil || strings.HasSuffix(path, ".html") && !strings.ContainsAny(path[at[1]:], "/=") {
		return path, ""
	}
	return path[:at[1]-1], path[at[1]-1:]
}

// Route returns the route that a query and a fragment make, or "", and the id that they name within it.
// The query is escaped and the fragment is not.
func Route(query, fragment string) (route, id string) {
	parameters, _ := url.ParseQuery(query)
	for name := range parameters {
		if name == "cg" || name == "highlight" || strings.HasPrefix(name, "utm_") {
			delete(parameters, name)
		}
	}
	if len(parameters) > 0 {
		route = "?" + parameters.Encode()
	}
	name, rest, _ := strings.Cut(fragment, "?")
	if !routeFragment.MatchString(name) {
		return route, fragment
	}
	within, _ := url.ParseQuery(rest)
	return route + "#" + name, within.Get("id")
}

var routeFragment = regexp.MustCompile(`^!?/.*[\pL\d]|^!\pL`)

// RouteName returns what a route adds to the keys of its blocks. Routes with one name count as one.
func RouteName(route string) string {
	query, fragment, _ := strings.Cut(route, "#")
	query, _ = url.QueryUnescape(strings.NewReplacer("?", "", "=", "-", "&", "-").Replace(query))
	fragment = strings.TrimSuffix(strings.Trim(fragment, "!/"), ".md")
	return spell(strings.Trim(query+"/"+fragment, "/"))
}

// AtRoute returns a scanner for what a page draws at a route. Its ids are the route's own, since every route may have the same.
func (s *Scanner) AtRoute(route string) *Scanner {
	at := *s
	at.route = route
	at.rules.PageScoped = []string{"*"}
	return &at
}

// ScanDrawing is Scan for what a browser drew from a file, at the scanner's route if it has one.
func (s *Scanner) ScanDrawing(file string, html []byte) (*Page, error) {
	p, err := s.Scan(file, html)
	if p == nil || s.route == "" {
		return p, err
	}
	p.Path = file + s.route
	for _, b := range p.Blocks {
		b.Page, b.YieldsKey = p.Path, true
	}
	for i, l := range p.Links {
		if _, isHere := p.findAnchor(l.ID); isHere && l.Path == file {
			p.Links[i].Path = p.Path
		}
	}
	return p, nil
}

// href returns the address of a page, or of an anchor on it. A route in the fragment leaves no room for the anchor.
func href(page, anchor string) string {
	file, route := SplitRoute(page)
	query, fragment, isInFragment := strings.Cut(route, "#")
	if !isInFragment {
		fragment = anchor
	}
	u := url.URL{Path: "/" + file, RawQuery: strings.TrimPrefix(query, "?"), Fragment: fragment}
	return parentheses.Replace(strings.TrimPrefix(u.String(), "/"))
}

// AddressOf returns the address of an element that the script makes, such as a note, given any address on its page.
func AddressOf(id, onPage string) string {
	page, fragment, _ := strings.Cut(onPage, "#")
	if !strings.HasPrefix(fragment, "/") && !strings.HasPrefix(fragment, "!") {
		return page + href("", id)
	}
	separator := "?"
	if strings.Contains(page, "?") {
		separator = "&"
	}
	return page + separator + "cg=" + url.QueryEscape(id) + "#" + fragment
}
