// Package dashboard draws a database's figures for aqsh status.
package dashboard

import (
	"fmt"
	"io"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/mattn/go-runewidth"

	"github.com/aqsh-db/aqsh/stats"
)

// Print writes the figures once.
func Print(w io.Writer, db stats.Database) error {
	rows := [][]string{{"QUEUE", "READY", "WAITING", "EXPIRED", "PROCESSED", "OLDEST", "ENQUEUED", "DEQUEUED"}}
	for _, q := range worthShowing(db.Queues) {
		rows = append(rows, []string{
			nameOf(q), humanize.Comma(q.Ready), humanize.Comma(q.Waiting), humanize.Comma(q.Expired), humanize.Comma(q.Processed),
			oldest(q), humanize.Comma(q.Enqueued), humanize.Comma(q.Dequeued),
		})
	}
	_, err := io.WriteString(w, strings.Join(page(db, rows), "\n")+"\n")
	return err
}

// page returns the lines of a summary and, below it, a table of queues.
func page(db stats.Database, rows [][]string) []string {
	commits := count(db.Commits.Count, "commit")
	if n := db.Commits.Count; n > 0 {
		commits += fmt.Sprintf(" (%.2f ms on average)", db.Commits.Sum.Seconds()*1000/float64(n))
	}
	lines := []string{
		fmt.Sprintf("Open for %s: %s", age(db.Time.Sub(db.Opened)), commits),
		fmt.Sprintf("Sessions: %d, of which %d waiting for a message and %d blocked", db.Sessions, db.Waiting, db.Blocked),
		fmt.Sprintf("Failures: %s, %s", count(db.CallbackFailures, "callback"), count(db.PropagationFailures, "propagation")),
	}
	if db.ReadOnly != "" {
		lines = append(lines, "READ ONLY: "+printable(db.ReadOnly))
	}
	if len(rows) == 1 {
		return append(lines, "", "No queues.")
	}
	return slices.Concat(lines, []string{""}, table(rows))
}

// worthShowing leaves out the exception queues that are empty, of which every
// queue table has one.
func worthShowing(queues []stats.Queue) []stats.Queue {
	return slices.DeleteFunc(slices.Clone(queues), func(q stats.Queue) bool { return q.Exception && depth(q) == 0 })
}

// depth counts what has yet to be consumed.
func depth(q stats.Queue) int64 { return q.Ready + q.Waiting + q.Expired }

func nameOf(q stats.Queue) string { return printable(q.Owner + "." + q.Name) }

// printable keeps a name from giving the terminal orders.
func printable(s string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsControl(r) {
			return '?'
		}
		return r
	}, s)
}

func oldest(q stats.Queue) string {
	if depth(q) == 0 {
		return "-"
	}
	return age(q.OldestAge)
}

// age writes a duration in its two largest units.
func age(d time.Duration) string {
	const minute, hour, day = 60, 60 * 60, 24 * 60 * 60
	switch s := int64(d.Seconds()); {
	case s < minute:
		return fmt.Sprintf("%ds", s)
	case s < hour:
		return fmt.Sprintf("%dm%02ds", s/minute, s%minute)
	case s < day:
		return fmt.Sprintf("%dh%02dm", s/hour, s%hour/minute)
	default:
		return fmt.Sprintf("%dd%02dh", s/day, s%day/hour)
	}
}

func count(n int64, noun string) string {
	return humanize.Comma(n) + " " + english.PluralWord(int(n), noun, "")
}

const gap = "  "

// table aligns the first column to the left and the others to the right.
func table(rows [][]string) []string {
	widths := make([]int, len(rows[0]))
	for _, row := range rows {
		for i, cell := range row {
			widths[i] = max(widths[i], runewidth.StringWidth(cell))
		}
	}
	lines := make([]string, len(rows))
	for n, row := range rows {
		line := runewidth.FillRight(row[0], widths[0])
		for i := 1; i < len(row); i++ {
			line += gap + runewidth.FillLeft(row[i], widths[i])
		}
		lines[n] = strings.TrimRight(line, " ")
	}
	return lines
}
