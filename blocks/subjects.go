package blocks

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/internal/parallel"
	"github.com/cwlin4916/collaborative-generation/internal/words"
)

// About returns the statement that a link to a page cites, at its home, or nil. That is the one
// which the page is about. The index of a statement's folder is about it even if it does not print it.
func (x *Index) About(p *Page) *Block {
	subject := x.subjects[path.Dir(p.Path)]
	if subject != nil && isFolderIndex(p) {
		return subject
	}
	if main := x.main[p]; main != nil {
		return x.Home(main)
	}
	return nil
}

// Subject returns the statement that a page belongs with, or nil: the one that it is about, or the
// one in whose folder it lies, as a referee's report does.
func (x *Index) Subject(p *Page) *Block {
	for folder := path.Dir(p.Path); folder != "." && folder != "/"; folder = path.Dir(folder) {
		if subject := x.subjects[folder]; subject != nil {
			return subject
		}
	}
	return x.About(p)
}

// PagesWith returns the pages that have the same Subject as b's page, or nil if that has none.
func (x *Index) PagesWith(b *Block) (pages []*Page) {
	subject := x.Subject(x.byPath[x.Home(b).Page])
	if subject == nil {
		return nil
	}
	for _, p := range x.pages {
		if x.Subject(p) == subject {
			pages = append(pages, p)
		}
	}
	return pages
}

func isFolderIndex(p *Page) bool { return strings.HasPrefix(path.Base(p.Path), "index.") }

// statements returns those of a page that lie in no other block but a section, remarks aside.
func (p *Page) statements() (list []*Block) {
	for _, b := range p.Blocks {
		if b.IsStatement() && b.Kind != "remark" && b.Parent < 0 {
			list = append(list, b)
		}
	}
	return list
}

var (
	// sideKinds stand beside a statement, to motivate or illustrate it.
	sideKinds = words.Set("example counterexample question exercise problem solution observation")
	// settingKinds fix what words mean and what is assumed. They assert nothing.
	settingKinds = words.Set("definition notation convention assumption hypothesis axiom postulate situation construction")
)

// mainStatements returns the statement that each page is about, of those that it prints.
func mainStatements(t *pageTable) map[*Page]*Block {
	all := map[*Page]*Block{}
	for i, main := range parallel.Map(t.pages, func(p *Page) *Block { return p.mainStatement(t.titles[p.Path]) }) {
		if main != nil {
			all[t.pages[i]] = main
		}
	}
	return all
}

// mainStatement returns the statement that a page is about, or nil if it is a chapter or has none.
func (p *Page) mainStatement(title pageTitle) *Block {
	const few = 4 // A page with more statements is about one of them only if it is named after it.
	list := p.statements()
	if len(list) <= 1 {
		return sole(list)
	}
	if named := sole(p.namesakes(title, list)); named != nil {
		return named
	}
	if len(list) > few {
		return nil
	}
	list = slices.DeleteFunc(list, func(b *Block) bool { return sideKinds[b.Kind] })
	if len(list) > 1 && title.label != "" {
		list = slices.DeleteFunc(list, func(b *Block) bool { return settingKinds[b.Kind] })
	}
	return sole(list)
}

// namesakes returns those of a page's statements that it is named after, in its address or its title.
func (p *Page) namesakes(title pageTitle, statements []*Block) (list []*Block) {
	file := path.Base(p.Scope)
	first, rest := cutFirst(title.name)
	for _, b := range statements {
		name := TitleName(b.Title)
		switch {
		case b.ID == file, b.Title == title.name, name != "" && title.label != "" && strings.EqualFold(name, rest):
		case title.label != "" && (strings.EqualFold(b.ID, title.label) || slices.Contains(b.SiteLabels, title.label) || slices.Contains(titleWords(b.Title), title.label)):
		case strings.HasPrefix(b.Title, first) && b.lead() == first:
		default:
			continue
		}
		list = append(list, b)
	}
	return list
}

func titleWords(title string) []string {
	return strings.FieldsFunc(title, func(r rune) bool { return strings.ContainsRune(" (),", r) })
}

func sole(list []*Block) *Block {
	if len(list) == 1 {
		return list[0]
	}
	return nil
}

// folderSubjects returns the statement of each folder that is about one. Such a folder is named
// after the label of a page in it, or has no other statement in it or below it.
func folderSubjects(x *Index) map[string]*Block {
	subjects := map[string]*Block{}
	labelled := map[string]*Block{}
	mixed := map[string]bool{".": true}
	for _, p := range x.pages {
		folder := path.Dir(p.Path)
		var home *Block
		switch {
		case x.main[p] != nil:
			home = x.Home(x.main[p])
		case len(p.statements()) == 0:
			continue
		}
		namesFolder := home != nil && path.Dir(home.Page) == folder && strings.EqualFold(x.titles[p.Path].label, path.Base(folder))
		if namesFolder && (labelled[folder] == nil || len(x.copies[home]) > len(x.copies[labelled[folder]])) {
			labelled[folder] = home
		}
		if home == nil || cmp.Or(subjects[folder], home) != home {
			mixed[folder] = true
		}
		subjects[folder] = home
		for above := path.Dir(folder); above != "." && above != "/"; above = path.Dir(above) {
			mixed[above] = true
		}
	}
	maps.DeleteFunc(subjects, func(folder string, _ *Block) bool { return mixed[folder] })
	maps.Copy(subjects, labelled)
	return subjects
}
