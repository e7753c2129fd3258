package jsonlines

import (
	"encoding/hex"
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/aqsh-db/aqsh/catalog"
	"github.com/aqsh-db/aqsh/internal/builtin/anydata"
	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/state"
	"github.com/aqsh-db/aqsh/internal/value"
	"github.com/aqsh-db/aqsh/internal/value/zone"
)

// maxDepth limits values inside one another.
const maxDepth = 200

// valueReader makes values of known types from valid JSON.
type valueReader struct {
	session *state.Session
	path    []string // leads to the value in hand; after a failure, to the one at fault
}

type members map[string]json.RawMessage

// read returns the value that a line has under key.
func (r *valueReader) read(key string, t *value.Type, raw json.RawMessage) (value.Value, error) {
	r.path = r.path[:0]
	v, err := r.at(key, t, raw)
	if err != nil {
		return v, prefixed(strings.Join(r.path[:min(len(r.path), 20)], ""), value.InSQL(err))
	}
	return v, nil
}

func (r *valueReader) at(step string, t *value.Type, raw json.RawMessage) (value.Value, error) {
	if r.path = append(r.path, step); len(r.path) > maxDepth {
		return value.Null, errInvalid("values can be nested %d levels deep", maxDepth)
	}
	v, err := r.value(t, raw)
	if err == nil {
		v, err = t.Convert(v, nil)
	}
	if err == nil {
		r.path = r.path[:len(r.path)-1]
	}
	return v, err
}

func (r *valueReader) value(t *value.Type, raw json.RawMessage) (value.Value, error) {
	if len(raw) == 0 || raw[0] == 'n' {
		return value.Null, nil
	}
	var m members
	if raw[0] == '{' {
		if err := json.Unmarshal(raw, &m); err != nil {
			return value.Null, err
		}
	}
	switch {
	case len(m) == 1 && m[storedKey] != nil && t.Kind != value.KindObject:
		return r.stored(t, m[storedKey])
	case isJSON(t):
		return fromText(t, string(raw))
	case m != nil && t.Kind == value.KindObject:
		return r.object(t, m)
	case m != nil && t.Same(anydata.Type):
		return r.anyData(m)
	case raw[0] == '[' && t.Kind == value.KindCollection:
		return r.list(t, raw)
	case m != nil || raw[0] == '[' || t.Kind.IsComposite() || t.Same(anydata.Type):
		return value.Null, errInvalid("%.40s is not a %s", raw, t)
	}
	return fromText(t, textOf(raw))
}

// textOf returns a JSON string's contents, and any other scalar as it is written.
func textOf(raw json.RawMessage) string {
	var s string
	if json.Unmarshal(raw, &s) != nil {
		return string(raw)
	}
	return s
}

func (r *valueReader) stored(t *value.Type, raw json.RawMessage) (value.Value, error) {
	data, err := hex.DecodeString(textOf(raw))
	if err == nil {
		var v value.Value
		if v, err = t.Decode(data, r.session.Host.Type); err == nil {
			return v, nil
		}
	}
	return value.Null, errInvalid("%s does not hold a %s", storedKey, t)
}

func (r *valueReader) object(t *value.Type, m members) (value.Value, error) {
	if name, named := m[typeKey]; named && t.FieldIndex(typeKey) < 0 {
		sub, err := r.typeNamed(textOf(name))
		if err != nil {
			return value.Null, err
		}
		if !sub.IsA(t) {
			return value.Null, errInvalid("%s is not a subtype of %s", sub, t)
		}
		t = sub
		delete(m, typeKey)
	}
	if t.Abstract {
		return value.Null, errInvalid("%s is not instantiable, so %q must name a subtype", t, typeKey)
	}
	fields, given := make([]value.Value, len(t.Fields)), make([]bool, len(t.Fields))
	for _, name := range slices.Sorted(maps.Keys(m)) {
		i := t.LooseFieldIndex(name)
		switch {
		case i < 0:
			return value.Null, errInvalid("%s has no attribute %.140q", t, name)
		case given[i]:
			return value.Null, errInvalid("%s is given twice", t.Fields[i].Name)
		}
		v, err := r.at("."+t.Fields[i].Name, t.Fields[i].Type, m[name])
		if err != nil {
			return value.Null, err
		}
		fields[i], given[i] = v, true
	}
	return value.NewObject(t, fields), nil
}

