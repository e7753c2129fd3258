package dashboard

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/mattn/go-runewidth"

	"github.com/aqsh-db/aqsh/internal/script/report"
	"github.com/aqsh-db/aqsh/stats"
)

// A sparkline has as many samples as the screen has room for, within these bounds.
const minSamples, maxSamples = 4, 60

// Watch draws figures as they change, with the recent past of each queue.
type Watch struct {
	out  io.Writer
	size func() (width, height int)

	last   stats.Database
	trends map[queueName]*trend
	drawn  bool
}

type queueName struct{ owner, name string }

// trend is a queue's latest figures, and the samples that led up to them.
type trend struct {
	stats.Queue
	depth, in, out []float64 // oldest first; the rates are a second's
}

// NewWatch returns a Watch that draws on out. Size gives that of the screen, or
// zeros if out is none, in which case each drawing follows the last.
func NewWatch(out io.Writer, size func() (width, height int)) *Watch {
	return &Watch{out: out, size: size}
}

// Show draws the next figures. If they could not be read, it draws the last ones
// below the reason.
func (w *Watch) Show(db stats.Database, trouble error) error {
	var lines []string
	if trouble == nil {
		w.record(db)
	} else {
		lines = []string{"NO ANSWER: " + report.Escape(trouble.Error(), "")}
	}
	width, height := w.size()
	lines = append(lines, w.lines(cmp.Or(width, 100))...)
	text := strings.Join(lines, "\n") + "\n\n"
	if width > 0 {
		text = w.redraw(lines, width, height)
	}
	_, err := io.WriteString(w.out, text)
	return err
}

func (w *Watch) record(db stats.Database) {
	// Counts start again when a database is reopened, so no rate spans that.
	elapsed, continues := db.Time.Sub(w.last.Time).Seconds(), db.Opened.Equal(w.last.Opened)
	trends := map[queueName]*trend{}
	for _, q := range db.Queues {
		name := queueName{q.Owner, q.Name}
		t := w.trends[name]
		if t == nil {
			t = new(trend)
		} else if continues && elapsed > 0 {
			t.in = remember(t.in, float64(q.Enqueued-t.Enqueued)/elapsed)
			t.out = remember(t.out, float64(q.Dequeued-t.Dequeued)/elapsed)
		}
		t.Queue, t.depth = q, remember(t.depth, float64(depth(q)))
		trends[name] = t
	}
	w.last, w.trends = db, trends
}

func remember(samples []float64, next float64) []float64 {
	return append(latest(samples, maxSamples-1), max(next, 0))
}

func latest(samples []float64, n int) []float64 { return samples[max(0, len(samples)-n):] }

func (w *Watch) lines(width int) []string {
	const sparklines = 3
	var taken int
	for _, line := range table(w.rows(1)) {
		taken = max(taken, runewidth.StringWidth(line)-sparklines)
	}
	return page(w.last, w.rows(min(max((width-taken-len(gap)-1)/sparklines, minSamples), maxSamples)))
}

func (w *Watch) rows(samples int) [][]string {
	rows := [][]string{{"QUEUE", "OLDEST", "DEPTH", "", "IN/S", "", "OUT/S", ""}}
	for _, q := range worthShowing(w.last.Queues) {
		t := w.trends[queueName{q.Owner, q.Name}]
		rows = append(rows, []string{
			nameOf(q), oldest(q), humanize.Comma(depth(q)), sparkline(latest(t.depth, samples), samples),
			rate(t.in), sparkline(latest(t.in, samples), samples), rate(t.out), sparkline(latest(t.out, samples), samples),
		})
	}
	return rows
}

func rate(samples []float64) string {
	if len(samples) == 0 {
		return "-"
	}
	last := samples[len(samples)-1]
	if last > 0 && last < 10 {
		return fmt.Sprintf("%.1f", last)
	}
	return humanize.Comma(int64(math.Round(last)))
}

var bars = []rune("▁▂▃▄▅▆▇█")

// sparkline scales samples from zero, which alone gets the lowest bar, to their peak.
func sparkline(samples []float64, width int) string {
	line := slices.Repeat([]rune{' '}, width)
	for i, sample := range samples {
		line[i] = bars[0]
		if sample > 0 {
			line[i] = bars[int(math.Ceil(sample/slices.Max(samples)*float64(len(bars)-1)))]
		}
	}
	return string(line)
}

// redraw writes over the last drawing, since clearing it first would flicker.
func (w *Watch) redraw(lines []string, width, height int) string {
	const home, clearScreen, clearLine, clearBelow = "\x1b[H", "\x1b[2J", "\x1b[K", "\x1b[J"
	if room := max(height-1, 2); len(lines) > room {
		lines = append(lines[:room-1], fmt.Sprintf("and %d more", len(lines)-room+1))
	}
	var text strings.Builder
	if !w.drawn {
		w.drawn = true
		text.WriteString(clearScreen)
	}
	text.WriteString(home)
	for _, line := range lines {
		text.WriteString(runewidth.Truncate(line, width-1, "") + clearLine + "\n")
	}
	return text.String() + clearBelow
}
