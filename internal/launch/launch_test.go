package launch

import (
	"os"
	"syscall"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

func TestTheAddressIsOneArgumentOfTheOpener(t *testing.T) {
	const address = "http://127.0.0.1:1/?a=1&b=$(two words)"
	f := cgtest.NewFolder(t)
	t.Setenv("PATH", f.Dir)
	if Browser(address) == nil {
		t.Error("no error without an opener")
	}
	// Reading a pipe waits for the opener.
	cgtest.Must(t, syscall.Mkfifo(f.Path("opened"), 0o600))
	for _, opener := range []string{"open", "xdg-open"} {
		f.Write(opener, "#!/bin/sh\nprintf '%s|' \"$@\" >'"+f.Path("opened")+"'\n")
	}
	cgtest.Must(t, Browser(address))
	if got, err := os.ReadFile(f.Path("opened")); string(got) != address+"|" {
		t.Errorf("got %q, %v", got, err)
	}
}
