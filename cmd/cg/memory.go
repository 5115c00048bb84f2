package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Between two collections memory may grow to floorBytes, or to three times what is live. But it
// grows by no more than roomBytes, unless that is under a third of what is live.
const floorBytes, roomBytes = 112 << 20, 150 << 20

// paceCollector is for a build, whose parsing makes garbage fast while little is live: at first Go's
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
	live := int64(sample[0].Value.Uint64())
	debug.SetMemoryLimit(max(floorBytes, live+min(2*live, max(roomBytes, live/3))))
	runtime.AddCleanup(new(*byte), setLimit, struct{}{})
}
