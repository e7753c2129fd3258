package remote

import (
	"errors"
	"strings"
	"time"
	"unicode"

	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/remote/wire"
	"github.com/aqsh-db/aqsh/internal/session"
	"github.com/aqsh-db/aqsh/internal/value"
	"github.com/aqsh-db/aqsh/internal/value/zone"
)

func mapped[A, B any](list []A, f func(A) B) (result []B) {
	for _, a := range list {
		result = append(result, f(a))
	}
	return result
}

// valid returns s as a string field requires it.
func valid(s string) string { return strings.ToValidUTF8(s, "\uFFFD") }

func encodeClient(c session.Client) *wire.Client {
	return &wire.Client{Machine: valid(c.Machine), OsUser: valid(c.OSUser), Program: valid(c.Program), Process: int32(c.Process)}
}

// decodeClient keeps what will fit in V$SESSION, and is fit to show on a terminal.
func decodeClient(w *wire.Client) session.Client {
	shown := func(s string) string {
		return strings.Map(func(r rune) rune {
			if !unicode.IsPrint(r) {
				return -1
			}
			return r
		}, strings.ToValidUTF8(s[:min(len(s), 64)], ""))
	}
	return session.Client{Machine: shown(w.GetMachine()), OSUser: shown(w.GetOsUser()), Program: shown(w.GetProgram()), Process: int(w.GetProcess())}
}

func encodeError(err error) *wire.Error {
	if err == nil {
		return nil
	}
	p := ora.From(err).Parts()
	place := func(p ora.Pos) *wire.Place { return &wire.Place{Line: int32(p.Line), Column: int32(p.Col)} }
	w := &wire.Error{
		Code: int32(p.Code), Pls: int32(p.PLS), Inner: int32(p.Inner), Message: []byte(p.Message), Hint: []byte(p.Hint),
		Place: place(p.Pos), Quoted: place(p.Quoted), Others: encodeErrors(p.Others),
		Stack: mapped(p.Stack, func(f ora.Frame) *wire.Frame {
			return &wire.Frame{Unit: valid(f.Unit), Line: int32(f.Line), Trigger: f.Trigger}
		}),
	}
	if cause, ok := errors.AsType[*ora.Error](p.Cause); ok {
		w.Cause = encodeError(cause)
	}
	return w
}

func encodeErrors(list []*ora.Error) []*wire.Error {
	return mapped(list, func(e *ora.Error) *wire.Error { return encodeError(e) })
}

func decodeError(w *wire.Error) *ora.Error {
	place := func(p *wire.Place) ora.Pos { return ora.Pos{Line: int(p.GetLine()), Col: int(p.GetColumn())} }
	p := ora.Parts{
		Code: int(w.Code), PLS: int(w.Pls), Inner: int(w.Inner), Message: string(w.Message), Hint: string(w.Hint),
		Pos: place(w.Place), Quoted: place(w.Quoted), Others: mapped(w.Others, decodeError),
		Stack: mapped(w.Stack, func(f *wire.Frame) ora.Frame { return ora.Frame{Unit: f.Unit, Line: int(f.Line), Trigger: f.Trigger} }),
	}
	if w.Cause != nil {
		p.Cause = decodeError(w.Cause)
	}
	return p.Assemble()
}

// settings are what a client knows of a value.NLS, in a form that == compares.
type settings struct {
	date, timestamp, timestampTZ, currency, isoCurrency, isoTerritory, language, territory string

	decimal, group byte
	charSemantics  bool
	zone           *time.Location
}

func settingsOf(n *value.NLS) settings {
	return settings{
		n.DateFormat, n.TimestampFormat, n.TimestampTZFormat, n.Currency, n.ISOCurrency, n.ISOTerritory, n.Language, n.Territory,
		n.Decimal, n.Group, n.CharSemantics, n.TimeZone,
	}
}

func (s settings) encode() *wire.Settings {
	return &wire.Settings{
		DateFormat: valid(s.date), TimestampFormat: valid(s.timestamp), TimestampTzFormat: valid(s.timestampTZ),
		Currency: valid(s.currency), IsoCurrency: s.isoCurrency, IsoTerritory: s.isoTerritory, Language: s.language, Territory: s.territory,
		Decimal: uint32(s.decimal), Group: uint32(s.group), CharSemantics: s.charSemantics,
		TimeZone: zoneName(s.zone), MachineZone: s.zone == time.Local,
	}
}

func zoneName(loc *time.Location) string { return zone.Of(time.Now().In(loc)).String() }

func decodeSettings(w *wire.Settings) *value.NLS {
	if w == nil {
		return nil
	}
	n := &value.NLS{
		DateFormat: w.DateFormat, TimestampFormat: w.TimestampFormat, TimestampTZFormat: w.TimestampTzFormat,
		Currency: w.Currency, ISOCurrency: w.IsoCurrency, ISOTerritory: w.IsoTerritory, Language: w.Language, Territory: w.Territory,
		Decimal: byte(w.Decimal), Group: byte(w.Group), CharSemantics: w.CharSemantics,
		TimeZone: time.Local, Now: time.Now,
	}
	// A machine's zone has no name to send. If this machine's agrees with it now,
	// it is the better guess at the offsets of other seasons.
	if !w.MachineZone || w.TimeZone != zoneName(time.Local) {
		if loc, err := zone.Load(w.TimeZone); err == nil {
			n.TimeZone = loc
		}
	}
	return n
}

func encodeDescription(d session.Description) *wire.Description {
	field := func(f session.Field) *wire.Declaration {
		return &wire.Declaration{Name: valid(f.Name), Type: valid(f.Type), NotNull: f.NotNull, Mode: f.Mode, Default: valid(f.Default)}
	}
	return &wire.Description{
		Kind: d.Kind, Name: valid(d.Name), Doc: valid(d.Doc), Fields: mapped(d.Fields, field),
		Routines: mapped(d.Routines, func(r session.Routine) *wire.Routine {
			return &wire.Routine{Name: valid(r.Name), Doc: valid(r.Doc), Params: mapped(r.Params, field), Result: valid(r.Result)}
		}),
	}
}

func decodeDescription(w *wire.Description) session.Description {
	field := func(f *wire.Declaration) session.Field {
		return session.Field{Name: f.Name, Type: f.Type, NotNull: f.NotNull, Mode: f.Mode, Default: f.Default}
	}
	return session.Description{
		Kind: w.GetKind(), Name: w.GetName(), Doc: w.GetDoc(), Fields: mapped(w.GetFields(), field),
		Routines: mapped(w.GetRoutines(), func(r *wire.Routine) session.Routine {
			return session.Routine{Name: r.Name, Doc: r.Doc, Params: mapped(r.Params, field), Result: r.Result}
		}),
	}
}
