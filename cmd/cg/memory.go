package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// paceCollector gives the heap a fixed headroom in place of a proportional one. Parsing
// makes garbage fast while little is live, so at first Go's default would collect every
// few pages; and on a very large site it would double the memory for nothing.
func paceCollector() {
	if os.Getenv("GOGC") != "" {
		return
	}
	const headroom, smallestHeap = 44 << 20, 4 << 20
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(max(50, int(100*headroom/max(live[0].Value.Uint64(), smallestHeap))))
	// The cleanup of an object that is garbage at once runs after the next collection.
	runtime.AddCleanup(new([64]byte), func(struct{}) { paceCollector() }, struct{}{})
}
