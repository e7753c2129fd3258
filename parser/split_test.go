package parser

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// describe gives a piece as its kind or command, and its text.
func describe(p Piece) string {
	label := map[PieceKind]string{SQL: "sql", PLSQL: "plsql", Slash: "slash", Command: p.Command}[p.Kind]
	return label + ": " + p.Text
}

func TestSplitter(t *testing.T) {
	tests := []struct {
		name, script string
		want         []string
	}{
		{"nothing", " \n-- a\n/* b */ ;\n", nil},
		{"semicolons", "commit; select 1\nfrom dual ;", []string{"sql: commit", "sql: select 1\nfrom dual"}},
		{"SQL ended by a slash", "select 4\n/ 2 from dual\n  / \ncommit", []string{"sql: select 4\n/ 2 from dual", "sql: commit"}},
		{"slash after finished SQL", "commit;\n/\n", []string{"sql: commit", "slash: /"}},
		{"blank line in SQL", "select 1\n\nfrom dual;", []string{"sql: select 1\n\nfrom dual"}},
		{"quoted terminators", "select ';', q'[';]', \"a;\" /* ;\n/\n*/ -- ;\nfrom t;",
			[]string{"sql: select ';', q'[';]', \"a;\" /* ;\n/\n*/ -- ;\nfrom t"}},
		{"slash in a string", "select 'a\n/\nb' from t;", []string{"sql: select 'a\n/\nb' from t"}},
		{"forgotten quote", "begin p('a); end;\n/\nbegin p('b'); end;\n/", []string{"plsql: begin p('a); end;", "plsql: begin p('b'); end;"}},
		{"CRLF", "begin\r\nnull;\r\nend;\r\n/\r\nprompt a\r\n", []string{"plsql: begin\r\nnull;\r\nend;", "PROMPT: prompt a"}},
		{"slash on the block's line", "begin null; end; / -- go\ncommit;", []string{"plsql: begin null; end;", "sql: commit"}},
		{"period and RUN", "begin null; end;\n.\nrun;\nbegin a; end;\n.\n/\n", []string{"plsql: begin null; end;", "plsql: begin a; end;"}},
		{"blocks without slashes", "begin a; end;\ndeclare n date; begin b; end;\nexit",
			[]string{"plsql: begin a; end;", "plsql: declare n date; begin b; end;", "EXIT: exit"}},
		{"type without a slash", "create type t as object (a date, member function f return date);\ncommit;",
			[]string{"plsql: create type t as object (a date, member function f return date);", "sql: commit"}},
		{"type with both", "create type t is table of date;\n/\n", []string{"plsql: create type t is table of date;"}},
		{"an END too many", "begin a; end;\ndelete from t;\nend;\n/\ncommit;", []string{"plsql: begin a; end;\ndelete from t;\nend;", "sql: commit"}},
		{"an END too few", "begin if a then b; end;\ndelete from t;\n/\ncommit;", []string{"plsql: begin if a then b; end;\ndelete from t;", "sql: commit"}},
		{"Java", "create and compile java source named j as class J { char c = '; }\n/\ncommit;",
			[]string{"plsql: create and compile java source named j as class J { char c = '; }", "sql: commit"}},
		{"abbreviations", "conn a/b\nREM it's -\npro x;\nsho err\n@@a\n@ b\n!ls\n? set\nco x",
			[]string{"CONNECT: conn a/b", "REMARK: REM it's -", "PROMPT: pro x;", "SHOW: sho err", "@@: @@a", "@: @ b", "HOST: !ls", "HELP: ? set", ": co x"}},
		{"SET", "set echo on\nset transaction\nread only;", []string{"SET: set echo on", "sql: set transaction\nread only"}},
		{"hyphens", "column a -\nformat a9\nprompt -----\nexit", []string{"COLUMN: column a -\nformat a9", "PROMPT: prompt -----", "EXIT: exit"}},
		{"EXEC without a semicolon", "exec p(1)\nexec q\ncommit;", []string{"EXECUTE: exec p(1)", "EXECUTE: exec q", "sql: commit"}},
		{"EXEC with hyphens", "exec p( -\n1); -- done\nexit", []string{"EXECUTE: exec p( -\n1);", "EXIT: exit"}},
		{"EXEC over lines", "execute p\n(a => ')', -- (\n\n b => 2);\nexec :x :=\n 1\nexit",
			[]string{"EXECUTE: execute p\n(a => ')', -- (\n\n b => 2);", "EXECUTE: exec :x :=\n 1", "EXIT: exit"}},
		{"EXEC left open", "exec p(1\nexec q('a)\nexec r('b')", []string{"EXECUTE: exec p(1", "EXECUTE: exec q('a)", "EXECUTE: exec r('b')"}},
		{"one line", "set colsep ';'; exec a; commit; print(1); print x; select 1 from dual; prompt a; exit",
			[]string{"SET: set colsep ';';", "EXECUTE: exec a; commit; print(1);", "PRINT: print x;", "sql: select 1 from dual", "PROMPT: prompt a; exit"}},
		{"prose that looks like SQL", "Create the queue:\n\nexec p\ngrant a,\n\nexecute any type to b;",
			[]string{"sql: Create the queue:", "EXECUTE: exec p", "sql: grant a,\n\nexecute any type to b"}},
		{"prose", "Now it's time.\ncommit;", []string{": Now it's time.", "sql: commit"}},
		{"substitution variables", "begin &&s..p(&end); end;\ndrop user &1;", []string{"plsql: begin &&s..p(&end); end;", "sql: drop user &1"}},
		{"pasted space", "\u00a0select 1\nfrom dual;", []string{"sql: \u00a0select 1\nfrom dual"}},
		{"open comment", "commit;\n/* a\ncommit;", []string{"sql: commit", "sql: /* a\ncommit;"}},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			if got := trees(split(tt.script), describe); !slices.Equal(got, tt.want) {
				t.Errorf("\n got %q\nwant %q", got, tt.want)
			}
		})
	}
}

