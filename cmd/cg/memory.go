package main

import (
	"os"
	"runtime/debug"
)

// The heap may grow by the headroom and by a share of itself between collections.
const headroomMB, growthPercent = 42, 30

// ballast counts as live heap, and takes no memory since nothing touches it. It is in
// pieces because the runtime clears the whole of one that overlaps memory used before.
var ballast [headroomMB * 100 / growthPercent]*[1 << 20]byte

// paceCollector is for parsing, which makes garbage fast while little is live: at first Go's
// default would collect every few pages, and on a very large site it would double the
// memory for nothing. A memory limit is no cure, since no one figure suits every site.
func paceCollector() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	debug.SetGCPercent(-1)
	for i := range ballast {
		ballast[i] = new([1 << 20]byte)
	}
	debug.SetGCPercent(growthPercent)
}
