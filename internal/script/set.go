package script

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/aqsh-db/aqsh/internal/script/report"
	"github.com/aqsh-db/aqsh/internal/script/subst"
	"github.com/aqsh-db/aqsh/internal/script/words"
	"github.com/aqsh-db/aqsh/internal/value"
)

// settings are what SET changes.
type settings struct {
	report report.Options
	syntax subst.Syntax
	scan   bool

	feedback     int // the fewest rows that are counted aloud; 0 means no feedback at all
	feedbackOnly bool
	autoCommit   int // statements to a commit; 0 means off
	serverOutput serverOutput
	prompt       string
	expanded     string // ON, OFF or AUTO
	rowLimit     int    // 0 means none

	autoPrint, echo, exitCommit, termOut, timing, verify bool
}

type serverOutput struct {
	on     bool
	size   int             // 0 means unlimited
	format report.Overflow // 0 leaves lines as they were written
}

// DefaultPrompt is the prompt until SET SQLPROMPT changes it.
const DefaultPrompt = "SQL> "

func defaultSettings(cfg Config) settings {
	s := settings{
		report: report.Defaults(), syntax: subst.Default, scan: true,
		feedback: 6, prompt: DefaultPrompt, expanded: "AUTO", exitCommit: true, termOut: true, verify: true,
	}
	s.report.Format = cmp.Or(cfg.Format, report.Table)
	s.report.KeepControls = cfg.SQLPlus && !cfg.Screen // scripts build files out of tabs
	return s
}

func (s *settings) activeSyntax() subst.Syntax {
	if !s.scan {
		return subst.Syntax{}
	}
	return s.syntax
}

// option is something that SET sets and SHOW shows.
type option struct {
	name string // in the form that words.Word.Is takes
	setting
}

// options returns the options that have an effect, bound to s.
func (s *settings) options() []option {
	t := &s.report
	return []option{
		{"ARRAYsize", number(&t.ArraySize, 1, 5000)},
		{"AUTOcommit", count(&s.autoCommit, "IMMediate")},
		{"AUTOPrint", flag(&s.autoPrint)},
		{"COLSEP", phrase(&t.ColSep)},
		{"CONcat", character(&s.syntax.Concat, '.')},
		{"DEFine", character(&s.syntax.Define, '&')},
		{"ECHO", flag(&s.echo)},
		{"ESCape", character(&s.syntax.Escape, '\\')},
		{"EXITCommit", flag(&s.exitCommit)},
		{"EXPANDed", choice(&s.expanded, "ON", "OFF", "AUTO")},
		{"FEEDback", s.feedbackSetting()},
		{"HEAding", flag(&t.Heading)},
		{"HEADSep", character(&t.HeadSep, '|')},
		{"LINesize", s.lineSizeSetting()},
		{"LONG", number(&t.Long, 1, 2_000_000_000)},
		{"MARKup", s.markupSetting()},
		{"NULL", phrase(&t.Null)},
		{"NUMFormat", s.numFormatSetting()},
		{"NUMwidth", number(&t.NumWidth, 2, 128)},
		{"PAGESize", number(&t.PageSize, 0, 50000)},
		{"ROWLIMIT", count(&s.rowLimit)},
		{"SCAN", flag(&s.scan)},
		{"SERVEROUTput", s.serverOutputSetting()},
		{"SPACE", s.spaceSetting()},
		{"SQLFORMAT", s.formatSetting()},
		{"SQLPrompt", phrase(&s.prompt)},
		{"TERMout", flag(&s.termOut)},
		{"TIMIng", flag(&s.timing)},
		{"UNDerline", character(&t.Underline, '-')},
		{"VERify", flag(&s.verify)},
		{"WRAp", flag(&t.Wrap)},
	}
}

// inertOptions lay out pages or tune a client. They take one word, or as many
// as follow if they are DESCRIBE, and have no effect.
var inertOptions = []string{
	"APPInfo", "AUTORECOVERY", "CLOUDCONFIG", "COLINVIsible", "COMpatibility", "COPYCommit", "COPYTYPECHECK", "DESCribe", "DOCument",
	"EDITFile", "EMBedded", "ERRORDETAILS", "FLUsh", "HISTory", "INSTance", "JSONPRINT", "LOBPREFETCH", "LONGChunksize", "NEWPage",
	"PAUse", "RECSEP", "RECSEPCHAR", "ROWPREFETCH", "SECUREDCOL", "SHIFTinout", "SHOWmode", "SQLBLanklines",
	"SQLCOntinue", "SQLNumber", "SQLPLUSCOMPATibility", "STATEMENTCache", "TAB", "TIme", "TRIMout", "TRIMSpool",
	"XMLOPTimizationcheck",
}

