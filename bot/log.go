package bot

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"
	"unicode"

	"github.com/cwlin4916/collaborative-generation/internal/atomicfile"
	"github.com/cwlin4916/collaborative-generation/internal/config"
)

const (
	pollsFile = "polls.json"
	logFile   = "bot.log"
	// longestLog bounds bot.log, and bot.log.1 as well.
	longestLog = 256 << 10
)

// Polls says how polling goes. Its times are this machine's, and zero for never.
type Polls struct {
	Last        time.Time `json:"last,omitzero"`
	LastSuccess time.Time `json:"last_success,omitzero"`
	Failure     string    `json:"failure,omitempty"` // why the last one failed; "" if it succeeded
	LeftTo      string    `json:"left_to,omitempty"` // the other machine that it left the writing to, if any
}

func readPolls(cfg *config.Config) Polls {
	var p Polls
	if data, err := os.ReadFile(cfg.Local(pollsFile)); err != nil || json.Unmarshal(data, &p) != nil {
		return Polls{}
	}
	return p
}

// record keeps how a poll ended, and appends its lines to the log.
func record(cfg *config.Config, report *Report, failure error) error {
	p := readPolls(cfg)
	lines := report.lines()
	p.Last = time.Now().UTC().Truncate(time.Second)
	p.Failure = ""
	if failure != nil {
		p.Failure = logLine(failure.Error())
		lines = append(lines, "failed: "+p.Failure)
	} else {
		p.LastSuccess = p.Last
		p.LeftTo = report.LeftTo
	}
	data, err := json.Marshal(p)
	if err := errors.Join(err, cfg.MakeLocal()); err != nil {
		return err
	}
	if _, err := atomicfile.Write(cfg.Local(pollsFile), append(data, '\n'), 0o600); err != nil {
		return err
	}

	var entry strings.Builder
	for _, line := range lines {
		fmt.Fprintf(&entry, "%s %s\n", p.Last.Format(time.RFC3339), logLine(line))
	}
	name := cfg.Local(logFile)
	if info, err := os.Stat(name); err == nil && info.Size()+int64(entry.Len()) > longestLog {
		if err := errors.Join(os.Truncate(name, min(info.Size(), longestLog)), os.Rename(name, name+".1")); err != nil {
			return err
		}
	}
	f, err := os.OpenFile(name, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o600)
	if err != nil {
		return err
	}
	_, err = f.WriteString(entry.String())
	return errors.Join(err, f.Close())
}

func logLine(text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	return fmt.Sprintf("%.1000s", strings.Join(words, " "))
}
