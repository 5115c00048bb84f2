package targets_test

import (
	"strings"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/dev/bench/targets"
)

func TestAMissIsMarkedAndFailsNothing(t *testing.T) {
	var out strings.Builder
	table := targets.NewTable(&out)
	table.Row("cold", "1 s", 1.8, 1.8, "parses")
	if err := table.Finish(); err != nil || out.String() != "cold  1 s  1.8 parses  at most 1.8  met\n" {
		t.Errorf("a value at its target: %v\n%s", err, &out)
	}
	table.Row("memory", "", 151, 150, "MB")
	if err := table.Finish(); err != nil || !strings.HasSuffix(out.String(), "MISSED\n") {
		t.Errorf("a value over its target: %v\n%s", err, &out)
	}
}
