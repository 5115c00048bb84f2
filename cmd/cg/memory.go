package main

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Memory may grow to floor between collections. Beyond that the room above the live heap is
// the geometric mean of that heap and of scale. Room that grows as a square root buys the most
// time for the memory (Kirisame, Shenoy and Panchekha, "Optimal heap limits", 2022).
const floor, scale = 112 << 20, 64 << 20

// paceCollector is for parsing, which makes garbage fast while little is live: at first Go's
// default would collect every few pages, and on a very large site it would double the
// memory for nothing. No one limit suits every site, so the limit follows the live heap.
func paceCollector() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(-1)
		setLimit(struct{}{})
	}
}

// setLimit runs again after each collection.
func setLimit(struct{}) {
	sample := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(sample)
	live := float64(sample[0].Value.Uint64())
	debug.SetMemoryLimit(int64(max(floor, live+math.Sqrt(live*scale))))
	runtime.AddCleanup(new(*byte), setLimit, struct{}{})
}
