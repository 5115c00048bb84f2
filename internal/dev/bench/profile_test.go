package main

import (
	"path/filepath"
	"testing"

	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/site"
)

// BenchmarkColdBuild builds the generated site in this process, so that `make profile` can watch it.
// It is a test file to keep the code of a build out of the program that is also the yardstick.
func BenchmarkColdBuild(b *testing.B) {
	generated := &bench{dir: b.TempDir()}
	must(writeSite(generated.dir, *pages, *pages/2))
	cfg, err := config.Load(filepath.Join(generated.dir, "project", "cg.toml"))
	must(err)
	for b.Loop() {
		_, err := site.Build(b.Context(), cfg, site.BuildOptions{})
		must(err)
		generated.chill()
	}
}
