// Package dashboard draws a database's figures for aqsh status.
package dashboard

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"

	"github.com/aqsh-db/aqsh/internal/script/report"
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
		fmt.Sprintf("Open for %s: %s", report.Age(db.Time.Sub(db.Opened)), commits),
		fmt.Sprintf("Sessions: %d, of which %d waiting for a message and %d blocked", db.Sessions, db.Waiting, db.Blocked),
		fmt.Sprintf("Failures: %s, %s", count(db.CallbackFailures, "callback"), count(db.PropagationFailures, "propagation")),
	}
	if db.ReadOnly != "" {
		lines = append(lines, "READ ONLY: "+report.Escape(db.ReadOnly, ""))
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

func nameOf(q stats.Queue) string { return report.Escape(q.Owner+"."+q.Name, "") }

func oldest(q stats.Queue) string {
	if depth(q) == 0 {
		return "-"
	}
	return report.Age(q.OldestAge)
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
			widths[i] = max(widths[i], report.Width(cell))
		}
	}
	lines := make([]string, len(rows))
	for n, row := range rows {
		line := report.Pad(row[0], widths[0], report.Left)
		for i := 1; i < len(row); i++ {
			line += gap + report.Pad(row[i], widths[i], report.Right)
		}
		lines[n] = strings.TrimRight(line, " ")
	}
	return lines
}
