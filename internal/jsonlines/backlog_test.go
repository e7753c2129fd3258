package jsonlines_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/aqsh-db/aqsh/internal/session"
	"github.com/aqsh-db/aqsh/interp"
)

// fixture is a session whose database has the queues Q and COPY.
type fixture struct {
	*testing.T
	sess session.Session
}

func newFixture(t *testing.T, payloadType, options string) fixture {
	db, err := interp.Open(interp.Config{VirtualTime: true})
	f := fixture{T: t}
	f.ok(err)
	t.Cleanup(func() { f.ok(db.Close()) })
	f.sess, err = db.Connect(t.Context(), session.Login{Owner: true})
	f.ok(err)
	f.run("CREATE TYPE base_t AS OBJECT (n NUMBER(3)) NOT FINAL")
	f.run("CREATE TYPE sub_t UNDER base_t (s VARCHAR2(3))")
	f.run("CREATE TYPE list_t AS VARRAY(3) OF base_t")
	f.run(`CREATE TYPE all_t AS OBJECT (n NUMBER, f BINARY_DOUBLE, s VARCHAR2(9), c CLOB, b BLOB, d DATE, ts TIMESTAMP,
		tz TIMESTAMP WITH TIME ZONE, ds INTERVAL DAY TO SECOND, ym INTERVAL YEAR TO MONTH, l list_t)`)
	for _, name := range []string{"q", "copy"} {
		f.run(fmt.Sprintf(`BEGIN DBMS_AQADM.CREATE_QUEUE_TABLE('%[1]s_qt', '%s'%s);
			DBMS_AQADM.CREATE_QUEUE('%[1]s', '%[1]s_qt'); DBMS_AQADM.START_QUEUE('%[1]s'); END;`, name, payloadType, options))
	}
	return f
}

func (f fixture) ok(err error) {
	if f.Helper(); err != nil {
		f.Fatal(err)
	}
}

func (f fixture) run(text string) {
	f.Helper()
	_, err := f.sess.Exec(f.Context(), session.Request{Text: text, AutoCommit: true})
	f.ok(err)
}

func (f fixture) load(queue, lines string) error {
	_, err := f.sess.Operate(f.Context(), session.Operation{Kind: session.Import, Queue: queue}, strings.NewReader(lines), nil)
	f.ok(f.sess.Commit(f.Context()))
	return err
}

func (f fixture) export(queue string) string {
	f.Helper()
	var lines strings.Builder
	_, err := f.sess.Operate(f.Context(), session.Operation{Kind: session.Export, Queue: queue}, nil, &lines)
	f.ok(err)
	return lines.String()
}

// both returns the export of Q, and that of COPY after importing it.
func (f fixture) both() []string {
	f.Helper()
	f.ok(f.load("copy", f.export("q")))
	return []string{f.export("q"), f.export("copy")}
}

func TestPayloadsSurviveTheTrip(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ typ, value, want string }{
		{"RAW", "HEXTORAW('00FF')", `"00FF"`},
		{"base_t", "sub_t(1, 'x')", `{"$type":"AQ.SUB_T","N":1,"S":"x"}`},
		{"base_t", "sub_t(1, UTL_RAW.CAST_TO_VARCHAR2('FF'))", `{"$type":"AQ.SUB_T","N":1,"S":{"$stored":`},
		{"JSON", `JSON('{"a": [1.50, "é"]}')`, `{"a":[1.5`},
		{"SYS.XMLTYPE", "XMLTYPE('<a>b</a>')", `"<a>b</a>`},
		{"SYS.ANYDATA", "ANYDATA.CONVERTCHAR('x')", `{"$type":"SYS.CHAR","$value":"x"}`},
		{"SYS.ANYDATA", "ANYDATA.CONVERTOBJECT(base_t(7))", `{"$type":"AQ.BASE_T","$value":{"N":7}}`},
		{"SYS.AQ$_JMS_TEXT_MESSAGE", "jms()", `"TEXT_VC":"hello"`},
		{"all_t", `all_t(12345678901234567890123456789012345678, TO_BINARY_DOUBLE('Inf'), 'a"' || CHR(10), EMPTY_CLOB(), HEXTORAW('0A'),
			DATE '2030-01-02', TIMESTAMP '2030-01-02 03:04:05.6', TIMESTAMP '2030-01-02 03:04:05 Europe/Paris',
			INTERVAL '1 02:03:04' DAY TO SECOND, INTERVAL '1-6' YEAR TO MONTH, list_t(base_t(NULL), NULL))`,
			`{"N":12345678901234567890123456789012345678,"F":"Inf","S":"a\"\n","C":"","B":"0A","D":"2030-01-02T00:00:00",` +
				`"TS":"2030-01-02T03:04:05.6","TZ":"2030-01-02T03:04:05+01:00[Europe/Paris]","DS":"+01 02:03:04`},
	} {
		t.Run(c.typ, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, c.typ, "")
			f.run(`DECLARE id RAW(16);
				FUNCTION jms RETURN SYS.AQ$_JMS_TEXT_MESSAGE IS m SYS.AQ$_JMS_TEXT_MESSAGE := SYS.AQ$_JMS_TEXT_MESSAGE.CONSTRUCT;
				BEGIN m.SET_TEXT('hello'); m.SET_INT_PROPERTY('n', 1); RETURN m; END;
				BEGIN DBMS_AQ.ENQUEUE('q', DBMS_AQ.ENQUEUE_OPTIONS_T(), DBMS_AQ.MESSAGE_PROPERTIES_T(), ` + c.value + `, id); END;`)
			exports := f.both()
			_, first, _ := strings.Cut(exports[0], `"payload":`)
			_, second, _ := strings.Cut(exports[1], `"payload":`)
			if first != second || !strings.Contains(first, c.want) {
				t.Errorf("got\n%sand then\n%swant %s", first, second, c.want)
			}
		})
	}
}

