package desk

import (
	"bytes"
	"hash/crc32"
	"html/template"
	"net/http"
	"net/url"
	"strings"
	"sync"
	"time"

	"github.com/rivo/uniseg"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
	"github.com/cwlin4916/collaborative-generation/internal/phrase"
	"github.com/cwlin4916/collaborative-generation/internal/pin"
	"github.com/cwlin4916/collaborative-generation/internal/status"
	"github.com/cwlin4916/collaborative-generation/notes"
)

var templates = sync.OnceValue(func() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"markdown": markdown, "plain": plain, "advice": advice, "gist": notes.Gist, "spelt": notes.Plain, "passage": passage, "diff": diff,
		"count": diag.Count, "day": day, "ago": ago, "initial": initial, "hue": hue, "siteName": siteName,
		"inc":       func(n int) int { return n + 1 },
		"modeName":  func(m config.Mode) string { return modeNames[m] },
		"staleName": func(s pin.State) string { return staleNames[s] },

		"threadLink":   threadLink,
		"noteLink":     noteLink,
		"blockThreads": func(key string) string { return filterLink(status.Filter{Block: key}) },
	}).ParseFS(files, "templates/*.html"))
})

var modeNames = map[config.Mode]string{
	config.Mirror: "The bot only copies threads", config.Shadow: "The bot drafts replies",
	config.Live: "The bot replies", config.Publish: "The bot replies and publishes",
}

func draw(w http.ResponseWriter, status int, name string, data any) {
	var html bytes.Buffer
	if err := templates().ExecuteTemplate(&html, name, data); err != nil {
		http.Error(w, err.Error(), http.StatusInternalServerError)
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(status)
	_, _ = html.WriteTo(w)
}

// day says when, as briefly as a list of mail does.
func day(t time.Time) string {
	t = t.Local()
	now := time.Now()
	switch {
	case t.IsZero():
		return ""
	case t.Year() != now.Year():
		return t.Format("2 Jan 2006")
	case t.YearDay() != now.YearDay():
		return t.Format("2 Jan")
	case t.Format(time.TimeOnly) == "00:00:00": // a note has a date and no time
		return "today"
	}
	return t.Format("15:04")
}

func ago(t time.Time) string { return phrase.Span(time.Since(t)) + " ago" }

func initial(login string) string {
	first, _, _, _ := uniseg.FirstGraphemeClusterInString(login, -1)
	return strings.ToUpper(first)
}

// hue gives each person one of the style sheet's colours.
func hue(login string) uint32 { return crc32.ChecksumIEEE([]byte(login)) % 6 }

func siteName(address string) string {
	u, err := url.Parse(address)
	if err != nil {
		return address
	}
	return strings.TrimSuffix(u.Host+u.Path, "/")
}
