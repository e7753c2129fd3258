package parser

import (
	"slices"
	"testing"

	"github.com/aqsh-db/aqsh/internal/ast"
)

func TestParseExpr(t *testing.T) {
	tests := []struct{ text, want string }{
		{"a OR b AND NOT c = d", "(A OR (B AND (NOT (C = D))))"},
		{"1 - 2 - 3 * 4 / -5", "((1 - 2) - ((3 * 4) / (- 5)))"},
		{"a + b || c || d - e", "((((A + B) || C) || D) - E)"},
		{"(a + b) * c", "((A + B) * C)"},
		{"a != 1 OR a ^= 2 OR a ~= 3 OR a < > 4 OR a > = 5", "(((((A <> 1) OR (A <> 2)) OR (A <> 3)) OR (A <> 4)) OR (A >= 5))"},
		{"a NOT BETWEEN 1 AND b + 1 AND c", "(Between{X:A Low:1 High:(B + 1) Not} AND C)"},
		{"a || b NOT LIKE c || '%' ESCAPE '!'", "Like{X:(A || B) Pattern:(C || '%') Escape:'!' Not}"},
		{"NOT a + 1 IS NOT NULL", "(NOT IsNull{X:(A + 1) Not})"},
		{"a IN (1, 2) OR b NOT IN 3", "(In{X:A List:[1, 2]} OR In{X:B Not List:[3]})"},
		{"a = SOME (1, 2)", "Quantified{X:A Op:= List:[1, 2]}"},
		{"a IS OF TYPE (ONLY t, u)", "IsOf{X:A Types:[OfType{Type:T Only}, OfType{Type:U}]}"},
		{"a IS NOT EMPTY OR a IS A SET", "(Is{X:A Not What:EMPTY} OR Is{X:A What:A SET})"},
		{"a IS JSON (STRICT) WITH UNIQUE KEYS", "IsJSON{X:A Strict UniqueKeys}"},
		{"a NOT MEMBER OF b MULTISET EXCEPT DISTINCT c", "MemberOf{X:A Set:MultisetOp{Op:MINUS Distinct X:B Y:C} Not}"},
		{"a SUBMULTISET b", "MemberOf{X:A Set:B Submultiset}"},
		{"a AT TIME ZONE 'UTC' - b AT LOCAL", "(AtTimeZone{X:A Zone:'UTC'} - AtTimeZone{X:B})"},
		{"tab.user_data.\"Id\" > :1", "(TAB.USER_DATA.Id > :1)"},
		{"TREAT(a AS hr.t).b", "Treat{X:A Type:HR.T}.B"},
		{"EXTRACT(DAY FROM a) || EXTRACT(x, '/a')", "(Extract{Field:DAY X:A} || EXTRACT(X, '/a'))"},
		{"TRIM(LEADING FROM TRIM('x' FROM TRIM(a)))", "Trim{Side:LEADING X:Trim{Side:BOTH Char:'x' X:TRIM(A)}}"},
		{"CAST(a AS DATE DEFAULT NULL ON CONVERSION ERROR, 'YYYY')", "Cast{X:A Type:DATE OnError:Null{} Format:['YYYY']}"},
		{"TO_NUMBER(a DEFAULT 0 ON CONVERSION ERROR, '9')", "TO_NUMBER(A, '9')Call{OnError:0}"},
		{"CASE a WHEN 1 THEN end ELSE 3 END", "Case{Operand:A Whens:[When{Cond:1 Result:END}] Else:3}"},
		{"f(1., .5, 1e-3, 2F)", "F(1., .5, 1e-3, Number{Text:2 Float})"},
		{"f('it''s', q'{a'}b}', Nq'《c《', n'd', '')", "F('it's', 'a'}b', 'c', 'd', '')"},
		{"DATE '2024-02-29' + date", "(Datetime{Value:2024-02-29} + DATE)"},
		{"INTERVAL '1 2' DAY(3) TO SECOND(1)", "Interval{Value:1 2 From:DAY To:SECOND Leading:3 Fraction:1}"},
		{"INTERVAL '1' HOUR", "Interval{Value:1 From:HOUR To:HOUR Leading:-1 Fraction:-1}"},
		{"名前\u3000= '値' /* \xff */", "(名前 = '値')"},
	}
	for _, tt := range tests {
		x, err := ParseExpr(tt.text)
		if err != nil {
			t.Errorf("%s: %v", tt.text, err)
		} else if got := show(x); got != tt.want {
			t.Errorf("%s\n got %s\nwant %s", tt.text, got, tt.want)
		}
	}
}

func TestTypeNames(t *testing.T) {
	tests := []struct{ text, want string }{
		{"sys.aq$_jms_text_message", "SYS.AQ$_JMS_TEXT_MESSAGE"},
		{"number(5, -2)", "NUMBER{Size:5 Scale:(- 2)}"},
		{"double precision", "DOUBLE PRECISION"},
		{"national character varying(5)", "NVARCHAR2{Size:5}"},
		{"timestamp with time zone", "TIMESTAMP WITH TIME ZONE"},
		{"interval year(4) to month", "INTERVAL YEAR TO MONTH{Size:4}"},
		{"interval day to second(0)", "INTERVAL DAY TO SECOND{Scale:0}"},
		{"clob character set any_cs", "CLOB"},
	}
	for _, tt := range tests {
		typ, err := parseAll(tt.text, (*parser).typeName)
		if err != nil {
			t.Errorf("%s: %v", tt.text, err)
		} else if got := show(typ); got != tt.want {
			t.Errorf("%s\n got %s\nwant %s", tt.text, got, tt.want)
		}
	}
}

func TestHeadings(t *testing.T) {
	q, err := ParseQuery(`SELECT t.a, count( * ) /* n */ + 1, 'a b', "x", 1 "One" FROM t`)
	if err != nil {
		t.Fatal(err)
	}
	items := q.Body.(*ast.Select).Items
	got := trees(items, func(i ast.SelectItem) string { return i.Heading })
	if want := []string{"A", "COUNT(*)+1", "'AB'", "x", "One"}; !slices.Equal(got, want) {
		t.Errorf("headings = %q, want %q", got, want)
	}
	if want := ast.Source("count( * ) /* n */ + 1"); items[1].Text != want {
		t.Errorf("text = %q, want %q", items[1].Text, want)
	}
}
