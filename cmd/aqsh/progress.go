package main

import (
	"os"
	"time"

	"github.com/schollz/progressbar/v3"
)

const unknownSize = -1

func sizeOf(f *os.File) int64 {
	if info, err := f.Stat(); err == nil && info.Mode().IsRegular() {
		return info.Size()
	}
	return unknownSize
}

// progress shows, on a terminal, how many bytes have been written to it.
type progress struct{ bar *progressbar.ProgressBar }

func newProgress(doing string, size int64) progress {
	return progress{progressbar.NewOptions64(size,
		progressbar.OptionSetWriter(os.Stderr),
		progressbar.OptionSetVisibility(isTerminal(os.Stderr)),
		progressbar.OptionSetDescription(doing),
		progressbar.OptionSetRenderBlankState(true),
		progressbar.OptionShowBytes(true),
		progressbar.OptionShowCount(),
		progressbar.OptionSetWidth(20),
		progressbar.OptionSetSpinnerChangeInterval(0),
		progressbar.OptionThrottle(100*time.Millisecond),
		progressbar.OptionClearOnFinish(),
	)}
}

// Write never fails: trouble with the display must not stop the work.
func (p progress) Write(b []byte) (int, error) {
	_ = p.bar.Add(len(b))
	return len(b), nil
}

// Erase takes the bar off the screen.
func (p progress) Erase() { _ = p.bar.Clear() }
