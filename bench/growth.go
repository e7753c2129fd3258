package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/dustin/go-humanize"
)

// grow lets a backlog grow by steps to most messages. At each it times opening,
// and compares what calls cost with what they cost on a small queue.
func (l *lab) grow(ctx context.Context, most int) (err error) {
	small, large := &backlog{dir: filepath.Join(l.dir, "small")}, &backlog{dir: filepath.Join(l.dir, "large")}
	defer func() { err = errors.Join(err, small.close(), large.close()) }()
	if err := cmp.Or(small.open(ctx), small.growTo(ctx, 1000), small.lock(ctx), large.open(ctx)); err != nil {
		return err
	}
	for _, size := range []int{100_000, 1_000_000, 5_000_000, most} {
		if size > most || size <= large.size {
			continue
		}
		if err := cmp.Or(large.growTo(ctx, size), large.close()); err != nil {
			return err
		}
		before := settledHeap()
		began := time.Now()
		if err := large.open(ctx); err != nil {
			return err
		}
		took := time.Since(began)
		fmt.Printf("\n== %s messages: opened in %.2f s, with %d bytes of heap for each\n",
			humanize.Comma(int64(size)), took.Seconds(), (settledHeap()-before)/int64(size))
		l.results = nil
		err := cmp.Or(large.lock(ctx), l.interleave(ctx, []turn{{embedded, large.probe}, {"1,000 waiting", small.probe}}))
		if err = cmp.Or(err, l.results.print(os.Stdout)); err != nil {
			return err
		}
	}
	return cmp.Or(large.close(), small.close(), l.fanOut(ctx), idleWaiters(ctx))
}

// settledHeap waits for Badger to end its compactions and free their buffers, which
// it does one every two seconds.
func settledHeap() int64 {
	const slack = 1 << 20
	for last := heapInUse(); ; {
		time.Sleep(5 * time.Second)
		now := heapInUse()
		if now > last-slack && now < last+slack {
			return now
		}
		last = now
	}
}

func heapInUse() int64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.GC() // pools take two
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}
