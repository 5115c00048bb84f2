package threads

import (
	"context"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/cwlin4916/collaborative-generation/internal/atomicfile"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/github"
	"github.com/cwlin4916/collaborative-generation/internal/textfile"
)

// AuthorsFile stands beside cg.toml, and says which account each login of comments.authors meant
// when it was first listed. A login can pass to somebody else, and an account cannot. The file is
// not in local/, since it could not be rebuilt.
const AuthorsFile = "cg-authors.json"

// An Author is an account that speaks for the site beside the maintainer, or once did.
type Author struct {
	Login string `json:"login"` // spelled as in comments.authors
	ID    int64  `json:"id"`

	Former  bool  `json:"former,omitempty"`  // the login was taken off the list
	Through int64 `json:"through,omitempty"` // the last comment that had been seen by then
}

// Authors returns the accounts that comments.authors means. A login is missing until a Sync has looked it up.
func (m *Mirror) Authors() []Author {
	return slices.DeleteFunc(slices.Clone(m.authors), func(a Author) bool { return a.Former })
}

func authorsPath(cfg *config.Config) string { return filepath.Join(cfg.Dir, AuthorsFile) }

// openAuthors reads the file, and retires those whom the settings no longer list.
func (m *Mirror) openAuthors() error {
	path := authorsPath(m.cfg)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		data = []byte("[]")
		err = nil
	}
	if err == nil {
		data, err = textfile.Decode(path, data)
	}
	if err == nil {
		err = json.Unmarshal(data, &m.authors)
	}
	if err != nil {
		return diag.Errorf("the accounts of comments.authors cannot be read: %v", err).At(path, 0).
			Fixf("restore the file, or delete it to have each login looked up as it is today")
	}
	m.savedAuthors = slices.Clone(m.authors)
	for i, a := range m.authors {
		if !a.Former && !hasLogin(m.cfg.Comments.Authors, a.Login) {
			m.authors[i].Through = m.lastComment()
			m.authors[i].Former = true
		}
	}
	m.markAuthors()
	return nil
}

func hasLogin(logins []string, login string) bool {
	return slices.ContainsFunc(logins, func(l string) bool { return strings.EqualFold(l, login) })
}

// lastComment returns the ID of the latest comment in any thread, or 0.
func (m *Mirror) lastComment() int64 {
	var last int64
	for _, t := range m.threads {
		last = max(last, t.Last().ID)
	}
	return last
}

// findAuthors looks up the logins that are new in comments.authors. It warns of those that are no person's.
func (m *Mirror) findAuthors(ctx context.Context, hub *github.Client) (diag.List, error) {
	var warnings diag.List
	for _, login := range m.cfg.Comments.Authors {
		if slices.ContainsFunc(m.Authors(), func(a Author) bool { return strings.EqualFold(a.Login, login) }) {
			continue
		}
		account, err := hub.Account(ctx, login)
		switch {
		case github.Refused(err), err == nil && account.IsOrganization():
			warnings = append(warnings, diag.Warnf("comments.authors lists %s, who is no person on GitHub", login).Fixf("correct the login in %s", config.FileName))
		case err != nil:
			return nil, err
		default:
			m.authors = append(m.authors, Author{Login: login, ID: account.ID})
			m.markAuthors()
		}
	}
	return warnings, nil
}

func (m *Mirror) saveAuthors() error {
	if slices.Equal(m.authors, m.savedAuthors) {
		return nil
	}
	data, err := json.MarshalIndent(m.authors, "", "  ")
	if err != nil {
		return err
	}
	if _, err := atomicfile.WriteDurable(authorsPath(m.cfg), append(data, '\n'), 0o644); err != nil {
		return err
	}
	m.savedAuthors = slices.Clone(m.authors)
	return nil
}

// markAuthors says anew of every comment whether an author wrote it.
func (m *Mirror) markAuthors() {
	for _, t := range m.threads {
		for i, c := range t.Comments {
			if writer := m.asWriter(c.Author, c.ID); writer != c.Author {
				t.Comments[i].Author = writer
				m.changed[t.Number] = true
			}
		}
	}
}

// asWriter returns a person as the writer of a comment. What somebody wrote as an author stays an
// author's, or the questions that they had answered would all wait again. Comment 0 is one that
// they would write now.
func (m *Mirror) asWriter(p Person, comment int64) Person {
	p.CoAuthor, p.Former = false, false
	for _, a := range m.authors {
		switch {
		case a.ID != p.ID, p.Maintainer, p.Deleted():
		case !a.Former:
			p.CoAuthor, p.Former = true, false
			return p
		case comment > 0 && comment <= a.Through:
			p.CoAuthor, p.Former = true, true
		}
	}
	return p
}
