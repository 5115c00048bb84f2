package markup

import (
	"regexp"
	"strings"
	"sync"
)

var (
	anyCounter = sync.OnceValue(func() *regexp.Regexp { return counterPattern(false) })
	anySerial  = sync.OnceValue(func() *regexp.Regexp { return counterPattern(true) })
)

func counterPattern(onlySerial bool) *regexp.Regexp {
	var patterns []string
	for _, g := range generators {
		for _, c := range g.counters {
			if c.serial || !onlySerial {
				patterns = append(patterns, c.id)
			}
		}
	}
	return regexp.MustCompile(strings.Join(patterns, "|"))
}

// IsCounter reports whether a generator made an id up, so that an edit may shift or change it.
func IsCounter(id string) bool { return anyCounter().MatchString(id) }

// IsSerial reports whether an id is the counter that a generator gives to whatever has no label.
func IsSerial(id string) bool { return anySerial().MatchString(id) }

var pageScopes = sync.OnceValue(func() map[string]*regexp.Regexp {
	scopes := map[string]*regexp.Regexp{}
	for _, g := range generators {
		for _, c := range g.counters {
			if c.pageScope != "" {
				scopes[c.pageScope] = regexp.MustCompile(c.id)
			}
		}
	}
	return scopes
})

// PageScope returns the pattern for page_scoped that fits a counter which comes again on each page, or "".
func PageScope(id string) (pattern string) {
	for scope, counter := range pageScopes() {
		if counter.MatchString(id) {
			pattern = max(pattern, scope) // The choice must not depend on the order of the map.
		}
	}
	return pattern
}

var anyCountedFile = sync.OnceValue(func() *regexp.Regexp {
	var patterns []string
	for _, g := range generators {
		if g.countedFile != "" {
			patterns = append(patterns, g.countedFile)
		}
	}
	return regexp.MustCompile(strings.Join(patterns, "|"))
})

// CutCountedFile splits the name of an image round the part that a generator counts, which is "" if it has none.
func CutCountedFile(name string) (before, counted, after string) {
	at := anyCountedFile().FindStringIndex(name)
	if at == nil {
		return name, "", ""
	}
	return name[:at[0]], name[at[0]:at[1]], name[at[1]:]
}
