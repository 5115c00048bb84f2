package model

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/cwlin4916/collaborative-generation/internal/diag"
)

const (
	outageWait = 5 * time.Minute
	userWait   = 10 * time.Minute // Nothing tells when the user has logged in again.
	limitWait  = time.Hour        // This is the wait for a limit whose message names no time.
	limitMost  = 8 * 24 * time.Hour
)

// A Pause is a failure that is no fault of the request: no call should be made before Until.
type Pause struct {
	Reason string    // one line, with what to do
	Until  time.Time // by this machine's clock, and always ahead of it
}

func (p *Pause) Error() string { return p.Reason }

// passing is a pause that time mends.
func passing(until time.Time, format string, args ...any) error {
	return diag.TryLater(&Pause{Reason: fmt.Sprintf(format, args...), Until: until})
}

// needsUser is a pause that comes back until the user acts.
func needsUser(format string, args ...any) error {
	return &Pause{Reason: fmt.Sprintf(format, args...), Until: time.Now().Add(userWait)}
}

var resets = regexp.MustCompile(`(?i)resets (?:([a-z]{3} \d{1,2})(?:, \d{4})?(?:,| at) )?(?:at )?(\d{1,2})(?::(\d\d))? ?([ap])m(?: \(([\w/+-]+)\))?`)

var hourlyLimit = regexp.MustCompile(`\b(\d{1,2})-hour limit`)

// resetTime reads "resets 11:52am (UTC)" or "resets Jan 3, 9pm (Asia/Taipei)", since the
// CLI gives the end of a usage limit only in prose.
func resetTime(message string, now time.Time) time.Time {
	m := resets.FindStringSubmatch(message)
	if m == nil {
		return now.Add(limitWait)
	}
	if zone, err := time.LoadLocation(m[5]); err == nil && m[5] != "" {
		now = now.In(zone)
	}
	hour, _ := strconv.Atoi(m[2])
	minute, _ := strconv.Atoi(m[3])
	hour %= 12
	if strings.EqualFold(m[4], "p") {
		hour += 12
	}
	year, month, day := now.Date()
	date, err := time.Parse("Jan 2", m[1])
	dated := err == nil
	if dated {
		_, month, day = date.Date()
	}
	// The seconds are left out of the message, so the limit may last that much longer.
	reset := time.Date(year, month, day, hour, minute+1, 0, 0, now.Location())
	switch {
	case reset.After(now):
	case now.Sub(reset) < outageWait: // The limit has just ended by this machine's clock, which may be ahead.
		return now.Add(outageWait)
	case dated:
		reset = reset.AddDate(1, 0, 0)
	default:
		reset = reset.AddDate(0, 0, 1)
	}
	most := limitMost
	if m := hourlyLimit.FindStringSubmatch(message); m != nil && !dated {
		hours, _ := strconv.Atoi(m[1])
		most = time.Duration(hours)*time.Hour + outageWait
	}
	if reset.Sub(now) > most { // The message is old, or it means another time zone.
		return now.Add(limitWait)
	}
	return reset
}

var (
	credential = regexp.MustCompile(`sk-ant-[\w-]+`)
	userinfo   = regexp.MustCompile(`//[^/@\s]+@`) // A proxy's address may hold a password.
)

// brief makes a message fit for one line of a log.
func brief(message string) string {
	const most = 240
	message = userinfo.ReplaceAllString(credential.ReplaceAllString(message, "sk-ant-…"), "//")
	line := []rune(strings.Join(strings.Fields(message), " "))
	if len(line) > most {
		return string(line[:most]) + "…"
	}
	return string(line)
}
