package match

import (
	"cmp"
	"encoding/binary"
	"encoding/hex"
	"math"
	"slices"
)

// A Sketch is a MinHash of a text's runs of eight bytes: two texts agree in about as large a share
// of its slots as they have runs in common. It tells which pages are worth reading for an
// edited block, without reading them. Kept texts store it, so the rule is a stored format.
type Sketch [2 * slots]byte

const slots = 16

// NewSketch sketches the start of a text, which is enough to know it by. Every scan pays for this.
func NewSketch(text []byte) (s Sketch) {
	const enough, scatter = 512, 0x9e3779b97f4a7c15
	text = text[:min(len(text), enough)]
	var least [slots]uint64
	for slot := range least {
		least[slot] = math.MaxUint64
	}
	for ; len(text) >= 8; text = text[1:] {
		hash := binary.LittleEndian.Uint64(text) * scatter
		least[hash>>60] = min(least[hash>>60], hash)
	}
	for slot, hash := range least {
		if hash != math.MaxUint64 {
			binary.LittleEndian.PutUint16(s[2*slot:], max(uint16(hash>>32), 1))
		}
	}
	return s
}

// slot is 0 where the text had no run for it.
func (s *Sketch) slot(n int) uint16 { return binary.LittleEndian.Uint16(s[2*n:]) }

// overlap counts the slots in which two sketches agree.
func (s *Sketch) overlap(other *Sketch) (count int) {
	for n := range slots {
		if s.slot(n) != 0 && s.slot(n) == other.slot(n) {
			count++
		}
	}
	return count
}

// MarshalText writes the sketch in hex.
func (s Sketch) MarshalText() ([]byte, error) { return hex.AppendEncode(nil, s[:]), nil }

// UnmarshalText reads what MarshalText wrote.
func (s *Sketch) UnmarshalText(text []byte) error {
	data, err := hex.DecodeString(string(text))
	copy(s[:], data)
	return err
}

// A sketchIndex chains, for each slot, the blocks that have one value there. Positions count from 1.
type sketchIndex struct {
	first [slots][math.MaxUint16 + 1]int32
	next  [][slots]int32
}

func (s *Site) indexSketches() *sketchIndex {
	x := &sketchIndex{next: make([][slots]int32, len(s.byKey)+1)}
	for i := range len(s.byKey) {
		sketch := s.Block(i).Sketch
		for n := range slots {
			if value := sketch.slot(n); value != 0 {
				x.next[i+1][n], x.first[n][value] = x.first[n][value], int32(i+1)
			}
		}
	}
	return x
}

// holders returns the blocks with a value in a slot, or none if it is too common to say anything.
func (x *sketchIndex) holders(slot int, value uint16) (list []int) {
	const common = 200
	for at := x.first[slot][value]; at != 0; at = x.next[at][slot] {
		if list = append(list, int(at-1)); len(list) > common {
			return nil
		}
	}
	return list
}

// fewResembling is how many blocks of the whole site are read in search of an edited one.
const fewResembling = 8

// resembling returns at most so many blocks of the whole site, whose sketches are closest to one.
func (s *Site) resembling(sketch *Sketch, few int) []int {
	const leastOverlap = 5
	overlap := map[int]int{}
	var found []int
	for n := range slots {
		for _, i := range s.sketches().holders(n, sketch.slot(n)) {
			if shared := sketch.overlap(s.Block(i).Sketch); shared >= leastOverlap && overlap[i] == 0 {
				overlap[i], found = shared, append(found, i)
			}
		}
	}
	slices.SortFunc(found, func(a, b int) int { return cmp.Or(overlap[b]-overlap[a], a-b) })
	return found[:min(len(found), few)]
}
