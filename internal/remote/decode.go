package remote

import (
	"bytes"
	"errors"
	"slices"

	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/remote/wire"
	"github.com/aqsh-db/aqsh/internal/session"
	"github.com/aqsh-db/aqsh/internal/value"
)

const (
	maxNesting = 10_000

	// maxShared is the most data that a small value may keep in memory by sharing it.
	maxShared = 64 << 10
)

var errCutShort = errors.New("a list of values is cut short")

// decoder reads what the peer's encoder wrote.
type decoder struct {
	// loose is for a client's values. A client's word for what a named type holds
	// is worth nothing, so each record and list is loose, to be checked when it is
	// converted, and an opaque value is its text.
	loose bool

	statements []receivedStatement
	types      []*value.Type
	defined    int // the weight of them all

	err error // the first in this message
}

type receivedStatement struct {
	session.Request // without values
	err             error
}

func (d *decoder) fail(err error) {
	if d.err == nil && err != nil {
		d.err = errProtocol(err)
	}
}

func errProtocol(err error) error {
	return ora.Errorf(codeProtocol, "fatal two-task communication protocol error: %v", err)
}

// learn starts a message, with the definitions that came in it.
func (d *decoder) learn(w *wire.Definitions) {
	switch d.err = nil; {
	case w == nil:
		return
	case w.Forget:
		*d = decoder{loose: d.loose}
	case d.defined > maxDefined:
		d.fail(errors.New("too much is defined"))
		return
	}
	d.defined += weight(w)
	d.statements = append(d.statements, mapped(w.Statements, decodeStatement)...)
	if d.loose {
		d.types = append(d.types, mapped(w.Types, looseType)...)
		return
	}
	known := len(d.types) // all are made first, since they may refer to each other
	d.types = append(d.types, mapped(w.Types, func(*wire.Type) *value.Type { return new(value.Type) })...)
	for i, t := range w.Types {
		*d.types[known+i] = *d.rebuild(t)
	}
}

func decodeStatement(w *wire.Statement) (st receivedStatement) {
	st.Text = string(w.Text)
	for _, b := range w.Binds {
		bind := session.Bind{Name: b.Name, Out: b.Out}
		if s := b.GetScalar(); s != nil {
			var err error
			bind.Type, err = value.Scalar(value.Spec{Name: s.Name, Args: mapped(s.Args, func(n int64) int { return int(n) }), Chars: s.Chars})
			if err != nil {
				return receivedStatement{err: err}
			}
		} else if b.Type != nil {
			bind.Type = value.Any
		}
		st.Binds = append(st.Binds, bind)
	}
	return st
}

// rebuild makes a server's type, as far as showing its values needs.
func (d *decoder) rebuild(w *wire.Type) *value.Type {
	if w.Loose {
		return looseType(w)
	}
	t := &value.Type{
		Kind: value.Kind(w.Kind), Schema: w.Schema, Package: w.Package, Name: w.Name, NotNull: w.NotNull,
		Length: int(w.Length), CharSemantics: w.CharSemantics, Padded: w.Padded,
		Precision: int(w.Precision), Scale: int(w.Scale), HasScale: w.HasScale,
	}
	if len(w.Range) == 2 {
		t.Range = &value.Range{Min: w.Range[0], Max: w.Range[1]}
	}
	for _, f := range w.Fields {
		t.Fields = append(t.Fields, value.Field{Name: f.Name, Type: d.typ(f.Type)})
	}
	switch t.Kind {
	case value.KindCollection:
		t.Elem = d.typ(w.Element)
	case value.KindOpaque:
		t.Codec = renderedCodec
	}
	return t
}

func looseType(w *wire.Type) *value.Type {
	switch value.Kind(w.Kind) {
	case value.KindCollection:
		return value.LooseListType
	case value.KindObject, value.KindRecord:
		names := make([]string, len(w.Fields))
		for i, f := range w.Fields {
			names[i] = f.Name
		}
		return value.LooseRecordType(names)
	}
	return value.ClobType
}

