package blocks

import (
	"bytes"
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/PuerkitoBio/goquery"
	"github.com/andybalholm/cascadia"

	"github.com/cwlin4916/collaborative-generation/internal/diag"
)

// The limits of a page. They are far above real use, and bound the work that one page can cause.
const (
	MaxPageSize = 32 << 20
	maxBlocks   = 50_000
	maxNesting  = 512 // the HTML parser's own limit
)

// Rules are the settings of one workspace.
type Rules struct {
	SiteURL    string   // ends in a slash
	Name, Dir  string   // Dir is relative to the site's root
	PageScoped []string // patterns of ids
	Blocks     string   // CSS selectors
	Ignore     string
	Dynamic    []string // patterns of pages under Dir
}

// A Scanner reads the pages of one workspace. It may be used by several goroutines.
type Scanner struct {
	rules          Rules
	site           *url.URL
	blocks, ignore cascadia.SelectorGroup
}

// NewScanner compiles the rules.
func NewScanner(rules Rules) (*Scanner, error) {
	s := &Scanner{rules: rules}
	var errs [3]error
	s.site, errs[0] = url.Parse(rules.SiteURL)
	if rules.Blocks != "" {
		s.blocks, errs[1] = cascadia.ParseGroup(rules.Blocks)
	}
	if rules.Ignore != "" {
		s.ignore, errs[2] = cascadia.ParseGroup(rules.Ignore)
	}
	if err := errors.Join(errs[:]...); err != nil {
		return nil, fmt.Errorf("workspace %s: %w", rules.Name, err)
	}
	return s, nil
}

// Scan finds the blocks of the page at path, which is relative to the site's root.
// A fragment that is no whole page gives nil. An error is a diagnostic whose File is path.
// The blocks cite nothing until the page is in an Index.
func (s *Scanner) Scan(path string, data []byte) (*Page, error) {
	w, err := s.walk(path, data, false)
	if w == nil {
		return nil, err
	}
	defer w.release()
	return w.page, nil
}

func (s *Scanner) walk(path string, data []byte, withText bool) (*walker, error) {
	page := &Page{Path: path, Workspace: s.rules.Name, scope: s.scope(path)}
	data, err := decode(page, data)
	if err != nil || !isWholePage(path, data) {
		return nil, err
	}
	stamped := stampLines(data, s.blocks != nil) // a selector may pick any tag
	defer buffers.Put(stamped)
	doc, err := goquery.NewDocumentFromReader(bytes.NewReader(*stamped))
	if err != nil {
		d := diag.Errorf("the page cannot be parsed: %v", err).At(path, 0)
		if strings.Contains(err.Error(), "open stack") {
			d.Message = fmt.Sprintf("elements are nested more than %d deep", maxNesting)
		}
		return nil, d.Fixf("look for end tags that are missing, or add the page to exclude in cg.toml")
	}
	w := newWalker(s, page, withText)
	w.source = data
	w.children(doc.Get(0), context{})
	w.closeDownTo(0)
	if len(w.found) > maxBlocks {
		return nil, diag.Errorf("the page has more than %d blocks", maxBlocks).At(path, 0).Fixf("split it, or add it to exclude in cg.toml")
	}
	w.finish()
	return w, nil
}

// inWorkspace returns path relative to the workspace's folder.
func (s *Scanner) inWorkspace(path string) string { return strings.TrimPrefix(path, s.rules.Dir+"/") }
