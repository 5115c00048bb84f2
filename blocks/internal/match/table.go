package match

import (
	"hash/maphash"
	"slices"
	"sync"
)

// A table returns the positions of the blocks that have a value, in order. No block has "".
// The result is not to be changed.
type table func(value string) []int

// newTable returns a table that is filled when it is first asked. It is a few lists of numbers,
// where a map would hold a string and a slice for each block, for the collector to trace. Values are
// told apart by 64 bits of a seeded hash: on the largest site, two agree once in some hundred million runs.
func newTable(count int, valueOf func(int) string) table {
	filled := sync.OnceValue(func() buckets {
		hashes := make([]uint64, count)
		for i := range hashes {
			hashes[i] = maphash.String(seed, valueOf(i))
		}
		return newBuckets(hashes)
	})
	return func(value string) []int {
		if value == "" {
			return nil
		}
		return filled().with(maphash.String(seed, value))
	}
}

// newRunTable is newTable for a value whose blocks stand in a row, as those of a page do.
func newRunTable(count int, valueOf func(int) string) table {
	filled := sync.OnceValue(func() map[string][]int {
		runs, positions := map[string][]int{}, make([]int, count)
		start := 0
		for i := range positions {
			if positions[i] = i; i+1 == count || valueOf(i+1) != valueOf(i) {
				runs[valueOf(i)], start = positions[start:i+1:i+1], i+1
			}
		}
		return runs
	})
	return func(value string) []int { return filled()[value] }
}

// buckets hold positions, sorted by the remainder of their hashes.
type buckets struct {
	hashes    []uint64 // by position
	starts    []int32  // of each bucket in positions, and one more for the end
	positions []int
}

func newBuckets(hashes []uint64) buckets {
	b := buckets{hashes, make([]int32, len(hashes)+2), make([]int, len(hashes))}
	for _, hash := range hashes {
		b.starts[b.bucket(hash)]++
	}
	for i := 1; i < len(b.starts); i++ {
		b.starts[i] += b.starts[i-1]
	}
	for position, hash := range slices.Backward(hashes) { // each bucket fills from its end
		start := &b.starts[b.bucket(hash)]
		*start--
		b.positions[*start] = position
	}
	return b
}

func (b buckets) bucket(hash uint64) uint64 { return hash % uint64(len(b.hashes)+1) }

func (b buckets) with(hash uint64) []int {
	bucket := b.bucket(hash)
	return filter(b.positions[b.starts[bucket]:b.starts[bucket+1]], func(i int) bool { return b.hashes[i] == hash })
}
