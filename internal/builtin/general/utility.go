package general

import (
	"fmt"
	"runtime"
	"runtime/metrics"
	"slices"
	"strings"
	"time"

	"github.com/cespare/xxhash/v2"

	"github.com/aqsh-db/aqsh/internal/builtin"
	"github.com/aqsh-db/aqsh/internal/builtin/define"
	"github.com/aqsh-db/aqsh/internal/expr"
	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/state"
	"github.com/aqsh-db/aqsh/internal/value"
)

// maxStackText is the length to which a formatted stack is cut.
const maxStackText = 2000

func dbmsUtility() *builtin.Package {
	number, text := value.NumberType, value.Varchar2Type
	array := func(name string, elem *value.Type) *value.Type { return define.IndexedBy("DBMS_UTILITY", name, elem) }
	uncl, lname := array("UNCL_ARRAY", value.Varchar2Of(512)), array("LNAME_ARRAY", value.Varchar2Of(4000))
	out := func(name string) expr.Param { return expr.Out(name, text) }
	return &builtin.Package{
		Name:  "DBMS_UTILITY",
		Doc:   "Times, stacks and names.",
		Types: []*value.Type{uncl, lname, array("NAME_ARRAY", value.Varchar2Of(128)), array("NUMBER_ARRAY", number)},
		Routines: slices.Concat([]*expr.Routine{
			define.Function("GET_TIME", "Returns a count of hundredths of a second.", number, getTime),
			define.Function("GET_CPU_TIME", "Returns an estimate of the process's CPU time, in hundredths of a second.", number, getCPUTime),
			define.Function("FORMAT_ERROR_STACK", "Returns the error being handled.", text, errorStack),
			define.Function("FORMAT_ERROR_BACKTRACE", "Returns the lines that the error being handled came through.", text, errorBacktrace),
			define.Function("FORMAT_CALL_STACK", "Returns the calls in progress.", text, callStack),
			define.Lenient("GET_HASH_VALUE", "Returns a hash from base on; the numbers are not Oracle's.", number, hashValue,
				define.Text("name"), define.Number("base"), define.Number("hash_size")),
			define.Procedure("EXEC_DDL_STATEMENT", "Is EXECUTE IMMEDIATE.", func(e *expr.Env, args []value.Value) error {
				return e.Session.Host.Run(args[0].Str(), nil)
			}, define.Text("parse_string")),
			define.Procedure("DB_VERSION", "Gets the release of Oracle that aqsh follows.", func(_ *expr.Env, args []value.Value) error {
				args[0], args[1] = value.String(state.Release), value.String(state.Release)
				return nil
			}, out("version"), out("compatibility")),
			define.Function("PORT_STRING", "Returns the processor and the operating system.", text, define.Always(value.String(runtime.GOARCH+"/"+runtime.GOOS))),
			define.Function("CURRENT_INSTANCE", "Returns 1.", number, define.Always(value.Int(1))),
			define.Function("IS_CLUSTER_DATABASE", "Returns FALSE.", value.BooleanType, define.Always(value.False)),
			define.Procedure("CANONICALIZE", "Puts a name in upper case, or takes its quotes off.", canonicalize,
				define.Text("name"), out("canon_name"), define.Number("canon_len")),
			define.Procedure("NAME_TOKENIZE", "Splits a.b.c@dblink.", nameTokenize,
				define.Text("name"), out("a"), out("b"), out("c"), out("dblink"), expr.Out("nextpos", value.PLSIntegerType)),
			commaToTable(uncl), commaToTable(lname), tableToComma(uncl), tableToComma(lname),
			define.NoEffect("COMPILE_SCHEMA", "Units are compiled whenever they need it.",
				define.Text("schema"), define.BoolOr("compile_all", true), define.BoolOr("reuse_settings", false)),
		}, define.Refused("It is not among the parts of DBMS_UTILITY that aqsh has.",
			"NAME_RESOLVE GET_PARAMETER_VALUE GET_DEPENDENCY EXPAND_SQL_TEXT INVALIDATE VALIDATE ANALYZE_SCHEMA WAIT_ON_PENDING_DML")),
	}
}

func getTime(e *expr.Env, _ []value.Value) (value.Value, error) {
	return value.Int(e.Session.Now().Sub(e.Session.DB.Started) / (10 * time.Millisecond)), nil
}

