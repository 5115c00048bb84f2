package main

import (
	"encoding/json"
	"fmt"
	"io"
	"strconv"
	"strings"
	"unicode"

	"github.com/spf13/cobra"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
)

// app is what every command shares: the streams, and the way to the settings.
type app struct {
	out, err   io.Writer
	configFile string
}

// configured adapts a command that needs the settings to cobra's RunE.
func (a *app) configured(run func(cmd *cobra.Command, cfg *config.Config, args []string) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		file := a.configFile
		if file == "" {
			found, err := config.Find(".")
			if err != nil {
				return err
			}
			file = found
		}
		cfg, err := config.Load(file)
		if err != nil {
			return err
		}
		return run(cmd, cfg, args)
	}
}

// printf writes one line of the result.
func (a *app) printf(format string, args ...any) { writeLine(a.out, format, args) }

// notef writes one line of progress or advice.
func (a *app) notef(format string, args ...any) { writeLine(a.err, format, args) }

// writeLine drops control characters, since a reader's text must not steer the terminal.
func writeLine(w io.Writer, format string, args []any) {
	line := strings.Map(func(r rune) rune {
		if unicode.IsControl(r) && r != '\n' && r != '\t' {
			return -1
		}
		return r
	}, fmt.Sprintf(format, args...))
	_, _ = fmt.Fprintln(w, line)
}

func (a *app) printJSON(v any) error {
	enc := json.NewEncoder(a.out)
	enc.SetIndent("", "  ")
	enc.SetEscapeHTML(false)
	return enc.Encode(v)
}

// report prints diagnostics as compilers do, so that editors can jump to them.
func (a *app) report(list diag.List) {
	for _, d := range list {
		d.File = diag.ShortPath(d.File)
		place := "cg"
		if d.File != "" {
			place = d.Place()
		}
		a.notef("%s: %s: %s", place, d.Severity, d.Message)
		if d.Fix != "" {
			a.notef("  fix: %s", d.Fix)
		}
	}
}

// issueNumber reads the argument N, with or without "#".
func issueNumber(arg string) (int, error) {
	n, err := strconv.Atoi(strings.TrimPrefix(arg, "#"))
	if err != nil || n < 1 {
		return 0, diag.Usage(fmt.Errorf("%q is not the number of an issue", arg))
	}
	return n, nil
}