func (r *valueReader) typeNamed(text string) (*value.Type, error) {
	name, err := catalog.ParseName(text, r.session.Auth.Schema)
	if err != nil {
		return nil, err
	}
	if t := anydata.Predefined(name.Name); t != nil && (name.Schema == catalog.Sys || !strings.Contains(text, ".")) {
		return t, nil
	}
	return r.session.Host.Type(name.Schema, "", name.Name)
}

func (r *valueReader) list(t *value.Type, raw json.RawMessage) (value.Value, error) {
	var items []json.RawMessage
	if err := json.Unmarshal(raw, &items); err != nil {
		return value.Null, err
	}
	elems := make([]value.Value, len(items))
	for i, item := range items {
		var err error
		if elems[i], err = r.at("["+strconv.Itoa(i)+"]", t.Elem, item); err != nil {
			return value.Null, err
		}
	}
	return t.Construct(elems, nil)
}

func (r *valueReader) anyData(m members) (value.Value, error) {
	if len(m) != 2 || m[typeKey] == nil || m[valueKey] == nil {
		return value.Null, errInvalid(`an ANYDATA is written as {%q: "SYS.NUMBER", %q: 1}`, typeKey, valueKey)
	}
	name := textOf(m[typeKey])
	t, err := r.typeNamed(name)
	if err != nil {
		return value.Null, err
	}
	v, err := r.at("."+valueKey, t, m[valueKey])
	if err != nil {
		return value.Null, err
	}
	return anydata.Box(strings.TrimPrefix(strings.ToUpper(name), "SYS."), t, v)
}

// fromText reads a scalar, a LOB or an opaque value.
func fromText(t *value.Type, text string) (value.Value, error) {
	switch k := t.Kind; {
	case k == value.KindClob:
		return value.Clob(text)
	case k == value.KindRaw || k == value.KindBlob:
		return fromHex(k, text)
	case text == "":
		return value.Null, nil
	case k.IsDatetime():
		return parseDatetime(k, text)
	case k == value.KindOpaque:
		long, err := value.Clob(text)
		if err != nil {
			return value.Null, err
		}
		return t.Convert(long, nil)
	}
	return value.String(text), nil
}

func fromHex(k value.Kind, text string) (value.Value, error) {
	data, err := hex.DecodeString(text)
	switch {
	case err != nil:
		return value.Null, errInvalid("%.40q is not bytes in hexadecimal", text)
	case k == value.KindBlob:
		return value.Blob(data)
	}
	return value.Raw(data), nil
}

// parseDatetime reads ISO 8601, with any region in brackets after it. A time
// with no zone is taken for UTC where it needs one.
func parseDatetime(k value.Kind, text string) (value.Value, error) {
	stamp, region, hasRegion := strings.Cut(strings.TrimSuffix(text, "]"), "[")
	for _, layout := range []string{time.RFC3339Nano, wallLayout, time.DateTime, time.DateOnly} {
		at, err := time.Parse(layout, stamp)
		if err != nil {
			continue
		}
		_, offset := at.Zone()
		loc := zone.Fixed(offset)
		if hasRegion {
			if loc, err = zone.Load(region); err != nil {
				return value.Null, err
			}
		}
		return value.CheckYear(value.FromTime(k, at.In(loc)))
	}
	return value.Null, errInvalid("%.60q is not a time such as 2026-01-31T23:59:59", text)
}

func errInvalid(format string, args ...any) *ora.Error {
	return ora.Errorf(codeInvalid, format, args...)
}

// codeInvalid is Oracle's "JSON syntax error".
const codeInvalid = 40441

// prefixed says where an error is, and keeps its code and hint.
func prefixed(place string, err error) error {
	e := ora.From(err)
	return ora.Errorf(e.Code(), "%s: %s", place, e.Message()).WithHint("%s", e.Hint())
}