func getCPUTime(*expr.Env, []value.Value) (value.Value, error) {
	runtime.GC() // the runtime brings this figure up to date only when it collects
	sample := []metrics.Sample{{Name: "/cpu/classes/user:cpu-seconds"}}
	metrics.Read(sample)
	return value.Int(int64(sample[0].Value.Float64() * 100)), nil
}

func stackText(lines []string) value.Value {
	if len(lines) == 0 {
		return value.Null
	}
	s := strings.Join(lines, "\n") + "\n"
	return value.String(strings.ToValidUTF8(s[:min(len(s), maxStackText)], ""))
}

func errorStack(e *expr.Env, _ []value.Value) (value.Value, error) {
	if e.Session.Handling == nil {
		return value.Null, nil
	}
	return stackText([]string{e.Session.Handling.Summary()}), nil
}

func errorBacktrace(e *expr.Env, _ []value.Value) (value.Value, error) {
	if e.Session.Handling == nil {
		return value.Null, nil
	}
	var lines []string
	for _, frame := range e.Session.Handling.Stack() {
		if !frame.Trigger {
			lines = append(lines, frame.String())
		}
	}
	return stackText(lines), nil
}

func callStack(e *expr.Env, _ []value.Value) (value.Value, error) {
	lines := []string{"----- PL/SQL Call Stack -----", "  object      line  object", "  handle    number  name"}
	for _, frame := range e.Session.Host.CallStack() {
		name := frame.Unit
		if name == "" {
			name = "anonymous block"
		}
		lines = append(lines, fmt.Sprintf("0x%08x%10d  %s", uint32(xxhash.Sum64String(name)), frame.Line, name))
	}
	return stackText(lines), nil
}

func hashValue(_ *expr.Env, args []value.Value) (value.Value, error) {
	size := args[2].Int()
	if size < 1 {
		return value.Null, ora.Errorf(6562, "PL/SQL: invalid argument: hash_size must be positive")
	}
	return value.Add(args[1], value.Int(int64(xxhash.Sum64String(args[0].Str())%uint64(size))), nil)
}

var errName = ora.Errorf(931, "missing identifier")

func canonicalize(_ *expr.Env, args []value.Value) error {
	if args[0].IsNull() {
		return nil
	}
	name, rest, ok := cutName(args[0].Str())
	if !ok || rest != "" {
		return errName
	}
	canonical := name.parts[0]
	if len(name.parts) > 1 {
		canonical = `"` + strings.Join(name.parts, `"."`) + `"`
	}
	args[1] = value.String(strings.ToValidUTF8(canonical[:min(len(canonical), max(args[2].Int(), 0))], ""))
	return nil
}

func nameTokenize(_ *expr.Env, args []value.Value) error {
	name, rest, ok := cutName(args[0].Str())
	if !ok || len(name.parts) > 3 {
		return errName
	}
	for i, part := range name.parts {
		args[1+i] = value.String(part)
	}
	args[4], args[5] = value.String(name.link), value.Int(len(args[0].Str())-len(rest))
	return nil
}

func commaToTable(array *value.Type) *expr.Routine {
	run := func(_ *expr.Env, args []value.Value) (err error) {
		var names []value.Value
		for list, more := args[0].Str(), true; more; {
			_, rest, ok := cutName(list)
			if !ok {
				return errName
			}
			names = append(names, value.String(list[:len(list)-len(rest)]))
			if list, more = strings.CutPrefix(rest, ","); !more && rest != "" {
				return ora.Errorf(20001, "comma-separated list invalid near %.5s", rest)
			}
		}
		args[1] = value.Int(len(names))
		args[2], err = array.Construct(append(names, value.Null), nil)
		return err
	}
	return define.Procedure("COMMA_TO_TABLE", "Splits a list of names; a NULL follows the last.", run,
		define.Text("list"), expr.Out("tablen", value.PLSIntegerType), expr.Out("tab", array))
}

func tableToComma(array *value.Type) *expr.Routine {
	run := func(_ *expr.Env, args []value.Value) (err error) {
		var names []string
		for _, name := range args[0].Collection().All() {
			if name.IsNull() {
				break
			}
			names = append(names, name.Str())
		}
		args[1] = value.Int(len(names))
		args[2], err = define.String(strings.Join(names, ","))
		return err
	}
	return define.Procedure("TABLE_TO_COMMA", "Joins names, up to the first NULL.", run,
		expr.In("tab", array), expr.Out("tablen", value.PLSIntegerType), expr.Out("list", value.Varchar2Type))
}
