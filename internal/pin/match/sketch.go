package match

import (
	"cmp"
	"encoding/binary"
	"math"
	"slices"

	"github.com/cwlin4916/collaborative-generation/internal/parallel"
)

// A sketch is a MinHash of a text's runs of eight bytes: two texts agree in about as large a share
// of its slots as they have runs in common. It tells which blocks of the whole site are worth
// comparing with an edited one. A slot is 0 where the text had no run for it.
type sketch [slots]uint16

const slots = 16

// newSketch sketches the start of a text, which is enough to know it by.
func newSketch(text string) (s sketch) {
	const enough, scatter = 512, 0x9e3779b97f4a7c15
	var least [slots]uint64
	for slot := range least {
		least[slot] = math.MaxUint64
	}
	for rest := []byte(text[:min(len(text), enough)]); len(rest) >= 8; rest = rest[1:] {
		hash := binary.LittleEndian.Uint64(rest) * scatter
		least[hash>>60] = min(least[hash>>60], hash)
	}
	for slot, hash := range least {
		if hash != math.MaxUint64 {
			s[slot] = max(uint16(hash>>32), 1)
		}
	}
	return s
}

// overlap counts the slots in which two sketches agree.
func (s *sketch) overlap(other *sketch) (count int) {
	for n, value := range s {
		if value != 0 && value == other[n] {
			count++
		}
	}
	return count
}

// A sketchIndex has the sketch of each block, and for each slot the blocks by their value there.
type sketchIndex struct {
	of      []sketch
	holders []holders
}

// holders are the blocks, sorted by their value in one slot.
type holders struct {
	blocks []int32
	starts []int32 // by value: where its blocks start
}

func (h holders) of(value uint16) []int32 { return h.blocks[h.starts[value]:h.starts[int(value)+1]] }

func (s *Site) indexSketches() *sketchIndex {
	x := &sketchIndex{of: parallel.Map(upTo(len(s.byKey)), func(i int) sketch { return newSketch(s.Text(i)) })}
	x.holders = parallel.Map(upTo(slots), x.sortBy)
	return x
}

// sortBy is a counting sort.
func (x *sketchIndex) sortBy(slot int) holders {
	h := holders{blocks: make([]int32, len(x.of)), starts: make([]int32, math.MaxUint16+2)}
	for i := range x.of {
		h.starts[x.of[i][slot]]++
	}
	for value := 1; value < len(h.starts); value++ {
		h.starts[value] += h.starts[value-1]
	}
	for i := range x.of {
		start := &h.starts[x.of[i][slot]]
		*start--
		h.blocks[*start] = int32(i)
	}
	return h
}

func upTo(n int) []int {
	list := make([]int, n)
	for i := range list {
		list[i] = i
	}
	return list
}

// fewResembling is how many blocks of the whole site are read in search of an edited one.
const fewResembling = 8

// resembling returns at most so many blocks of the whole site, whose sketches are closest to that of a text.
func (s *Site) resembling(text string, few int) []int {
	const leastOverlap = 5
	const common = 200 // A value that more blocks have says nothing.
	own := newSketch(text)
	x := s.sketches()
	overlap := map[int]int{}
	var found []int
	for slot, value := range own {
		sharing := x.holders[slot].of(value)
		if value == 0 || len(sharing) > common {
			continue
		}
		for _, holder := range sharing {
			i := int(holder)
			if shared := own.overlap(&x.of[i]); shared >= leastOverlap && overlap[i] == 0 {
				overlap[i] = shared
				found = append(found, i)
			}
		}
	}
	slices.SortFunc(found, func(a, b int) int { return cmp.Or(overlap[b]-overlap[a], a-b) })
	return found[:min(len(found), few)]
}

// closeTo returns the blocks around block i that their sketches show to be very like it.
func (s *Site) closeTo(i int) []int {
	const closeOverlap = 9
	role := s.Block(i).Role
	x := s.sketches()
	return filter(s.around(i, nearby), func(at int) bool {
		return at != i && s.Block(at).Role == role && x.of[i].overlap(&x.of[at]) >= closeOverlap
	})
}
