package script

import (
	"fmt"
	"strings"

	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/script/report"
	"github.com/aqsh-db/aqsh/internal/script/source"
)

// ownLayout writes a failure as FILE:LINE:COL: ORA-nnnnn: text, then the source
// line with a mark under the place, the rest of the error, and any hint.
func ownLayout(f *Failure, color bool) string {
	paint := func(style, s string) string {
		if !color {
			return s
		}
		return "\x1b[" + style + "m" + s + "\x1b[0m"
	}
	summary, rest, _ := strings.Cut(report.Escape(f.Err.Error(), "\n\t"), "\n")
	var b strings.Builder
	if f.Place.Line == 0 {
		fmt.Fprintf(&b, "aqsh: %s\n", paint("31", summary))
	} else {
		line, indent := excerpt(f.Place.Source, f.Place.Col)
		fmt.Fprintf(&b, "%s: %s\n%s\n%s%s\n", f.Place, paint("31", summary), line, indent, paint("1;31", "^"))
	}
	if rest != "" {
		b.WriteString(rest + "\n")
	}
	if hint := f.Err.Hint(); hint != "" {
		b.WriteString(paint("36", "hint: "+report.Escape(hint, "\n\t")) + "\n")
	}
	return b.String()
}

// sqlplusLayout writes a failure in text as SQL*Plus would.
func sqlplusLayout(f *Failure, text *source.Text) string {
	e, message := f.Err, f.Err.Error()
	if e.PLS() != 0 {
		message = strings.Replace(message, " PLS-", "\nPLS-", 1)
	}
	if e.Hint() != "" {
		message += "\nHelp: " + e.Hint()
	}
	message = report.Escape(message, "\n\t")
	switch {
	case isA[sp2Error](e):
		if _, own, ok := strings.Cut(message, ": SP2-"); ok {
			message = "SP2-" + own
		}
		return message + "\n"
	case text == nil:
		return "ERROR:\n" + message + "\n\n\n"
	}
	pos := e.Pos()
	if e.PLS() == 0 && len(e.Stack()) > 0 || !pos.Known() { // SQL*Plus blames the start of a block that fails as it runs
		pos = ora.Pos{Line: 1, Col: 1}
	}
	line, _, _ := strings.Cut(text.String()[text.Offset(ora.Pos{Line: pos.Line, Col: 1}):], "\n")
	line, indent := excerpt(line, pos.Col)
	return fmt.Sprintf("%s\n%s*\nERROR at line %d:\n%s\n\n\n", line, indent, pos.Line, message)
}

// excerpt returns what can be shown of a line, and the blanks that lead up to
// the given column in it.
func excerpt(line string, col int) (shown, indent string) {
	const reach = 120 // characters on either side
	chars := []rune(Redact(line))
	at := max(0, min(col-1, len(chars)))
	before, after := string(chars[max(0, at-reach):at]), string(chars[at:min(len(chars), at+reach)])
	if at > reach {
		before = "..." + before
	}
	if at+reach < len(chars) {
		after += "..."
	}
	before = report.Escape(before, "\t")
	gaps := strings.Split(before, "\t")
	for i, part := range gaps {
		gaps[i] = strings.Repeat(" ", report.Width(part))
	}
	return before + report.Escape(after, "\t"), strings.Join(gaps, "\t")
}
