package github

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/cwlin4916/collaborative-generation/internal/atomicfile"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/diag"
)

// GitHub allows 80 writes a minute and 500 an hour, the user's own included.
const (
	writeGap     = time.Second
	writeBurst   = 20 // writes that need no gap, after a rest
	hourlyWrites = 400
	longestWait  = 24 * time.Hour // A longer wait comes from a wrong clock.
)

// limits is what one run has to tell the next about GitHub's rate limits. Waits are on the
// laptop's clock, since GitHub's cannot be read without making a request.
type limits struct {
	cfg *config.Config

	NotBefore time.Time `json:"not_before,omitzero"`
	Strikes   int       `json:"strikes,omitempty"` // how many refusals in a row named no time to wait
	NextWrite time.Time `json:"next_write,omitzero"`
	Hour      time.Time `json:"hour,omitzero"` // on GitHub's clock
	Writes    int       `json:"writes,omitempty"`
}

func loadLimits(cfg *config.Config) *limits {
	l := &limits{cfg: cfg}
	if data, err := os.ReadFile(l.file()); err != nil || json.Unmarshal(data, l) != nil {
		return &limits{cfg: cfg} // At worst, GitHub reports the limit again.
	}
	return l
}

func (l *limits) file() string { return l.cfg.Local("rate-limit.json") }

func (l *limits) save() error {
	data, err := json.Marshal(l)
	if err == nil {
		err = l.cfg.MakeLocal()
	}
	if err == nil {
		_, err = atomicfile.Write(l.file(), append(data, '\n'), 0o600)
	}
	return err
}

// Busy reports whether so much was written this hour that what can wait, should.
func (c *Client) Busy() bool {
	return c.limits.Writes >= hourlyWrites && c.Now().Sub(c.limits.Hour) < time.Hour
}

// admit fails while a limit holds, and makes a write wait for its turn.
func (l *limits) admit(ctx context.Context, write bool, serverNow time.Time) error {
	if wait := time.Until(l.NotBefore); wait > 0 && wait <= longestWait {
		return l.reached()
	}
	if !write {
		return nil
	}
	if wait := min(time.Until(l.NextWrite), writeGap); wait > 0 {
		select {
		case <-time.After(wait):
		case <-ctx.Done():
			return halt{ctx.Err()}
		}
	}
	credit := min(max(time.Since(l.NextWrite), 0), (writeBurst-1)*writeGap)
	l.NextWrite = time.Now().Add(writeGap - credit)
	if serverNow.Sub(l.Hour).Abs() >= time.Hour {
		l.Hour, l.Writes = serverNow, 0
	}
	l.Writes++
	return l.save()
}

// learn notes what an answer says about the limits, and fails if it is a refusal for one.
func (l *limits) learn(resp *http.Response, failure *Error, serverNow time.Time) error {
	wait, told := waitAskedFor(resp.Header, serverNow)
	limited := resp.StatusCode == http.StatusTooManyRequests ||
		resp.StatusCode == http.StatusForbidden && (told || strings.Contains(strings.ToLower(failure.Message), "rate limit"))
	switch {
	case limited && !told:
		wait = time.Minute << min(l.Strikes, 6)
		l.Strikes++
	case !told && l.Strikes == 0:
		return nil
	case resp.Request.Method != http.MethodGet, time.Since(l.NotBefore) > time.Hour:
		// A read that passes does not show that a limit on writes has ended.
		l.Strikes = 0
	}
	if limited || told {
		l.NotBefore = time.Now().Add(min(wait, longestWait))
	}
	// Failing to save must not hide a write that succeeded; the limit then holds for this run only.
	_ = l.save()
	if limited {
		return l.reached()
	}
	return nil
}

func waitAskedFor(h http.Header, serverNow time.Time) (wait time.Duration, told bool) {
	if seconds, err := strconv.ParseUint(h.Get("Retry-After"), 10, 31); err == nil {
		return time.Duration(seconds) * time.Second, true
	}
	if at, err := http.ParseTime(h.Get("Retry-After")); err == nil {
		return at.Sub(serverNow), true
	}
	if reset, err := strconv.ParseInt(h.Get("X-Ratelimit-Reset"), 10, 64); err == nil && h.Get("X-Ratelimit-Remaining") == "0" {
		return time.Unix(reset, 0).Sub(serverNow), true
	}
	return 0, false
}

func (l *limits) reached() error {
	return halt{diag.TryLater(fmt.Errorf("GitHub's rate limit was reached; try again after %s", l.NotBefore.Local().Format(time.TimeOnly)))}
}
