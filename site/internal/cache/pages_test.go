package cache

import (
	"fmt"
	"slices"
	"testing"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/dev/cgtest"
)

func TestAnEditOfOnePageReplacesOneFile(t *testing.T) {
	folder := cgtest.NewFolder(t)
	cfg := &config.Config{Dir: folder.Dir}
	entries := map[string]Entry[int]{"fragment.html": {About: -1}}
	for i := range 200 {
		entries[fmt.Sprint(i, ".html")] = Entry[int]{&blocks.Page{Text: fmt.Sprint("text ", i)}, i}
	}
	OpenPages[int](cfg, "site").Save(entries, func(string) bool { return true })
	stats := func() (list []Stat) {
		for shard := range shardCount {
			list = append(list, StatOf(cfg.Local("cache", OpenPages[int](cfg, "site").file(shard))))
		}
		return list
	}
	before := stats()

	entries["7.html"] = Entry[int]{&blocks.Page{Text: "a longer text than it had"}, 7}
	delete(entries, "8.html")
	gone := OpenPages[int](cfg, "site").Save(entries, func(path string) bool { return path == "7.html" })
	if !slices.Equal(gone, []string{"8.html"}) {
		t.Errorf("these went: %q", gone)
	}
	for shard, now := range stats() {
		if concerned := shard == shardOf("7.html") || shard == shardOf("8.html"); concerned == (now == before[shard]) {
			t.Errorf("shard %d: concerned is %t, and written is the opposite", shard, concerned)
		}
	}

	stored := OpenPages[int](cfg, "site")
	for path, want := range entries {
		got, ok := stored.Get(path)
		if !ok || got.About != want.About || (got.Page == nil) != (want.Page == nil) || got.Page != nil && got.Page.Text != want.Page.Text {
			t.Errorf("%s came back as %+v", path, got)
		}
	}
	if _, ok := stored.Get("8.html"); ok {
		t.Error("the page that went is still there")
	}
}
