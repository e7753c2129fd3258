package report

import (
	"fmt"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"
)

// ruler measures text the same way in every locale.
var ruler = runewidth.Condition{StrictEmojiNeutral: true}

// Width returns the number of terminal columns that a line takes.
func Width(line string) int { return ruler.StringWidth(line) }

// Escape returns s with its control characters, other than those in keep,
// written as Go writes them in a string. So are bytes that are not UTF-8, and
// the characters that reverse the direction of text.
func Escape(s, keep string) string {
	unsafe := func(c rune) bool {
		return (unicode.IsControl(c) || c > unicode.MaxLatin1 && unicode.Is(unicode.Bidi_Control, c)) && !strings.ContainsRune(keep, c)
	}
	if utf8.ValidString(s) && !strings.ContainsFunc(s, unsafe) {
		return s
	}
	var b strings.Builder
	for len(s) > 0 {
		c, size := utf8.DecodeRuneInString(s)
		switch {
		case c == utf8.RuneError && size == 1:
			fmt.Fprintf(&b, `\x%02x`, s[0])
		case unsafe(c):
			b.WriteString(strings.Trim(strconv.QuoteRuneToASCII(c), "'"))
		default:
			b.WriteString(s[:size])
		}
		s = s[size:]
	}
	return b.String()
}

// Fold splits text into lines of at most width columns, in the given way.
func Fold(text string, width int, how Overflow) []string {
	var lines []string
	for line := range strings.SplitSeq(text, "\n") {
		for {
			if how == WordWrapped {
				line = strings.TrimLeft(line, " \t")
			}
			n := fitting(line, width)
			if how == WordWrapped && n < len(line) {
				if blank := strings.LastIndexAny(line[:n+1], " \t"); blank > 0 {
					n = blank
				}
			}
			lines = append(lines, line[:n])
			if line = line[n:]; how == Truncated || line == "" || how == WordWrapped && strings.TrimLeft(line, " \t") == "" {
				break
			}
		}
	}
	return lines
}

// fitting returns the length of the longest prefix of line that fits in width
// columns. It is never less than one character.
func fitting(line string, width int) int {
	used := 0
	for i, c := range line {
		if used += ruler.RuneWidth(c); used > width && i > 0 {
			return i
		}
	}
	return len(line)
}

// Pad returns line with blanks added to make it width columns wide.
func Pad(line string, width int, j Justify) string {
	spare := max(0, width-Width(line))
	before := 0
	switch j {
	case Center:
		before = spare / 2
	case Right:
		before = spare
	}
	return strings.Repeat(" ", before) + line + strings.Repeat(" ", spare-before)
}

// Age writes a duration in its two largest units.
func Age(d time.Duration) string {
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
