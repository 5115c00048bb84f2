package config

import (
	"fmt"
	"strconv"
	"strings"
	"time"
)

// A Duration is written as Go writes it ("20m", "1h30m"), or in days ("14d").
type Duration struct{ time.Duration }

// UnmarshalText implements encoding.TextUnmarshaler.
func (d *Duration) UnmarshalText(text []byte) error {
	value, err := time.ParseDuration(string(text))
	if days, ok := strings.CutSuffix(string(text), "d"); ok {
		var n uint64
		n, err = strconv.ParseUint(days, 10, 16)
		value = time.Duration(n) * 24 * time.Hour
	}
	if err != nil || value < 0 {
		return fmt.Errorf(`%q is not a length of time such as "20m", "2h" or "14d"`, text)
	}
	d.Duration = value
	return nil
}
