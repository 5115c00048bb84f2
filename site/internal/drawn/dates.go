package drawn

import (
	"regexp"
	"strings"
	"time"

	"golang.org/x/net/html"
)

// A page that prints the date or the time would have another text at each drawing. So one that asks
// for the date is also drawn on another day, and what then reads otherwise is left out.

// anotherDay returns a moment that differs from now in its year, month, day, weekday, half of the day, hour, minute and second.
func anotherDay(now time.Time) time.Time {
	const days = 7*58 + 2 // A year and a month, and two weeks or so.
	year, month, day := now.UTC().Date()
	hour, minute, second := now.UTC().Clock()
	otherHour := (hour/12+1)%2*12 + (hour+1)%12
	return time.Date(year, month, day+days, otherHour, (minute+30)%60, (second+30)%60, 0, time.UTC)
}

// The browser's language is English, and only a page that names another gets its words.
const dateWord = `(?:\d+(?:st\b|nd\b|rd\b|th\b)?|\b(?:Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?|Nov(?:ember)?|Dec(?:ember)?|` +
	`Mon(?:day)?|Tue(?:sday)?|Wed(?:nesday)?|Thu(?:rsday)?|Fri(?:day)?|Sat(?:urday)?|Sun(?:day)?|[AP]M|[ap]m)\b)`

var datePattern = regexp.MustCompile(dateWord + `(?:(?:[-/:.]|,? |\x{202f}|[T年月])` + dateWord + `)*`)

// withoutDates returns a drawing with "…" for each date, time or count of days that the other drawing has otherwise.
func withoutDates(drawing, other string) string {
	others := map[string][][]string{} // the dates of each text, by the rest of it
	rewriteTexts(other, func(text string) string {
		rest := datePattern.ReplaceAllString(text, "\x00")
		others[rest] = append(others[rest], datePattern.FindAllString(text, -1))
		return text
	})
	return rewriteTexts(drawing, func(text string) string {
		dates := datePattern.FindAllString(text, -1)
		counterpart := nearest(dates, others[datePattern.ReplaceAllString(text, "\x00")])
		i := -1
		return datePattern.ReplaceAllStringFunc(text, func(date string) string {
			i++
			if date != counterpart[i] {
				return "…"
			}
			return date
		})
	})
}

// nearest returns the candidate that agrees with a list in most places, or the list itself if there is none.
func nearest(list []string, candidates [][]string) []string {
	best, most := list, -1
	for _, candidate := range candidates {
		if len(candidate) != len(list) { // A NUL in the text has passed for a date.
			continue
		}
		same := 0
		for i := range list {
			if list[i] == candidate[i] {
				same++
			}
		}
		if same > most {
			best, most = candidate, same
		}
	}
	return best
}

// rewriteTexts returns some HTML with each text between its tags rewritten.
func rewriteTexts(page string, rewrite func(string) string) string {
	var out strings.Builder
	for tokens := html.NewTokenizer(strings.NewReader(page)); ; {
		switch kind := tokens.Next(); kind {
		case html.ErrorToken:
			return out.String()
		case html.TextToken:
			out.WriteString(rewrite(string(tokens.Raw())))
		default:
			out.Write(tokens.Raw())
		}
	}
}
