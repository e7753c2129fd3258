package script

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/aqsh-db/aqsh/internal/script/report"
	"github.com/aqsh-db/aqsh/internal/script/words"
)

// maxColumnWidth is the widest that FORMAT An can make a column.
const maxColumnWidth = 32767

func (r *Runner) columnCommand(_ context.Context, c call) error {
	columns := r.set.report.Columns
	name, named := c.args.Next()
	key := columnKey(name)
	switch {
	case !named:
		for _, key := range slices.Sorted(maps.Keys(columns)) {
			r.showColumn(key)
		}
	case c.args.Done() && columns[key] == nil:
		return usageError(46, "COLUMN '%s' not defined", name.Text)
	case c.args.Done():
		r.showColumn(key)
	default:
		column := &report.Column{}
		if old := columns[key]; old != nil {
			*column = *old
		}
		for !c.args.Done() {
			if err := r.columnOption(column, c); err != nil {
				return err
			}
		}
		columns[key] = column
	}
	return nil
}

// columnKey returns the key of a column that a command names, where it may have
// a table's name before it.
func columnKey(name words.Word) string {
	if _, column, qualified := strings.Cut(name.Text, "."); qualified && !name.Quoted && !strings.Contains(name.Text, "(") {
		return report.Key(column)
	}
	return report.Key(name.Text)
}

func (r *Runner) columnOption(column *report.Column, c call) error {
	if how := takeOverflow(c.args); how != 0 {
		column.Overflow = how
		return nil
	}
	switch option, _ := c.args.Next(); {
	case option.Is("CLEar"):
		*column = report.Column{}
	case option.Is("ON") || option.Is("OFF"):
		column.Off = option.Is("OFF")
	case option.Is("PRInt") || option.Is("NOPRInt"):
		column.NoPrint = option.Is("NOPRInt")
	case option.Is("FOLD_After") || option.Is("FOLD_Before") || option.Is("NEWLine"): // page layout
	default:
		arg, ok := c.args.Next()
		if !ok {
			return c.usage()
		}
		return r.columnAttribute(column, option, arg)
	}
	return nil
}

func (r *Runner) columnAttribute(column *report.Column, option, arg words.Word) error {
	switch {
	case option.Is("FORmat"):
		return setColumnFormat(column, arg.Text)
	case option.Is("HEAding"):
		column.Heading = arg.Text
	case option.Is("NULl"):
		column.Null = &arg.Text
	case option.Is("NEW_Value") || option.Is("OLD_Value"):
		if !slices.Contains(column.Variables, arg.Upper()) {
			column.Variables = append(slices.Clip(column.Variables), arg.Upper())
		}
	case option.Is("JUStify") && arg.Is("Left"):
		column.Justify = report.Left
	case option.Is("JUStify") && (arg.Is("Center") || arg.Is("Centre")):
		column.Justify = report.Center
	case option.Is("JUStify") && arg.Is("Right"):
		column.Justify = report.Right
	case option.Is("LIKE"):
		model := r.set.report.Columns[columnKey(arg)]
		if model == nil {
			return usageError(46, "COLUMN '%s' not defined", arg.Text)
		}
		column.Inherit(model)
	case option.Is("ALIas"):
		r.set.report.Columns[columnKey(arg)] = column
	case option.Is("ENTMAP"): // for HTML
	default:
		return usageError(158, "unknown COLUMN option %q", option.Text+" "+arg.Text)
	}
	return nil
}

func setColumnFormat(column *report.Column, format string) error {
	digits, isText := strings.CutPrefix(strings.ToUpper(format), "A")
	width, _ := strconv.Atoi(digits)
	switch {
	case isText && 0 < width && width <= maxColumnWidth:
		column.Width, column.Number = width, ""
	case !isText && report.CheckNumberModel(format) == nil:
		column.Width, column.Number = 0, format
	default:
		return usageError(246, "Illegal FORMAT string %q", format).WithHint("a format is a width such as A20, or a number format such as 999.99")
	}
	return nil
}

func (r *Runner) showColumn(key string) {
	c := r.set.report.Columns[key]
	text := fmt.Sprintf("COLUMN   %s %s\n", key, onOff(!c.Off))
	if c.Heading != "" {
		text += "HEADING  '" + c.Heading + "'\n"
	}
	if c.Width > 0 {
		text += "FORMAT   A" + strconv.Itoa(c.Width) + "\n"
	} else if c.Number != "" {
		text += "FORMAT   " + c.Number + "\n"
	}
	for _, name := range c.Variables {
		text += "NEW_VALUE " + name + "\n"
	}
	if c.NoPrint {
		text += "NOPRINT\n"
	}
	r.out.print(text)
}

func (r *Runner) clearCommand(_ context.Context, c call) error {
	cleared := func(what string) {
		if !r.cfg.Silent {
			r.chat(what + " cleared\n")
		}
	}
	for first := true; first || !c.args.Done(); first = false {
		switch what, _ := c.args.Next(); {
		case what.Is("BREaks"):
			r.set.report.Breaks = nil
			cleared("breaks")
		case what.Is("COLumns"):
			clear(r.set.report.Columns)
			cleared("columns")
		case what.Is("COMPutes"):
			r.set.report.Computes = nil
			cleared("computes")
		case what.Is("BUFFer") || what.Is("SQL"):
			r.buffer = nil
			cleared("buffer")
		case what.Is("TIMIng"):
			for _, t := range slices.Backward(r.timers) {
				r.showTimer(t)
			}
			r.timers = nil
		case what.Is("SCReen") || what.Text == "":
			if r.cfg.Screen {
				_, _ = fmt.Fprint(r.cfg.Stdout, "\x1b[H\x1b[2J") // not for the spool file
			}
		default:
			return c.usage()
		}
	}
	return nil
}
