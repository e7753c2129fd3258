package interp

import (
	"github.com/aqsh-db/aqsh/catalog"
	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/unit"
	"github.com/aqsh-db/aqsh/internal/value"
)

// host implements state.Host.
type host struct{ s *conn }

func (h host) Run(text string, args []value.Value) error {
	types := make([]bindType, len(args))
	for i, v := range args {
		types[i] = bindType{v.Type(), true}
		if v.Kind() == value.KindString {
			types[i].t = value.Varchar2Type
		}
	}
	p, e, err := h.s.bindDynamic(text, types, args, 0)
	if err == nil {
		_, err = h.s.run(p, e, p.into)
	}
	if err != nil {
		return detached(err)
	}
	copy(args, e.Slots)
	return nil
}

func (h host) Check(text string) error {
	st, err := h.s.dynamicStatement(text)
	if err == nil {
		_, err = h.s.prepare(st, untypedBinds(len(st.slots)))
	}
	return detached(err)
}

func (h host) Commit() error { return h.s.commit() }

func (h host) Rollback() error { return h.s.rollback() }

func (h host) Autonomous(work func() error) error {
	return h.s.autonomously(func() error {
		if err := work(); err != nil {
			return err
		}
		return h.s.commit()
	})
}

func (h host) Type(schema, pkg, name string) (*value.Type, error) {
	t, err := h.s.findType(schema, pkg, name)
	if t == nil && err == nil {
		named := value.Type{Schema: schema, Package: pkg, Name: name}
		err = ora.Errorf(4043, "object %s does not exist", named.QualifiedName())
	}
	return t, detached(err)
}

func (s *conn) findType(schema, pkg, name string) (*value.Type, error) {
	if ix := s.db.supplied; schema == catalog.Sys || schema == "" {
		if class := ix.Classes[name]; class != nil && pkg == "" {
			return class.Type, nil
		}
		if p := ix.Packages[pkg]; p != nil {
			return p.Type(name), nil
		}
	}
	kind, holder := unit.Types, catalog.Name{Schema: schema, Name: name}
	if pkg != "" {
		kind, holder.Name = unit.Packages, pkg
	}
	def, ok := kind.Get(s.Catalog(), holder)
	if !ok {
		return nil, nil
	}
	sym, err := s.compiled(def.Object).usable()
	if err == nil && pkg != "" {
		sym, err = sym.Members.Lookup(name)
	}
	if sym == nil {
		return nil, err
	}
	return sym.Type, nil
}

func (h host) UnitErrors(obj *catalog.Object) []*ora.Error { return h.s.unitErrors(obj) }

func (h host) CallStack() []ora.Frame {
	var frames []ora.Frame
	line := h.s.line
	for a := h.s.top; a != nil; a, line = a.caller, a.callerLine {
		frames = append(frames, ora.Frame{Unit: a.src.name, Line: line})
	}
	return frames
}

func (h host) ResetPackages() { h.s.resetting = true }
