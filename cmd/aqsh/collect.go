package main

import (
	"os"
	"runtime"
	"runtime/debug"
)

// firstCollectionPercent puts the first garbage collection at 32 MiB of heap.
// Go's own 4 MiB is reached while the database opens, when nearly all is live.
const firstCollectionPercent = 800

// delayFirstCollection lets a short script end before the collector has begun.
// From its first cycle on, the collector keeps its usual pace.
func delayFirstCollection() {
	if os.Getenv("GOGC") != "" {
		return
	}
	usual := debug.SetGCPercent(firstCollectionPercent)
	garbage := new(*byte) // an object with no pointer might share its block with a live one
	runtime.AddCleanup(garbage, func(percent int) { debug.SetGCPercent(percent) }, usual)
}
