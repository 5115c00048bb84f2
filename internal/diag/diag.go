// Package diag holds what cg tells a user who has to act: diagnostics that name a
// place and a fix, and the two classes of error that have an exit status of their own.
// It prints nothing; cmd/cg does that in one place.
package diag

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// Severity says whether a diagnostic stops the command.
type Severity string

// The severities, spelt as GitHub Actions spells them.
const (
	Error   Severity = "error"
	Warning Severity = "warning"
)

// A Diagnostic is one finding. File, Line and Fix are optional.
type Diagnostic struct {
	Severity Severity `json:"severity"`
	File     string   `json:"file,omitempty"`
	Line     int      `json:"line,omitempty"`
	Message  string   `json:"message"`
	Fix      string   `json:"fix,omitempty"`
}

// Errorf returns an error diagnostic that has no place yet.
func Errorf(format string, args ...any) Diagnostic {
	return Diagnostic{Severity: Error, Message: fmt.Sprintf(format, args...)}
}

// Warnf returns a warning that has no place yet.
func Warnf(format string, args ...any) Diagnostic {
	return Diagnostic{Severity: Warning, Message: fmt.Sprintf(format, args...)}
}

// At returns d placed in a file. Line 0 means the whole file.
func (d Diagnostic) At(file string, line int) Diagnostic {
	d.File, d.Line = file, line
	return d
}

// Fixf returns d with what the user should do next.
func (d Diagnostic) Fixf(format string, args ...any) Diagnostic {
	d.Fix = fmt.Sprintf(format, args...)
	return d
}

// Place returns "file:line", "file" or "".
func (d Diagnostic) Place() string {
	if d.Line > 0 {
		return fmt.Sprintf("%s:%d", d.File, d.Line)
	}
	return d.File
}

func (d Diagnostic) Error() string {
	text := d.Message
	if d.File != "" {
		text = d.Place() + ": " + text
	}
	if d.Fix != "" {
		text += "; " + d.Fix
	}
	return text
}

// A List is several diagnostics, and an error when a command fails for all of them.
type List []Diagnostic

func (l List) Error() string {
	lines := make([]string, len(l))
	for i, d := range l {
		lines[i] = d.Error()
	}
	return strings.Join(lines, "\n")
}

// Only returns the diagnostics of one severity.
func (l List) Only(s Severity) List {
	return slices.DeleteFunc(slices.Clone(l), func(d Diagnostic) bool { return d.Severity != s })
}

// Err returns the errors in l as one error, or nil if l holds only warnings.
func (l List) Err() error {
	if errs := l.Only(Error); len(errs) > 0 {
		return errs
	}
	return nil
}

// Sort orders l by place, keeping the order of diagnostics that share one.
func (l List) Sort() {
	slices.SortStableFunc(l, func(a, b Diagnostic) int {
		return cmp.Or(cmp.Compare(a.File, b.File), cmp.Compare(a.Line, b.Line))
	})
}

// From returns err as diagnostics. Context that was wrapped around one stays in its message.
func From(err error) List {
	switch err := err.(type) { //nolint:errorlint // unwrapping would drop the wrapper's words
	case List:
		return err
	case Diagnostic:
		return List{err}
	case tryLater:
		return From(err.error)
	case usage:
		return From(err.error)
	}
	return List{Errorf("%v", err)}
}

type (
	tryLater struct{ error }
	usage    struct{ error }
)

func (e tryLater) Unwrap() error { return e.error }
func (e usage) Unwrap() error    { return e.error }

// TryLater marks a failure that time will mend: no network, a rate limit, a held lock.
func TryLater(err error) error { return tryLater{err} }

// IsTryLater reports whether err, or an error that it wraps, came from TryLater.
func IsTryLater(err error) bool { return errors.As(err, new(tryLater)) }

// Usage marks a mistake in the command line.
func Usage(err error) error { return usage{err} }

// IsUsage reports whether err, or an error that it wraps, came from Usage.
func IsUsage(err error) bool { return errors.As(err, new(usage)) }

// ShortPath returns an absolute path relative to the working folder, where that is shorter.
func ShortPath(path string) string {
	if wd, err := workingDir(); err == nil && filepath.IsAbs(path) {
		if rel, err := filepath.Rel(wd, path); err == nil && len(rel) < len(path) {
			return rel
		}
	}
	return path
}

var workingDir = sync.OnceValues(os.Getwd)

// Count returns "1 page" or "3 pages". The noun must take a plain "s".
func Count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
