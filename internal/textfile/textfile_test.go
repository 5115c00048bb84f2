package textfile

import (
	"fmt"
	"strings"
	"testing"
)

func TestAFileReadsTheSameHoweverItWasSaved(t *testing.T) {
	for _, saved := range []string{"é\nb", "\ufeffé\r\nb", "é\rb", "\xff\xfe\xe9\x00\n\x00b\x00", "\xfe\xff\x00\xe9\x00\n\x00b"} {
		if got, err := Decode("f", []byte(saved)); string(got) != "é\nb" {
			t.Errorf("%q: got %q, %v", saved, got, err)
		}
	}
}

func TestWhatCannotBeReadIsNamedWithItsLine(t *testing.T) {
	for saved, want := range map[string]string{"a\n\xe9": "f:2: this is not UTF-8", "a\x00": "f:1: this is not UTF-8", "a\nb\n<<<<<<< HEAD": "f:3: git's conflict"} {
		if _, err := Decode("f", []byte(saved)); !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v", saved, err)
		}
	}
}
