package main

import (
	"cmp"
	"encoding/json"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/spf13/pflag"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/bot"
	"github.com/cwlin4916/collaborative-generation/bot/readers"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/doctor"
	"github.com/cwlin4916/collaborative-generation/internal/impact"
	"github.com/cwlin4916/collaborative-generation/internal/status"
	"github.com/cwlin4916/collaborative-generation/notes"
	"github.com/cwlin4916/collaborative-generation/site"
)

// retired matches what was released and has been given up, each with its upgrade step in CHANGELOG.md.
// These fields said in several ways what a note rests on, which its pin now says in one.
var retired = regexp.MustCompile(`^(field of|prints) cg note list: (\[\])?\.(drawn|grounds|kept|kept_now|uses)\b`)

// The lists were recorded from the releases, and are never regenerated.
func TestNoReleasedCommandFlagSettingOrJSONFieldHasGone(t *testing.T) {
	formats := &cgtest.Folder{T: t, Dir: filepath.Join(cgtest.Root(), "testdata", "formats")}
	today := slices.Concat(commandsAndFlags(), declaredFields(), printedFields(t, formats.Path("v1")))
	for _, name := range config.Settings() {
		today = append(today, "setting "+name)
	}
	for _, released := range strings.Split(strings.TrimSpace(formats.Read("v1-surface.txt")+formats.Read("v2-surface.txt")), "\n") {
		if !slices.Contains(today, released) && !retired.MatchString(released) {
			t.Errorf("gone: %s", released)
		}
	}
}

func commandsAndFlags() (lines []string) {
	for _, cmd := range commands(rootCommand(new(app))) {
		lines = append(lines, "command "+cmd.CommandPath())
		cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
			lines = append(lines, "flag "+cmd.CommandPath()+" --"+f.Name+" "+f.Value.Type())
		})
	}
	return lines
}

// declaredFields lists the fields of the types that --json prints, those left out when empty too.
func declaredFields() (lines []string) {
	for command, result := range map[string]any{
		"site build": site.Report{}, "site blocks": blocks.Block{}, "site blocks --skipped": blocks.Skipped{},
		"site check": diag.Diagnostic{}, "site deploy": site.Deployment{}, "site impact": impact.Impact{}, "note list": notes.Note{},
		"bot poll": bot.Report{}, "bot drafts": bot.Draft{}, "bot try": bot.Trial{}, "reader show": readers.Summary{},
		"status": status.Status{}, "doctor": doctor.Checkup{}, "report": status.Activity{},
	} {
		lines = append(lines, fieldsOf(reflect.TypeOf(result), "field of cg "+command+": ", nil)...)
	}
	return lines
}

func fieldsOf(t reflect.Type, path string, around []reflect.Type) (lines []string) {
	switch t.Kind() {
	case reflect.Pointer:
		return fieldsOf(t.Elem(), path, around)
	case reflect.Slice, reflect.Map:
		return fieldsOf(t.Elem(), path+"[]", around)
	}
	if t.Kind() != reflect.Struct || slices.Contains(around, t) {
		return nil
	}
	around = append(around, t)
	for field := range t.Fields() {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case field.Anonymous && name == "":
			lines = append(lines, fieldsOf(field.Type, path, around)...)
		case field.IsExported() && name != "-":
			inner := path + "." + cmp.Or(name, field.Name)
			lines = append(append(lines, inner), fieldsOf(field.Type, inner, around)...)
		}
	}
	return lines
}

// printedFields lists what the offline commands print for a released project, with the type of each value.
func printedFields(t *testing.T, frozen string) (lines []string) {
	top := cgtest.NewFolder(t)
	top.Copy(frozen, ".")
	top.Copy(filepath.Join(frozen, "local"), "project/local")
	for _, command := range []string{"site build", "site blocks", "site check", "note list", "bot drafts", "reader show", "status"} {
		var printed any
		cgtest.Must(t, json.Unmarshal([]byte(top.In("project").CG(strings.Fields(command+" --json")...).Stdout), &printed))
		lines = append(lines, valuesOf(printed, "prints cg "+command+": ")...)
	}
	return lines
}

func valuesOf(value any, path string) (lines []string) {
	switch value := value.(type) {
	case nil:
	case []any:
		for _, item := range value {
			lines = append(lines, valuesOf(item, path+"[]")...)
		}
	case map[string]any:
		for name, field := range value {
			lines = append(lines, valuesOf(field, path+"."+name)...)
		}
	default:
		lines = append(lines, path+" "+reflect.TypeOf(value).String())
	}
	return lines
}
