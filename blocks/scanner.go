package blocks

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/andybalholm/cascadia"

	"github.com/cwlin4916/collaborative-generation/blocks/internal/dom"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/markup"
	"github.com/cwlin4916/collaborative-generation/blocks/internal/outline"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
)

// MaxPageSize is far above real use, and bounds the work that one page can cause.
const MaxPageSize = dom.MaxSize

// Rules are the settings of one workspace.
type Rules struct {
	SiteURL    string   // ends in a slash
	Name, Dir  string   // Dir is relative to the site's root
	PageScoped []string // patterns of ids
	Blocks     string   // CSS selectors
	Ignore     string
	Dynamic    []string // patterns of pages under Dir
	NoTerms    bool     // a block does not rest on the definitions of its terms
}

// A Scanner reads the pages of one workspace. It may be used by several goroutines.
type Scanner struct {
	rules      Rules
	site       *url.URL
	settings   markup.Settings
	exceptions Exceptions
	drawn      bool   // it reads what a browser drew
	mount      string // the id of the element that a script drew the page into
	route      string // at which it was drawn
}

// NewScanner compiles the rules.
func NewScanner(rules Rules) (*Scanner, error) {
	s := &Scanner{rules: rules}
	var errs [3]error
	s.site, errs[0] = url.Parse(rules.SiteURL)
	if rules.Blocks != "" {
		s.settings.Blocks, errs[1] = cascadia.ParseGroup(rules.Blocks)
	}
	if rules.Ignore != "" {
		s.settings.Ignore, errs[2] = cascadia.ParseGroup(rules.Ignore)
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
	a, err := s.read(path, data)
	if a == nil {
		return nil, err
	}
	a.outline.Release()
	return a.page, nil
}

// read takes a page through the stages. The caller releases its outline.
func (s *Scanner) read(path string, data []byte) (*assembly, error) {
	doc, err := dom.Parse(path, data, s.settings.Blocks != nil) // a selector may pick any tag
	if doc == nil {
		return nil, err
	}
	s.unnameMount(doc)
	o, err := outline.Read(markup.NewView(doc, s.settings), doc.Addresses(s.site))
	if err != nil {
		return nil, diag.Errorf("the page has more than %d blocks", outline.MaxBlocks).At(path, 0).Fixf("split it, or add it to exclude in cg.toml")
	}
	return s.assemble(o), nil
}

// inWorkspace returns path relative to the workspace's folder.
func (s *Scanner) inWorkspace(path string) string { return strings.TrimPrefix(path, s.rules.Dir+"/") }
