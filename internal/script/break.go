package script

import (
	"context"
	"slices"
	"strings"

	"github.com/aqsh-db/aqsh/internal/script/report"
)

// breakCommand replaces the list of breaks.
func (r *Runner) breakCommand(_ context.Context, c call) error {
	var breaks []report.Break
	for c.args.Take("ON") {
		on, ok := c.args.Next()
		b := report.Break{On: columnKey(on)}
		for more := true; more && ok; {
			switch {
			case c.args.Take("SKIp"):
				b.Skip = 1
				ok = c.args.Take("PAGE") || number(&b.Skip, 0, 1000).set(c.args)
			case c.args.Take("PAGE"):
				b.Skip = 1
			case c.args.Take("DUPlicates"):
				b.Duplicates = true
			default:
				more = c.args.Take("NODUPlicates")
			}
		}
		if !ok {
			return c.usage()
		}
		breaks = append(breaks, b)
	}
	if breaks == nil || !c.args.Done() {
		return c.usage()
	}
	r.set.report.Breaks = breaks
	return nil
}

var computeFunctions = map[string]report.Function{
	"SUM": report.Sum, "AVG": report.Average, "COUnt": report.Count,
	"NUMber": report.Number, "MINimum": report.Minimum, "MAXimum": report.Maximum,
}

// computeCommand replaces the summaries of the columns and breaks that it names.
func (r *Runner) computeCommand(_ context.Context, c call) error {
	summaries, err := parseSummaries(c)
	if err != nil {
		return err
	}
	names := remaining(c.args)
	split := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, "ON") })
	if len(summaries) == 0 || split < 1 || split == len(names)-1 {
		return c.usage()
	}
	computes := r.set.report.Computes
	for _, of := range names[:split] {
		for _, on := range names[split+1:] {
			of, on := report.Key(strings.Trim(of, ",")), report.Key(strings.Trim(on, ","))
			computes = slices.DeleteFunc(computes, func(old report.Compute) bool { return old.Of == of && old.On == on })
			for _, s := range summaries {
				s.Of, s.On = of, on
				computes = append(computes, s)
			}
		}
	}
	r.set.report.Computes = computes
	return nil
}

// parseSummaries reads COMPUTE's functions and their labels, up to OF.
func parseSummaries(c call) (summaries []report.Compute, err error) {
	for !c.args.Take("OF") {
		w, _ := c.args.Next()
		var s report.Compute
		for name, function := range computeFunctions {
			if w.Is(name) {
				s = report.Compute{Function: function, Label: string(function)}
			}
		}
		switch {
		case w.Is("STD") || w.Is("VARiance"):
			return nil, refuse("COMPUTE %s", w.Upper())
		case s.Function == "" || c.args.Take("LABel") && !phrase(&s.Label).set(c.args):
			return nil, c.usage()
		}
		summaries = append(summaries, s)
	}
	return summaries, nil
}
