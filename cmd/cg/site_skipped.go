package main

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/site"
)

func (a *app) printSkipped(pages *site.Pages, all, asJSON bool) error {
	list, err := pages.Skipped()
	switch {
	case err != nil:
		return err
	case asJSON:
		return a.printJSON(list)
	}
	rows := make([]repeats, len(list))
	for i := range list {
		rows[i] = list[i : i+1 : i+1]
	}
	if !all {
		rows = groupRepeats(rows)
	}
	err = a.table(func(t *app) {
		for _, row := range rows {
			s := row[0]
			t.printf("%s\t%s#%s\t%s%s", diag.Diagnostic{File: s.Page, Line: s.Line}.Place(), s.Tag, s.ID, s.Reason, row.others())
		}
	})
	if len(rows) < len(list) {
		a.notef("%s in %s; --all lists each one.", diag.Count(len(list), "element"), diag.Count(len(rows), "line"))
	}
	return err
}

// repeats are skipped elements that share a line.
type repeats []blocks.Skipped

func (r repeats) others() string {
	if len(r) == 1 {
		return ""
	}
	pages := map[string]bool{}
	for _, s := range r {
		pages[s.Page] = true
	}
	return fmt.Sprintf(" (and %d more like it, on %s)", len(r)-1, diag.Count(len(pages), "page"))
}

var digits = regexp.MustCompile(`\d+`)

// groupRepeats joins the rows whose ids differ only in numbers, and then those of which one tag and reason still have many.
func groupRepeats(rows []repeats) []repeats {
	sort := func(s blocks.Skipped) string {
		if strings.Contains(s.Reason, "/") { // it names the block that the element is part of
			return s.Tag
		}
		return s.Tag + " " + s.Reason
	}
	const few, many = 2, 10
	rows = joinRows(rows, few, func(s blocks.Skipped) string { return sort(s) + " " + digits.ReplaceAllString(s.ID, "0") })
	return joinRows(rows, many, sort)
}

// joinRows makes one row of those that have the same key, if there are more than most.
func joinRows(rows []repeats, most int, key func(blocks.Skipped) string) (joined []repeats) {
	count := map[string]int{}
	position := map[string]int{}
	for _, row := range rows {
		count[key(row[0])]++
	}
	for _, row := range rows {
		k := key(row[0])
		if i, seen := position[k]; seen && count[k] > most {
			joined[i] = append(joined[i], row...)
		} else {
			position[k] = len(joined)
			joined = append(joined, row)
		}
	}
	return joined
}
