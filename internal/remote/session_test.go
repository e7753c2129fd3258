package remote

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"reflect"
	"strings"
	"testing"
	"testing/iotest"

	"google.golang.org/protobuf/proto"

	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/remote/wire"
	"github.com/aqsh-db/aqsh/internal/session"
	"github.com/aqsh-db/aqsh/internal/value"
)

// transcript returns all that a front end could learn from a statement.
func (f *fixture) transcript(s session.Session, text string) string {
	var b strings.Builder
	var failure func(*ora.Error)
	failure = func(e *ora.Error) {
		fmt.Fprintln(&b, e, e.Pos(), e.PLS(), e.Hint())
		for _, other := range e.Others() {
			failure(other)
		}
	}
	result, err := s.Exec(f.ctx, session.Request{Text: text})
	status := s.Status()
	fmt.Fprintln(&b, result.Command, result.RowsAffected, status.User, status.InTransaction, status.NLS.Parameters())
	for result.Rows != nil && err == nil {
		var row []value.Value
		if row, err = result.Rows.Next(f.ctx); row == nil {
			break
		}
		for i, c := range result.Rows.Columns() {
			shown, _ := value.Text(row[i], status.NLS)
			fmt.Fprintln(&b, c.Name, c.Type, c.Type.NotNull, row[i].Type(), shown)
		}
	}
	if err != nil {
		failure(ora.From(err))
	}
	if result.Unit != nil {
		fmt.Fprintln(&b, result.Unit.Type, result.Unit.Name)
		for _, e := range result.Unit.Errors {
			failure(e)
		}
	}
	output, err := s.Output(f.ctx)
	fmt.Fprintf(&b, "%q %v", output, err)
	return b.String()
}

func TestASessionIsTheSameFromAfar(t *testing.T) {
	t.Parallel()
	here, there := newFixture(t, ServerConfig{}), newFixture(t, ServerConfig{})
	far := there.connect()
	for _, text := range []string{
		"CREATE TYPE base_t AS OBJECT (n NUMBER(5,2)) NOT FINAL",
		"CREATE TYPE sub_t UNDER base_t (s CHAR(3))",
		"CREATE TYPE list_t AS VARRAY(3) OF base_t",
		"CREATE TABLE t (id INTEGER NOT NULL, l list_t, j JSON, c VARCHAR2(5 CHAR) DEFAULT 'é')",
		`INSERT INTO t (id, l, j) VALUES (1, list_t(base_t(1.5), sub_t(2, 'x'), NULL), '{"a": 1}')`,
		"ALTER SESSION SET NLS_NUMERIC_CHARACTERS = ',.' NLS_DATE_FORMAT = 'YYYY' TIME_ZONE = 'Asia/Tokyo'",
		"SELECT * FROM t",
		`SELECT 1/3, 1.5f, DATE '2030-01-02', TIMESTAMP '2030-01-02 03:04:05.6 Europe/Paris', INTERVAL '1-2' YEAR TO MONTH,
			NULL, EMPTY_CLOB(), HEXTORAW('00FF'), TRUE FROM dual`,
		"SELECT 1 / (300 - LEVEL) FROM dual CONNECT BY LEVEL < 999",
		"BEGIN DBMS_OUTPUT.ENABLE; DBMS_OUTPUT.PUT_LINE(UTL_RAW.CAST_TO_VARCHAR2('FF')); DBMS_OUTPUT.NEW_LINE; RAISE NO_DATA_FOUND; END;",
		"BEGIN DBMS_AQ.ENQUEU; nosuch; END;",
		"BEGIN DELETE FROM nosuch; END;",
		"CREATE PROCEDURE p IS BEGIN x; y; END;",
		"SELECT \xff",
	} {
		if got, want := there.transcript(far, text), here.transcript(here.owner, text); got != want {
			t.Errorf("%s:\ngot  %.2000s\nwant %.2000s", text, got, want)
		}
	}
	for _, name := range []string{"t", "sub_t", "dbms_aq"} {
		got, err := far.Describe(there.ctx, name)
		want, wantErr := here.owner.Describe(here.ctx, name)
		if there.ok(errors.Join(err, wantErr)); fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%s: got %v, want %v", name, got, want)
		}
	}
}

// echo runs a block that hands a record back, and checks that it came whole.
func (f *fixture) echo(ctx context.Context, s session.Session, comment string, record *value.Type) error {
	sent := value.NewObject(record, []value.Value{value.String(comment[:1])})
	result, err := s.Exec(ctx, session.Request{
		Text:  "BEGIN :x := :y; :z := '" + comment[:1] + "'; END; -- " + comment,
		Binds: []session.Bind{{Type: value.Any, Out: true}, {Type: value.Any, Value: sent}, {Out: true}},
	})
	if err != nil {
		return err
	}
	if got := result.Outs[0].Value; got.Type().FieldIndex(record.Fields[0].Name) != 0 || !value.Same(got.Field(0), result.Outs[2].Value) {
		f.Errorf("sent %v, and got %v", sent, result.Outs)
	}
	return nil
}

func TestAStatementAndItsTypesAreSentOnce(t *testing.T) {
	t.Parallel()
	f := newFixture(t, ServerConfig{})
	s, long := f.connect(), strings.Repeat("x", 1000)
	record := value.LooseRecordType([]string{long})
	f.ok(f.echo(f.ctx, s, long, record))
	before := f.listener.received.Load()
	f.ok(f.echo(f.ctx, s, long, record))
	if n := f.listener.received.Load() - before; n > 100 {
		t.Errorf("the second call took %d bytes", n)
	}
}

