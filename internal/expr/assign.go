package expr

import "github.com/aqsh-db/aqsh/internal/value"

// Assignment returns the function that assigns x to target, which must have a Ref.
func Assignment(target, x *Expr) func(*Env) error {
	s := x.shortcutAs(target.Type)
	x = s.operand(x)
	general := func(e *Env) error {
		v, err := x.Owned(e)
		if err != nil {
			return err
		}
		return target.Store(e, v)
	}
	switch {
	case s.Int != nil && target.local != nil:
		return func(e *Env) error {
			n, ok := s.Int(e)
			if !ok {
				return general(e)
			}
			*target.local.in(e) = value.Int(n) // the slot is all the memory that it takes
			return nil
		}
	case s.Int != nil:
		return func(e *Env) error {
			if n, ok := s.Int(e); ok {
				return target.put(e, value.Int(n))
			}
			return general(e)
		}
	case s.Text != nil:
		return func(e *Env) error {
			if text, ok := s.Text(e); ok {
				return target.put(e, value.String(string(text)))
			}
			return general(e)
		}
	case s.Bool != nil:
		return func(e *Env) error {
			if b, ok := s.Bool(e); ok {
				return target.put(e, value.Bool(b))
			}
			return general(e)
		}
	}
	return general
}

// Store converts v to x's type and assigns it to x, which must have a Ref. It
// takes v over.
func (x *Expr) Store(e *Env, v value.Value) error {
	v, err := x.Type.Convert(v, e.NLS())
	if err != nil {
		return err
	}
	return x.put(e, v)
}

// put is Store for a value that fits.
func (x *Expr) put(e *Env, v value.Value) error {
	if err := e.Session.Memory.Grow(v.Size()); err != nil {
		return err
	}
	if x.local != nil {
		*x.local.in(e) = v
		return nil
	}
	ref, err := x.Ref(e)
	if err != nil {
		return err
	}
	*ref = v
	return nil
}
