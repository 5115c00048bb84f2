package cache

import (
	"fmt"
	"hash/crc32"
	"slices"

	"github.com/cwlin4916/collaborative-generation/blocks"
	"github.com/cwlin4916/collaborative-generation/internal/config"
	"github.com/cwlin4916/collaborative-generation/internal/memo"
	"github.com/cwlin4916/collaborative-generation/internal/parallel"
)

// Pages is the scanned pages of one version of the site, by path. Several goroutines may ask it.
//
// They are spread over several files, the shards, which are decoded side by side and of which an edit replaces one.
type Pages[T any] struct {
	cfg    *config.Config
	name   string
	shards memo.Map[int, map[string]stored[T]]
}

// An Entry is a page, with what its user has to know of how it came about.
type Entry[T any] struct {
	Page  *blocks.Page // may be nil
	About T
}

type stored[T any] struct {
	Entry Entry[T]
	Text  blocks.Span // where the page's text is among those of its shard
}

const shardCount = 32

func shardOf(path string) int { return int(crc32.ChecksumIEEE([]byte(path)) % shardCount) }

// OpenPages returns those that are stored under a name. It reads nothing before it is asked.
func OpenPages[T any](cfg *config.Config, name string) *Pages[T] {
	return &Pages[T]{cfg: cfg, name: name}
}

func (c *Pages[T]) file(shard int) string { return fmt.Sprintf("%s-%02d", c.name, shard) }

// Get returns the entry that was stored for a path.
func (c *Pages[T]) Get(path string) (Entry[T], bool) {
	s, ok := c.shard(shardOf(path))[path]
	return s.Entry, ok
}

func (c *Pages[T]) shard(number int) map[string]stored[T] {
	return c.shards.Get(number, func() map[string]stored[T] {
		shard, text := load[map[string]stored[T]](c.cfg, c.file(number), ownMark(c.cfg))
		for _, s := range shard {
			if s.Entry.Page != nil {
				s.Entry.Page.Text = text[s.Text.Start:s.Text.End]
			}
		}
		return shard
	})
}

// Save stores some entries in place of all earlier ones, and returns the paths that no longer have one.
// isNew reports whether an entry differs from the one that Get has. The pages must not be in an index yet.
func (c *Pages[T]) Save(entries map[string]Entry[T], isNew func(path string) bool) (gone []string) {
	var byShard [shardCount][]string
	for path := range entries {
		byShard[shardOf(path)] = append(byShard[shardOf(path)], path)
	}
	numbers := make([]int, shardCount)
	for i := range numbers {
		numbers[i] = i
	}
	return slices.Concat(parallel.Map(numbers, func(number int) (gone []string) {
		for path := range c.shard(number) {
			if _, stays := entries[path]; !stays {
				gone = append(gone, path)
			}
		}
		if gone != nil || slices.ContainsFunc(byShard[number], isNew) {
			c.saveShard(number, byShard[number], entries)
		}
		return gone
	})...)
}

func (c *Pages[T]) saveShard(number int, paths []string, entries map[string]Entry[T]) {
	shard := make(map[string]stored[T], len(paths))
	var texts []string
	end := 0
	for _, path := range paths {
		s := stored[T]{Entry: entries[path]}
		if page := s.Entry.Page; page != nil {
			withoutText := *page
			withoutText.Text = ""
			s.Entry.Page = &withoutText
			s.Text = blocks.Span{Start: end, End: end + len(page.Text)}
			end = s.Text.End
			texts = append(texts, page.Text)
		}
		shard[path] = s
	}
	save(c.cfg, c.file(number), ownMark(c.cfg), shard, texts)
}

// Forget has the next run find no entry for a path, nor for some others.
func (c *Pages[T]) Forget(path string) { Remove(c.cfg, c.file(shardOf(path))) }
