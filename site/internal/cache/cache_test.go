package cache

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

func TestAValueComesBackOnlyAsItWasSaved(t *testing.T) {
	cfg, want := &config.Config{Dir: t.TempDir()}, []string{"a", "b"}
	Save(cfg, "list", want)
	if got := Load[[]string](cfg, "list"); !slices.Equal(got, want) {
		t.Fatalf("it came back as %q", got)
	}
	if got := Load[map[int]int](cfg, "list"); got != nil {
		t.Errorf("as another type it is %v", got)
	}
	moved := *cfg
	moved.Site.URL = "https://elsewhere.test/"
	if got := Load[[]string](&moved, "list"); got != nil {
		t.Errorf("under other settings it is %q", got)
	}

	name := cfg.Local("cache", "list")
	whole, err := os.ReadFile(name)
	cgtest.Must(t, err)
	for i := range whole {
		flipped := slices.Clone(whole)
		flipped[i] ^= 1
		for _, damaged := range [][]byte{whole[:i], flipped} {
			cgtest.Must(t, os.WriteFile(name, damaged, 0o600))
			if got := Load[[]string](cfg, "list"); got != nil {
				t.Fatalf("damaged at byte %d, it is %q", i, got)
			}
		}
	}
}

func TestACostlyValueOutlastsTheSettingsButNotItsMaker(t *testing.T) {
	cfg := &config.Config{Dir: t.TempDir()}
	SaveMadeBy(cfg, "n", "first", 7)
	cfg.Site.URL = "https://elsewhere.test/"
	if same, other := LoadMadeBy[int](cfg, "n", "first"), LoadMadeBy[int](cfg, "n", "second"); same != 7 || other != 0 {
		t.Errorf("its maker gets %d, and another %d", same, other)
	}
}

func TestAStatShowsAnEditThatKeepsTheSizeAndTheTime(t *testing.T) {
	name := filepath.Join(t.TempDir(), "page")
	cgtest.Must(t, os.WriteFile(name, []byte("n < 4"), 0o600))
	info, err := os.Stat(name)
	cgtest.Must(t, err)
	before := StatOf(name).Settled()
	cgtest.Must(t, os.WriteFile(name, []byte("n > 4"), 0o600))
	cgtest.Must(t, os.Chtimes(name, info.ModTime(), info.ModTime()))
	if before.Matches(StatOf(name)) {
		t.Error("the edit does not show")
	}
}

func TestAStampVouchesForNothingIfOneFileIsUnknown(t *testing.T) {
	var one, other Stamp
	one.Add("a", Stat{Size: 1})
	other.Add("b", Stat{Size: 1})
	if one.Digest() == other.Digest() {
		t.Error("a name does not count")
	}
	one.Add("gone", StatOf(filepath.Join(t.TempDir(), "gone")))
	if got := one.Digest(); got != "" {
		t.Errorf("the stamp is %q", got)
	}
}