func TestSplitterFindsTheEndWithoutASlash(t *testing.T) {
	for _, unit := range []string{
		"<<l>> declare procedure p; procedure p is begin null; end; begin begin p; end; end l;",
		"begin if a then loop x := case when b then t.end end; end loop; end if; case a when 1 then b; end case; end;",
		"begin for i in 1..case when a then 2 end loop null; end loop; end;",
		"begin $if a $then if b then $else if c then $end d; end if; end;",
		"create or replace editionable procedure if not exists p(a date := cast(b as date)) as c date; begin null; end p;",
		"create function f return date is result date; begin return result; end;",
		"create package body p as language char; procedure q is external date; begin null; end; end;",
		"create function f return date as language java name 'J.f()';",
		"create package p as function f return date; cursor c is select a as b from t; end;",
		"create package body p as function f return date is begin null; end; end p;",
		"create package body p as procedure q is begin null; end; begin q; end;",
		"create type body t as constructor function t return self as result is begin return; end; end;",
		"create trigger t after insert on u referencing new as n for each row when (case when 1 = 1 then 1 end = 1) declare a date; begin null; end;",
		"create trigger t after insert on u call p;",
	} {
		got, want := trees(split(unit+"\ncommit;"), describe), []string{"plsql: " + unit, "sql: commit"}
		if !slices.Equal(got, want) {
			t.Errorf("\n got %q\nwant %q", got, want)
		}
	}
}

func TestPiecePlaces(t *testing.T) {
	const script = "-- 注\n  commit; /* é */ commit\n/\n\tDEF  a = 1\n"
	got := trees(split(script), func(p Piece) string {
		return fmt.Sprintf("%d:%d %q %q", p.Line, p.Col, script[p.Offset:p.End], p.Args)
	})
	want := []string{`2:3 "commit;" ""`, `2:19 "commit\n/" ""`, `4:2 "DEF  a = 1" "a = 1"`}
	if !slices.Equal(got, want) {
		t.Errorf("\n got %q\nwant %q", got, want)
	}
}

func TestComplete(t *testing.T) {
	for want, inputs := range map[bool][]string{
		true:  {"", "-- a", "commit;", "commit\n/", "begin a; end;\n/\n", "exec p", "show user", "/", "nonsense", "select 'a\n/\n"},
		false: {"commit", "commit; select", "select ';", "/* a", "begin a;", "begin a; end;\n", "create type t;", "exec p(1,\n", "exec", "prompt a -\n"},
	} {
		for _, input := range inputs {
			if got := Complete(input); got != want {
				t.Errorf("Complete(%q) = %v", input, got)
			}
		}
	}
}

func BenchmarkSplitter(b *testing.B) {
	for name, unit := range map[string]string{
		"slashes":    enqueueBlock + "\n/\n",
		"no slashes": enqueueBlock + "\n",
		"one line":   "set echo on; exec p(1); select 1 from dual; ",
	} {
		for _, count := range []int{100, 10000} {
			script := strings.Repeat(unit, count)
			b.Run(fmt.Sprint(name, "/", count), func(b *testing.B) {
				b.SetBytes(int64(len(script)))
				for b.Loop() {
					split(script)
				}
			})
		}
	}
}
