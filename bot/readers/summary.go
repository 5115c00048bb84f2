package readers

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// A Summary is what the bot knows of a reader.
type Summary struct {
	Login   string    `json:"login"`
	Updated time.Time `json:"updated,omitzero"` // the file keeps only the day
	Threads []int     `json:"threads"`          // the threads that it was made from
	Text    string    `json:"text"`
}

// String returns the summary as its file holds it. On GitHub, its first line would leave
// a mark in each thread that it names.
func (s Summary) String() string {
	head := "# " + s.Login
	if !s.Updated.IsZero() {
		head += " · updated " + s.Updated.UTC().Format(time.DateOnly)
	}
	if len(s.Threads) > 0 {
		head += " from"
	}
	for _, number := range s.Threads {
		head += fmt.Sprintf(" #%d", number)
	}
	return head + "\n\n" + strings.TrimSpace(s.Text) + "\n"
}

var (
	headDate   = regexp.MustCompile(`updated (\d{4}-\d\d-\d\d)`)
	headThread = regexp.MustCompile(`#(\d+)`)
)

// parse takes whatever the maintainer's editor left of a file.
func parse(login, content string) Summary {
	s := Summary{Login: login, Threads: []int{}, Text: strings.TrimSpace(content)}
	head, text, _ := strings.Cut(s.Text, "\n")
	if !strings.HasPrefix(head, "# ") {
		return s
	}
	s.Text = strings.TrimSpace(text)
	if m := headDate.FindStringSubmatch(head); m != nil {
		s.Updated, _ = time.Parse(time.DateOnly, m[1])
	}
	for _, m := range headThread.FindAllStringSubmatch(head, -1) {
		if number, err := strconv.Atoi(m[1]); err == nil {
			s.Threads = append(s.Threads, number)
		}
	}
	return s
}
