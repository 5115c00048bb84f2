package diag

import (
	"errors"
	"fmt"
	"testing"
)

func TestADiagnosticReadsAsOneLine(t *testing.T) {
	for want, d := range map[string]Diagnostic{
		"no block":                      Errorf("no block"),
		"a.html: no block":              Errorf("no block").At("a.html", 0),
		"a.html:3: no block; add an id": Errorf("no block").At("a.html", 3).Fixf("add an %s", "id"),
	} {
		if d.Error() != want {
			t.Errorf("got %q, want %q", d, want)
		}
	}
}

func TestOnlyErrorsMakeAListFail(t *testing.T) {
	list := List{Warnf("late").At("b", 1), Warnf("early").At("a", 9)}
	if err := list.Err(); err != nil {
		t.Errorf("warnings alone: %v", err)
	}
	list = append(list, Errorf("wrong").At("a", 2))
	list.Sort()
	if list.Error() != "a:2: wrong\na:9: early\nb:1: late" || list.Err().Error() != "a:2: wrong" {
		t.Errorf("got %q, which fails with %q", list, list.Err())
	}
}

func TestAClassOfErrorSurvivesWrappingAndHidesNoFix(t *testing.T) {
	offline := TryLater(Errorf("offline").Fixf("connect"))
	wrapped := fmt.Errorf("polling: %w", offline)
	if !IsTryLater(wrapped) || IsUsage(wrapped) || !IsUsage(Usage(errors.New("no such flag"))) {
		t.Error("a class was lost, or mistaken")
	}
	if From(offline)[0].Fix != "connect" || From(wrapped)[0].Message != "polling: offline; connect" {
		t.Errorf("got %+v and %+v", From(offline), From(wrapped))
	}
}
