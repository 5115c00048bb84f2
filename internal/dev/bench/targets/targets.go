// Package targets prints what a benchmark has measured beside its targets, and marks each miss.
// A miss fails nothing, since a busy machine can cause one.
package targets

import (
	"fmt"
	"io"
	"testing"
	"text/tabwriter"
)

// A Table has a row for each target.
type Table struct {
	w *tabwriter.Writer
}

// NewTable returns a table that Finish prints to w.
func NewTable(w io.Writer) *Table { return &Table{w: tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)} }

// Row adds a value that should be at most target. The remark, such as a time, is not judged.
func (t *Table) Row(work, remark string, value, target float64, unit string) {
	_, _ = fmt.Fprintf(t.w, "%s\t%s\t%.3g %s\tat most %.3g\t%s\n", work, remark, value, unit, target, verdict(value, target))
}

func verdict(value, target float64) string {
	if value > target {
		return "MISSED"
	}
	return "met"
}

// Log is Row for a benchmark that `go test` runs.
func Log(b testing.TB, what string, value, target float64) {
	b.Helper()
	b.Logf("%.5g %s, at most %g: %s", value, what, target, verdict(value, target))
}

// Finish prints the table.
func (t *Table) Finish() error { return t.w.Flush() }