func TestPropertiesSurviveTheTrip(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "RAW", "")
	const properties = `"priority":-3,"correlation":"c","exception_queue":"AQ.DEAD","sender":{"name":"ME","address":"there"},` +
		`"original_msgid":"000102030405060708090A0B0C0D0E0F","user_property":{"$type":"SYS.NUMBER","$value":5}`
	f.ok(f.load("q", `{`+properties+`,"ready_time":"2100-01-02T03:04:30Z","expiry_time":"2100-01-03T03:04:30Z","payload":"01"}`))
	times := regexp.MustCompile(`"ready_time":"2100-01-02T03:04:[^"]*","expiry_time":"2100-01-03T03:04:`)
	for _, line := range f.both() {
		if !strings.Contains(line, properties) || !times.MatchString(line) {
			t.Errorf("got %s", line)
		}
	}
}

func TestGroupsSurviveTheTrip(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "RAW", ", message_grouping => DBMS_AQADM.TRANSACTIONAL")
	f.ok(f.load("q", `{"group":"a","payload":"01"}`+"\n"+`{"group":"a","payload":"02"}`+"\n"+`{"payload":"03"}`))
	for _, lines := range f.both() {
		groups := regexp.MustCompile(`"group":"\w+"`).FindAllString(lines, -1)
		if len(groups) != 3 || groups[0] != groups[1] || groups[1] == groups[2] {
			t.Errorf("got\n%s", lines)
		}
	}
}

func TestAnExceptionQueueCanBeBroughtBack(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "RAW", "")
	f.ok(f.load("q", `{"expiration":1,"payload":"01"}`))
	f.run("BEGIN DBMS_SESSION.SLEEP(60); END;")
	f.ok(f.load("copy", f.export("aq$_q_qt_e")))
	f.run("BEGIN DBMS_SESSION.SLEEP(60); END;")
	if left, got := f.export("q"), f.export("copy"); left != "" || !strings.Contains(got, `"state":"READY"`) {
		t.Errorf("Q has %s and COPY has %s", left, got)
	}
}

func TestABadLineIsNamedAndNothingIsImported(t *testing.T) {
	t.Parallel()
	f := newFixture(t, "base_t", "")
	for line, want := range map[string]string{
		`[1]`:                                    "must be a JSON object",
		`{"payload": {"n": 1}`:                   "does not end on this line",
		`{"payload": null} {}`:                   "more after",
		`{"priority": 1}`:                        `no "payload"`,
		`{"payload": null, "priorty": 1}`:        "priorty",
		`{"payload": null, "priority": "high"}`:  "priority",
		`{"payload": {"m": 1}}`:                  `no attribute "m"`,
		`{"payload": {"n": 1, "N": 2}}`:          "given twice",
		`{"payload": {"n": 1000}}`:               "payload.N",
		`{"payload": {"$type": "all_t"}}`:        "not a subtype",
		`{"payload": "text"}`:                    "is not a",
		`{"payload": null, "msgid": "12"}`:       "not a msgid",
		`{"payload": null, "delay": -1}`:         "non-negative",
		`{"payload": null, "ready_time": "now"}`: "now",
		"{\"payload\": \"\xff\"}":                "not UTF-8",
	} {
		err := f.load("q", `{"payload": {"n": 1}}`+"\n"+line+"\n")
		if text := fmt.Sprint(err); !strings.Contains(text, "line 2: ") || !strings.Contains(text, want) {
			t.Errorf("%s: got %v, want %s", line, err, want)
		}
	}
	if got := f.export("q"); got != "" {
		t.Errorf("the queue has %s", got)
	}
}
