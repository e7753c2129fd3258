package remote

import (
	"cmp"
	"slices"

	"google.golang.org/protobuf/proto"

	"github.com/aqsh-db/aqsh/internal/remote/wire"
	"github.com/aqsh-db/aqsh/internal/session"
	"github.com/aqsh-db/aqsh/internal/value"
)

// The forms of a value, which wire.Values describes.
const (
	formScalar = iota
	formInstant
	formComposite
	formOpaque
	forms
)

// maxDefined bounds what one side can make the other remember, by [weight].
const maxDefined = 256 << 10

func weight(w *wire.Definitions) int {
	const overhead = 64
	return proto.Size(w) + overhead*(len(w.Statements)+len(w.Types))
}

// encoder writes what one side of a session sends. It defines each statement and
// type once, and after that gives its number.
//
// Invariant: the peer's decoder learns all that end returns, in order, or else
// forget is called. A definition that went astray would shift the later numbers.
type encoder struct {
	statements     map[string]sentStatement // by text
	statementCount uint32
	types          map[*value.Type]uint32
	defined        int // the weight of them all

	news *wire.Definitions // for the message being written
	err  error             // its first
}

type sentStatement struct {
	number uint32
	binds  []session.Bind // without their values
}

// begin starts a message.
func (e *encoder) begin() {
	if e.defined > maxDefined {
		e.forget()
	}
}

// end returns the definitions that the message needs, and why it is unfit to send.
func (e *encoder) end() (*wire.Definitions, error) {
	news, err := e.news, e.err
	if e.news, e.err = nil, nil; news != nil {
		e.defined += weight(news)
	}
	return news, err
}

func (e *encoder) forget() { *e = encoder{news: &wire.Definitions{Forget: true}} }

func (e *encoder) define() *wire.Definitions {
	if e.news == nil {
		e.news = new(wire.Definitions)
	}
	if e.types == nil {
		e.statements, e.types = map[string]sentStatement{}, map[*value.Type]uint32{}
	}
	return e.news
}

// request writes a whole message.
func (e *encoder) request(req session.Request) (w *wire.Exec, err error) {
	e.begin()
	w = &wire.Exec{Statement: e.statement(req), Values: newValues(), AutoCommit: req.AutoCommit, CompileOnly: req.CompileOnly}
	for _, b := range req.Binds {
		e.add(w.Values, b.Value)
	}
	if w.Definitions, err = e.end(); err != nil {
		e.forget()
	}
	return w, err
}

func (e *encoder) statement(req session.Request) uint32 {
	alike := func(a, b session.Bind) bool { return a.Name == b.Name && a.Type == b.Type && a.Out == b.Out }
	if sent, ok := e.statements[req.Text]; ok && slices.EqualFunc(sent.binds, req.Binds, alike) {
		return sent.number
	}
	news := e.define()
	news.Statements = append(news.Statements, &wire.Statement{Text: []byte(req.Text), Binds: mapped(req.Binds, encodeBind)})
	e.statementCount++
	e.statements[req.Text] = sentStatement{e.statementCount, mapped(req.Binds, func(b session.Bind) session.Bind {
		b.Value = value.Null
		return b
	})}
	return e.statementCount
}

func encodeBind(b session.Bind) *wire.Bind {
	w := &wire.Bind{Name: valid(b.Name), Out: b.Out}
	switch {
	case b.Type == nil:
	case b.Type.IsAny() || b.Type.Kind.IsComposite() || b.Type.Kind == value.KindOpaque:
		w.Type = &wire.Bind_Any{}
	default:
		spec := b.Type.Spec()
		args := mapped(spec.Args, func(n int) int64 { return int64(n) })
		w.Type = &wire.Bind_Scalar{Scalar: &wire.Scalar{Name: spec.Name, Args: args, Chars: spec.Chars}}
	}
	return w
}

func (e *encoder) typ(t *value.Type) uint32 {
	if t == nil || t.IsAny() {
		return 0
	}
	if number, ok := e.types[t]; ok {
		return number
	}
	w := &wire.Type{
		Kind: uint32(t.Kind), Schema: valid(t.Schema), Package: valid(t.Package), Name: valid(t.Name), NotNull: t.NotNull,
		Length: int32(t.Length), CharSemantics: t.CharSemantics, Padded: t.Padded,
		Precision: int32(t.Precision), Scale: int32(t.Scale), HasScale: t.HasScale, Loose: t.IsLoose(),
	}
	if t.Range != nil {
		w.Range = []int64{t.Range.Min, t.Range.Max}
	}
	news := e.define()
	news.Types = append(news.Types, w)
	number := uint32(len(e.types) + 1)
	e.types[t] = number // before its parts, which may lead back to it
	for _, f := range t.Fields {
		w.Fields = append(w.Fields, &wire.Field{Name: valid(f.Name), Type: e.typ(f.Type)})
	}
	w.Element = e.typ(t.Elem)
	return number
}

// newValues returns an empty list with room for a message and its properties.
func newValues() *wire.Values {
	return &wire.Values{Layout: make([]uint32, 0, 32), Data: make([]byte, 0, 448)}
}

// add appends v to a list.
func (e *encoder) add(w *wire.Values, v value.Value) {
	w.Count++
	e.value(w, v)
}

func (e *encoder) value(w *wire.Values, v value.Value) {
	switch kind := v.Kind(); {
	case v.IsNull():
		w.Layout = append(w.Layout, formScalar)
	case kind == value.KindOpaque:
		text, err := value.Text(v, nil)
		e.err = cmp.Or(e.err, err)
		w.Layout, w.Data = append(w.Layout, e.typ(v.Type())*forms+formOpaque, uint32(len(text))), append(w.Data, text...)
	case kind == value.KindCollection:
		e.composite(w, v.Type(), v.Collection().Elements())
	case kind.IsComposite():
		e.composite(w, v.Type(), v.Object().Fields)
	default:
		form, start := uint32(formScalar), len(w.Data)
		if v.IsInstant() {
			form = formInstant
		}
		w.Data, _ = value.Any.Encode(w.Data, v) // a scalar cannot fail
		w.Layout = append(w.Layout, uint32(len(w.Data)-start)*forms+form)
	}
}

func (e *encoder) composite(w *wire.Values, t *value.Type, parts []value.Value) {
	w.Layout = append(w.Layout, e.typ(t)*forms+formComposite, uint32(len(parts)))
	for _, part := range parts {
		e.value(w, part)
	}
}
