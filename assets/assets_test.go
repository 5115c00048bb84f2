package assets_test

import (
	"bytes"
	"compress/gzip"
	"testing"

	"github.com/cwlin4916/collaborative-generation/assets"
	"github.com/cwlin4916/collaborative-generation/internal/dev/bench/targets"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

var settings = assets.Settings{SiteURL: siteURL, RepoURL: repoURL}

func bundle(t testing.TB, s assets.Settings) []byte {
	t.Helper()
	script, err := assets.Bundle(s)
	cgtest.Must(t, err)
	return script
}

func gzipped(t testing.TB, script []byte) int {
	t.Helper()
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	_, err := w.Write(script)
	cgtest.Must(t, err)
	cgtest.Must(t, w.Close())
	return packed.Len()
}

func TestBundleIsTheSameFromAnyFolder(t *testing.T) {
	first := bundle(t, settings)
	f := cgtest.NewFolder(t)
	f.Write("tsconfig.json", "not JSON")
	f.Write("package.json", "not JSON")
	t.Chdir(f.Dir)
	if !bytes.Equal(first, bundle(t, settings)) {
		t.Error("two bundles differ")
	}
}

func TestBundleReadsTheSameInEveryEncoding(t *testing.T) {
	t.Parallel()
	script := bundle(t, assets.Settings{SiteURL: "https://example.org/théorèmes/", RepoURL: settings.RepoURL})
	if i := bytes.IndexFunc(script, func(r rune) bool { return r > 127 }); i >= 0 {
		t.Errorf("not ASCII: %.40s", script[i:])
	}
}

func BenchmarkBundle(b *testing.B) {
	for b.Loop() {
		bundle(b, settings)
	}
	size := gzipped(b, bundle(b, settings))
	b.ReportMetric(float64(size), "gzipped-bytes")
	targets.Log(b, "bytes of comments.js, gzipped", float64(size), 20_000)
}
