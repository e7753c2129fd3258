package jsonlines

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/aqsh-db/aqsh/catalog"
	"github.com/aqsh-db/aqsh/internal/builtin/anydata"
	"github.com/aqsh-db/aqsh/internal/builtin/aq/queuing"
	"github.com/aqsh-db/aqsh/internal/value"
	"github.com/aqsh-db/aqsh/internal/value/zone"
)

// newEncoder returns one that leaves XML readable.
func newEncoder(w io.Writer) *json.Encoder {
	enc := json.NewEncoder(w)
	enc.SetEscapeHTML(false)
	return enc
}

// storedToJSON returns the JSON for a value of type t that was stored as another.
func storedToJSON(t, storedAs *value.Type, data []byte, lookup value.Lookup) (json.RawMessage, error) {
	v, err := storedAs.Decode(data, lookup)
	if err != nil {
		return nil, err
	}
	var w valueWriter
	w.strings = newEncoder(&w.out)
	err = w.value(t, v)
	return w.out.Bytes(), err
}

// valueWriter writes values so that a valueReader gives back the same.
type valueWriter struct {
	out     bytes.Buffer
	strings *json.Encoder
}

// text cannot fail, since the encoder writes to a buffer.
func (w *valueWriter) text(s string) { _ = w.strings.Encode(s) }

func (w *valueWriter) value(t *value.Type, v value.Value) error {
	switch k := v.Kind(); {
	case k == value.KindNull:
		w.out.WriteString("null")
	case k == value.KindObject:
		return w.object(t, v.Object())
	case k == value.KindCollection:
		return w.list(v.Collection())
	case v.Type().Same(anydata.Type):
		return w.anyData(v)
	case k == value.KindOpaque:
		return w.opaque(t, v)
	case k == value.KindBoolean:
		w.out.WriteString(strconv.FormatBool(v.Bool()))
	case k == value.KindNumber:
		w.out.WriteString(v.Decimal().Text('f'))
	case k == value.KindFloat && !math.IsNaN(v.Float64()) && !math.IsInf(v.Float64(), 0):
		w.out.WriteString(strconv.FormatFloat(v.Float64(), 'g', -1, 64))
	case k.IsDatetime():
		return w.datetime(t, v)
	case k.IsText() && !utf8.ValidString(v.Str()):
		return w.stored(t, v)
	default:
		w.text(v.String())
	}
	return nil
}

func (w *valueWriter) key(name string) {
	if !bytes.HasSuffix(w.out.Bytes(), []byte("{")) {
		w.out.WriteByte(',')
	}
	w.text(name)
	w.out.WriteByte(':')
}

func (w *valueWriter) object(declared *value.Type, o *value.Object) error {
	w.out.WriteByte('{')
	if !o.Type.Same(declared) {
		w.key(typeKey)
		w.text(queuing.SpellName(catalog.Name{Schema: o.Type.Schema, Name: o.Type.Name}))
	}
	for i, f := range o.Type.Fields {
		w.key(f.Name)
		if err := w.value(f.Type, o.Fields[i]); err != nil {
			return err
		}
	}
	return w.out.WriteByte('}')
}

func (w *valueWriter) list(c *value.Collection) error {
	w.out.WriteByte('[')
	for i, elem := range c.Elements() {
		if i > 0 {
			w.out.WriteByte(',')
		}
		if err := w.value(c.Type().Elem, elem); err != nil {
			return err
		}
	}
	return w.out.WriteByte(']')
}

func (w *valueWriter) anyData(v value.Value) error {
	name, contents := anydata.Unbox(v)
	t := contents.Type()
	if t.Package != "" {
		return w.stored(anydata.Type, v)
	}
	if t.Schema != "" {
		name = queuing.SpellName(catalog.Name{Schema: t.Schema, Name: t.Name})
	}
	w.out.WriteByte('{')
	w.key(typeKey)
	w.text(name)
	w.key(valueKey)
	if err := w.value(t, contents); err != nil {
		return err
	}
	return w.out.WriteByte('}')
}

func (w *valueWriter) datetime(t *value.Type, v value.Value) error {
	at := v.Time()
	_, offset := at.Zone()
	switch k := v.Kind(); {
	case at.Year() < 1 || at.Year() > 9999 || offset%60 != 0:
		return w.stored(t, v)
	case k == value.KindDate || k == value.KindTimestamp:
		w.text(at.Format(wallLayout))
	case k == value.KindTimestampTZ && zone.IsRegion(at.Location()):
		w.text(at.Format(time.RFC3339Nano) + "[" + at.Location().String() + "]")
	default:
		w.text(at.Format(time.RFC3339Nano))
	}
	return nil
}

// opaque writes JSON as itself and XML as a string, unless the text loses
// something, as that of a date within JSON does.
func (w *valueWriter) opaque(t *value.Type, v value.Value) error {
	switch text, exact := exactText(v); {
	case !exact || isJSON(t) && (text == "null" || strings.Contains(text, storedKey)):
		return w.stored(t, v)
	case isJSON(t):
		w.out.WriteString(text)
	default:
		w.text(text)
	}
	return nil
}

// exactText returns an opaque value's text, and whether that reads back as the same value.
func exactText(v value.Value) (string, bool) {
	t, text := v.Type(), v.String()
	again, err := fromText(t, text)
	if err != nil || !utf8.ValidString(text) {
		return text, false
	}
	want, wantErr := t.Encode(nil, v)
	got, gotErr := t.Encode(nil, again)
	return text, wantErr == nil && gotErr == nil && bytes.Equal(got, want)
}

func isJSON(t *value.Type) bool { return t.Kind == value.KindOpaque && t.Name == "JSON" }

func (w *valueWriter) stored(t *value.Type, v value.Value) error {
	data, err := t.Encode(nil, v)
	fmt.Fprintf(&w.out, `{%q:"%X"}`, storedKey, data)
	return err
}
