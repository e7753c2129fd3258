package check

import (
	"cmp"
	"encoding/json"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/script/report"
	"github.com/aqsh-db/aqsh/internal/script/source"
)

// Severity says what a finding means for its script.
type Severity string

// The severities, gravest first. Only the first two stop a script from running.
const (
	Error       Severity = "error"       // it would fail
	Unsupported Severity = "unsupported" // Oracle has it and aqsh does not
	Warning     Severity = "warning"     // it may fail, or not do what was meant
	Ignored     Severity = "ignored"     // it is accepted and has no effect
	Note        Severity = "note"        // it is in order, or could not be examined
)

// Finding is one remark on a script.
type Finding struct {
	File     string   `json:"file"`
	Line     int      `json:"line"` // from 1; 0 if it is about no statement
	Column   int      `json:"column"`
	Severity Severity `json:"severity"`
	Code     string   `json:"code,omitempty"` // ORA-00942, PLS-00201
	Message  string   `json:"message"`
	Hint     string   `json:"hint,omitempty"`
}

// Report lists findings by file, in the order of reading, and then by place.
type Report []Finding

// Failed reports whether anything would not run.
func (r Report) Failed() bool { return r.count(Error)+r.count(Unsupported) > 0 }

func (r Report) count(s Severity) (n int) {
	for _, f := range r {
		if f.Severity == s {
			n++
		}
	}
	return n
}

// WriteText writes a line for each finding, its hint below it, and a summary.
func (r Report) WriteText(w io.Writer) error {
	var b strings.Builder
	for _, f := range r {
		b.WriteString(report.Escape(f.String(), "") + "\n")
		for line := range strings.Lines(f.Hint) {
			b.WriteString("\t" + report.Escape(strings.TrimSuffix(line, "\n"), "") + "\n")
		}
	}
	fmt.Fprintf(&b, "%s, %d unsupported, %s, %d ignored\n",
		plural(r.count(Error), "error"), r.count(Unsupported), plural(r.count(Warning), "warning"), r.count(Ignored))
	_, err := io.WriteString(w, b.String())
	return err
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// WriteJSON writes the findings as one array.
func (r Report) WriteJSON(w io.Writer) error {
	enc := json.NewEncoder(w)
	enc.SetEscapeHTML(false)
	enc.SetIndent("", "  ")
	return enc.Encode(append(Report{}, r...))
}

// String returns FILE:LINE:COL: severity: code: message.
func (f Finding) String() string {
	parts := []string{f.File, string(f.Severity), f.Code, f.Message}
	if f.Line > 0 {
		parts[0] = fmt.Sprintf("%s:%d:%d", f.File, f.Line, f.Column)
	}
	return strings.Join(slices.DeleteFunc(parts, func(s string) bool { return s == "" }), ": ")
}

// findings collects a report. A statement may be examined more than once, as
// the body of a procedure is for each call, so repeats are dropped.
type findings struct {
	all   []*Finding
	seen  map[remark]*Finding
	order map[string]int // of the files
	file  string         // the one being read
}

// remark is what makes two findings the same.
type remark struct {
	file      string
	line, col int
	message   string
}

// enter notes that a file is being read.
func (fs *findings) enter(file string) {
	if fs.order == nil {
		fs.order, fs.seen = map[string]int{}, map[remark]*Finding{}
	}
	if _, ok := fs.order[file]; !ok {
		fs.order[file] = len(fs.order)
	}
	fs.file = file
}

// add records an error.
func (fs *findings) add(s Severity, at source.Place, err *ora.Error) *Finding {
	code, message := describe(err)
	return fs.record(at, Finding{Severity: s, Code: code, Message: message, Hint: err.Hint()})
}

// say records a remark that is no error.
func (fs *findings) say(s Severity, at source.Place, format string, args ...any) *Finding {
	return fs.record(at, Finding{Severity: s, Message: fmt.Sprintf(format, args...)})
}

func (fs *findings) record(at source.Place, f Finding) *Finding {
	f.File, f.Line, f.Column = cmp.Or(at.File, fs.file), at.Line, at.Col
	fs.enter(f.File)
	key := remark{f.File, f.Line, f.Column, f.Message}
	if earlier := fs.seen[key]; earlier != nil {
		if f.Severity == Error {
			earlier.Severity = Error
		}
		return earlier
	}
	fs.seen[key] = &f
	fs.all = append(fs.all, &f)
	return &f
}

func (fs *findings) report() Report {
	r := make(Report, len(fs.all))
	for i, f := range fs.all {
		r[i] = *f
	}
	slices.SortStableFunc(r, func(a, b Finding) int {
		return cmp.Or(fs.order[a.File]-fs.order[b.File], a.Line-b.Line, a.Column-b.Column)
	})
	return r
}

// innermost matches the code and the text of an error, within any ORA-06550
// that wraps it with a line and column of its own.
var innermost = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?s)^(?:ORA-06550: line \d+, column \d+: )?(?:PL/SQL: )?((?:ORA|PLS)-\d+): (.*)`)
})

func describe(err *ora.Error) (code, message string) {
	m := innermost().FindStringSubmatch(err.CompileText())
	return m[1], strings.TrimPrefix(m[2], "unimplemented feature: ")
}