// fixedOptions would change what a script means, and can only be given the
// values that they have already.
var fixedOptions = map[string][]string{
	"AUTOTrace":       {"OFF"},
	"BLOckterminator": {"ON", "."},
	"CMDSep":          {"OFF"},
	"ENCODING":        {"UTF-8", "UTF8"},
	"ERRORLogging":    {"OFF"},
	"ESCCHAR":         {"OFF"},
	"FLAGGER":         {"OFF"},
	"LOBOFfset":       {"1"},
	"SQLCase":         {"MIXed"},
	"SQLPREfix":       {"#"},
	"SQLTerminator":   {"ON", ";", ""},
	"SUFfix":          {"SQL"},
}

// OptionNames returns the names of the SET options that have an effect.
func OptionNames() []string {
	var names []string
	for _, o := range new(settings).options() {
		names = append(names, strings.ToUpper(o.name))
	}
	return names
}

func (s *settings) option(name words.Word) (option, bool) {
	for _, o := range s.options() {
		if name.Is(o.name) {
			return o, true
		}
	}
	return option{}, false
}

func (r *Runner) setCommand(ctx context.Context, c call) error {
	if c.args.Done() {
		return c.usage()
	}
	for !c.args.Done() {
		name, _ := c.args.Next()
		if name.Is("MARKup") && c.args.Take("HTML") {
			if c.args.Take("OFF") {
				return nil // what follows describes the HTML that is not wanted
			}
			return refuse("SET MARKUP HTML")
		}
		if err := r.setOption(ctx, name, c.args); err != nil {
			return err
		}
	}
	return nil
}

func (r *Runner) setOption(ctx context.Context, name words.Word, args *words.Reader) error {
	o, ok := r.set.option(name)
	switch {
	case !ok:
		return skipOption(name, args)
	case !o.set(args):
		return usageError(265, "%s must be set to %s", strings.ToLower(o.name), o.takes)
	case o.name == "SERVEROUTput" && r.sess != nil:
		return r.applyServerOutput(ctx)
	}
	return nil
}

// skipOption reads past an option that has no effect, or says why it cannot.
func skipOption(name words.Word, args *words.Reader) error {
	for _, inert := range inertOptions {
		if name.Is(inert) {
			if args.Next(); inert == "DESCribe" {
				remaining(args)
			}
			return nil
		}
	}
	for fixed, values := range fixedOptions {
		if !name.Is(fixed) {
			continue
		}
		w, _ := args.Next()
		for _, v := range values {
			if w.Text == v || w.Is(v) {
				return nil
			}
		}
		return refuse("SET %s %s", strings.ToUpper(fixed), w.Text)
	}
	return usageError(158, "unknown SET option %q", name.Text).Suggesting(name.Upper(), slices.Values(OptionNames()))
}

func (r *Runner) applyServerOutput(ctx context.Context) (err error) {
	switch o := r.set.serverOutput; {
	case r.cfg.DryRun:
	case !o.on:
		_, err = r.call(ctx, "BEGIN SYS.DBMS_OUTPUT.DISABLE; END;")
	case o.size == 0:
		_, err = r.call(ctx, "BEGIN SYS.DBMS_OUTPUT.ENABLE(NULL); END;")
	default: // ENABLE alone never lowers a limit
		_, err = r.call(ctx, "BEGIN SYS.DBMS_OUTPUT.DISABLE; SYS.DBMS_OUTPUT.ENABLE(:1); END;", value.Int(o.size))
	}
	return err
}

// Prompt returns what SET SQLPROMPT asks for, with the names of the predefined
// variables replaced by their values.
func (r *Runner) Prompt() string {
	prompt := r.set.prompt
	for _, name := range []string{"_USER", "_CONNECT_IDENTIFIER", "_PRIVILEGE", "_DATE"} {
		text, _ := r.lookup(name)
		prompt = strings.NewReplacer("'", "", name, text, strings.ToLower(name), text).Replace(prompt)
	}
	return prompt
}