func (d *decoder) typ(number uint32) *value.Type {
	if number > uint32(len(d.types)) {
		d.fail(errors.New("a type is missing"))
	}
	if number == 0 || d.err != nil {
		return value.Any
	}
	return d.types[number-1]
}

func (d *decoder) request(w *wire.Exec) (session.Request, error) {
	if n := w.GetStatement(); n == 0 || n > uint32(len(d.statements)) {
		d.fail(errors.New("a statement is missing"))
		return session.Request{}, d.err
	}
	st, values := d.statements[w.Statement-1], d.values(w.Values)
	if d.fail(st.err); len(values) != len(st.Binds) {
		d.fail(errors.New("the values do not match the binds"))
		return session.Request{}, d.err
	}
	req := session.Request{Text: st.Text, Binds: slices.Clone(st.Binds), AutoCommit: w.AutoCommit, CompileOnly: w.CompileOnly}
	for i, v := range values {
		req.Binds[i].Value = v
	}
	return req, d.err
}

func (d *decoder) values(w *wire.Values) []value.Value {
	r := valueReader{decoder: d, layout: w.GetLayout(), data: w.GetData(), size: len(w.GetData())}
	r.room = make([]value.Value, len(r.layout))
	return r.list(w.GetCount(), 0)
}

// valueReader is a place in a wire.Values.
type valueReader struct {
	*decoder
	layout []uint32
	data   []byte
	size   int           // of all the data
	room   []value.Value // for lists and parts, which cannot outnumber the layout
}

func (r *valueReader) next() (n uint32) {
	if len(r.layout) == 0 {
		r.fail(errCutShort)
		return 0
	}
	n, r.layout = r.layout[0], r.layout[1:]
	return n
}

func (r *valueReader) take(n uint32) (data []byte) {
	if n > uint32(len(r.data)) {
		r.fail(errCutShort)
		return nil
	}
	data, r.data = r.data[:n:n], r.data[n:]
	if r.size > maxShared && len(data) < r.size/2 {
		return bytes.Clone(data)
	}
	return data
}

func (r *valueReader) list(n uint32, depth int) (list []value.Value) {
	if n > uint32(len(r.room)) || depth > maxNesting {
		r.fail(errCutShort)
		return nil
	}
	list, r.room = r.room[:n:n], r.room[n:]
	for i := 0; i < len(list) && r.err == nil; i++ {
		list[i] = r.value(depth)
	}
	return list
}

func (r *valueReader) value(depth int) (v value.Value) {
	var err error
	head := r.next()
	switch n, form := head/forms, head%forms; {
	case form == formComposite:
		v, err = composite(r.typ(n), r.list(r.next(), depth+1))
	case form == formOpaque:
		v, err = opaque(r.typ(n), string(r.take(r.next())))
	case n > 0:
		if v, err = value.Any.Decode(r.take(n), nil); form == formInstant {
			v = value.Instant(v.Time())
		}
	}
	r.fail(err)
	return v
}

var errMisfit = errors.New("a value does not fit its type")

func composite(t *value.Type, parts []value.Value) (value.Value, error) {
	switch {
	case t.Kind == value.KindCollection:
		return value.NewCollection(t, parts).Value(), nil
	case t.Kind.IsComposite() && len(parts) == len(t.Fields):
		return value.NewObject(t, parts), nil
	}
	return value.Null, errMisfit
}

func opaque(t *value.Type, text string) (value.Value, error) {
	switch t.Kind {
	case value.KindOpaque:
		return value.NewOpaque(&rendered{t, text}), nil
	case value.KindClob:
		return value.Clob(text)
	}
	return value.Null, errMisfit
}

// rendered is an opaque value that a server has sent as text. A front end only
// shows such a value, or hands its text to a program.
type rendered struct {
	typ  *value.Type
	text string
}

var renderedCodec = &value.Codec{Text: func(o value.Opaque) (string, error) { return o.(*rendered).text, nil }}

func (r *rendered) Type() *value.Type   { return r.typ }
func (r *rendered) Clone() value.Opaque { return r }
func (r *rendered) Size() int           { return len(r.text) }