func TestTheTwoSidesAgreeOnWhatIsDefined(t *testing.T) {
	t.Parallel()
	f := newFixture(t, ServerConfig{MaxMessageBytes: maxDefined})
	s := f.connect()
	cancelled, cancel := context.WithCancel(f.ctx)
	cancel()
	usual := value.LooseRecordType([]string{"USUAL"})
	for i := range 40 { // enough to make each side forget more than once
		filler := strings.Repeat(string(rune('A'+i%26)), maxDefined/10)
		novel := value.LooseRecordType([]string{filler})
		switch i {
		case 15:
			f.raises(f.echo(cancelled, s, filler, novel), ora.CodeCancelled)
		case 30:
			f.raises(f.echo(f.ctx, s, strings.Repeat(filler, 10), novel), codeTooLarge)
		}
		f.ok(errors.Join(f.echo(f.ctx, s, filler, novel), f.echo(f.ctx, s, "usual", usual)))
	}

	s.(*clientSession).out.defined = -10 * maxDefined // a client that disregards the limit
	var err error
	for i := 0; i < 5 && err == nil; i++ {
		err = f.echo(f.ctx, s, strings.Repeat("x", maxDefined/2+i), usual)
	}
	f.raises(err, codeProtocol)
}

func TestAnOperationStreamsBothWays(t *testing.T) {
	t.Parallel()
	f := newFixture(t, ServerConfig{MaxMessageBytes: 4096})
	s := f.connect()
	f.ok(f.run(s, "BEGIN FOR i IN 1 .. 3000 LOOP "+enqueue+" END LOOP; COMMIT; END;"))
	export, load := session.Operation{Kind: session.Export, Queue: "jobs"}, session.Operation{Kind: session.Import, Queue: "jobs"}

	var lines, want bytes.Buffer
	summary, err := s.Operate(f.ctx, export, nil, &lines)
	wantSummary, wantErr := f.owner.Operate(f.ctx, export, nil, &want)
	if f.ok(errors.Join(err, wantErr)); summary != wantSummary || !bytes.Equal(lines.Bytes(), want.Bytes()) {
		t.Errorf("got %+v and %d bytes, want %+v and %d", summary, lines.Len(), wantSummary, want.Len())
	}

	broken := errors.New("broken")
	if _, err = s.Operate(f.ctx, load, io.MultiReader(&want, iotest.ErrReader(broken)), nil); !errors.Is(err, broken) {
		t.Errorf("input that failed gave %v", err)
	}
	reader, writer := io.Pipe()
	reader.CloseWithError(broken)
	if _, err = s.Operate(f.ctx, export, nil, writer); !errors.Is(err, broken) {
		t.Errorf("output that failed gave %v", err)
	}
	_, err = s.Operate(f.ctx, load, iotest.DataErrReader(&lines), nil)
	f.ok(errors.Join(err, s.Commit(f.ctx)))
	f.expect("SELECT COUNT(*) FROM aq$jobs_qt", "6000")
}

// Whatever a client sends, the server must make of it an error or sound values.
func FuzzRequest(f *testing.F) {
	record := value.NewObject(value.LooseRecordType([]string{"A"}), []value.Value{value.LooseList([]value.Value{value.Int(1)})})
	seed, _ := new(encoder).request(session.Request{Binds: []session.Bind{{Value: record}, {Value: value.String("x"), Type: value.Varchar2Of(3)}}})
	for _, types := range [][]*wire.Type{seed.Definitions.Types, nil, {{Kind: uint32(value.KindObject)}}} {
		seed.Definitions.Types = types
		data, _ := proto.Marshal(seed)
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		w := new(wire.Exec)
		if proto.Unmarshal(data, w) != nil {
			return
		}
		d := decoder{loose: true}
		d.learn(w.Definitions)
		req, err := d.request(w)
		if err != nil {
			return
		}
		for _, b := range req.Binds {
			if o := b.Value.Object(); o != nil && (!o.Type.IsLoose() || len(o.Fields) != len(o.Type.Fields)) || !value.Same(b.Value, b.Value.Clone()) {
				t.Errorf("got %v", b.Value)
			}
		}
	})
}

// The client's side of a field that is added to a session's data must not be forgotten.
func TestEveryFieldCrosses(t *testing.T) {
	for typ, fields := range map[reflect.Type]int{
		reflect.TypeFor[session.Request](): 4, reflect.TypeFor[session.Result](): 5, reflect.TypeFor[session.Status](): 3,
		reflect.TypeFor[session.Description](): 5, reflect.TypeFor[session.Field](): 5, reflect.TypeFor[session.Routine](): 4,
		reflect.TypeFor[session.Operation](): 2, reflect.TypeFor[session.Summary](): 6, reflect.TypeFor[session.Login](): 6,
		reflect.TypeFor[session.Client](): 4,
		reflect.TypeFor[value.NLS]():      13, reflect.TypeFor[ora.Error](): 10,
	} {
		if typ.NumField() != fields {
			t.Errorf("%s has changed: see that wire.proto and the codec carry it, and then correct this count", typ)
		}
	}
}
