package config

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"
)

// The values of site.on_duplicate.
const (
	Stop = "stop"
	Warn = "warn"
)

func (k *checker) onDuplicate() {
	s := &k.Site
	s.OnDuplicate = cmp.Or(s.OnDuplicate, Stop)
	if s.OnDuplicate != Stop && s.OnDuplicate != Warn {
		k.fail("site.on_duplicate", fmt.Sprintf("site.on_duplicate cannot be %q", s.OnDuplicate), `write "stop" or "warn"`)
	}
}

func (k *checker) render(table string, w *Workspace) {
	patterns, ok := renderedPatterns(w.Render)
	w.Rendered = patterns
	if !ok {
		k.fail(table+"render", "render is neither true, false nor a list of patterns", `write true without quotes, or a list such as ["notes/**"]`)
	}
	k.pagePatterns(table+"render", w.Rendered)
	for _, host := range w.RenderHosts {
		if u, err := url.Parse("//" + host); err != nil || host == "" || u.Host != host || strings.Contains(host, "*") {
			k.fail(table+"render_hosts", fmt.Sprintf("%q is not the name of a host", host), `write the name alone, as in "cdn.jsdelivr.net"`)
		}
	}
}

func renderedPatterns(setting any) (patterns []string, ok bool) {
	switch value := setting.(type) {
	case nil:
	case bool:
		if value {
			patterns = []string{"**"}
		}
	case []any:
		for _, item := range value {
			pattern, ok := item.(string)
			if !ok {
				return nil, false
			}
			patterns = append(patterns, pattern)
		}
	default:
		return nil, false
	}
	return patterns, true
}
