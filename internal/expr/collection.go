package expr

import (
	"github.com/aqsh-db/aqsh/internal/value"
)

// subscript compiles list(i).
func (c *Compiler) subscript(sym *Symbol, args []argument) (*Expr, error) {
	list := sym.Value
	if list == nil || list.Type.Kind != value.KindCollection && !list.Type.IsAny() {
		return nil, c.errNoFunction(sym.Name)
	}
	if len(args) != 1 || args[0].name != "" {
		return nil, errArguments(sym.Name).WithHint("a collection takes one subscript")
	}
	if _, ok := value.Conversion(args[0].x.Type, value.Varchar2Type); !ok {
		return nil, c.errWrongType(value.PLSIntegerType, args[0].x.Type)
	}
	return element(list, args[0].x), nil
}

func element(list, key *Expr) *Expr {
	t := list.Type.Elem
	if t == nil {
		t = value.Any
	}
	elem := Map2(t, list, key, func(list, key value.Value, _ *value.NLS) (value.Value, error) {
		return list.Collection().Get(key)
	})
	elem.read = Lift2(list.read, key.QuickInt(), func(list value.Value, key int64) (value.Value, bool) {
		v, err := list.Collection().Get(value.Int(key))
		return v, err == nil
	})
	if list.Ref == nil {
		return elem
	}
	elem.unshare = list.unshare
	elem.Ref = func(e *Env) (*value.Value, error) {
		// The subscript may call a function that changes the collection, so it
		// comes before any address is taken.
		k, err := key.Eval(e)
		if err != nil {
			return nil, err
		}
		ref, err := list.Ref(e)
		if err != nil {
			return nil, err
		}
		if err := e.Session.Memory.Grow(k.Size()); err != nil {
			return nil, err
		}
		return ref.Collection().Slot(k)
	}
	return elem
}

// collectionMethods returns COUNT, EXTEND or another method of collection type t.
func collectionMethods(t *value.Type, name string) []*Routine {
	keyType := value.PLSIntegerType
	if t.Key != nil {
		keyType = t.Key
	}
	m := methodMaker{t, name}
	switch name {
	case "COUNT":
		return m.property(value.PLSIntegerType, (*value.Collection).Count)
	case "LIMIT":
		return m.property(value.PLSIntegerType, (*value.Collection).Limit)
	case "FIRST":
		return m.property(keyType, (*value.Collection).First)
	case "LAST":
		return m.property(keyType, (*value.Collection).Last)
	case "NEXT":
		return m.lookup(keyType, (*value.Collection).Next)
	case "PRIOR":
		return m.lookup(keyType, (*value.Collection).Prior)
	case "EXISTS":
		return m.lookup(value.BooleanType, func(c *value.Collection, key value.Value) (value.Value, error) {
			return value.Bool(c.Exists(key)), nil
		})
	case "DELETE":
		return m.deletes()
	case "EXTEND", "TRIM":
		return m.resizes()
	}
	return nil
}

type methodMaker struct {
	t    *value.Type
	name string
}

func (m methodMaker) property(result *value.Type, f func(*value.Collection) (value.Value, error)) []*Routine {
	return []*Routine{{
		Name: m.name, Member: true, Result: result, Params: []Param{In("self", m.t)},
		Run: func(_ *Env, args []value.Value) (value.Value, error) { return f(args[0].Collection()) },
	}}
}

func (m methodMaker) lookup(result *value.Type, f func(*value.Collection, value.Value) (value.Value, error)) []*Routine {
	return []*Routine{{
		Name: m.name, Member: true, Result: result, Params: []Param{In("self", m.t), In("i", value.Any)},
		Run: func(_ *Env, args []value.Value) (value.Value, error) { return f(args[0].Collection(), args[1]) },
	}}
}

// procedure returns a method that changes the collection in place.
func (m methodMaker) procedure(f func(*Env, *value.Collection, []value.Value) error, params ...Param) *Routine {
	return &Routine{
		Name: m.name, Member: true, Params: append([]Param{InOut("self", m.t)}, params...),
		Run: func(e *Env, args []value.Value) (value.Value, error) {
			return value.Null, f(e, args[0].Collection(), args[1:])
		},
	}
}

func (m methodMaker) deletes() []*Routine {
	all := m.procedure(func(_ *Env, c *value.Collection, _ []value.Value) error { return c.DeleteAll() })
	if m.t.Shape == value.Varray {
		return []*Routine{all}
	}
	some := func(_ *Env, c *value.Collection, args []value.Value) error {
		return c.Delete(args[0], args[len(args)-1])
	}
	return []*Routine{all, m.procedure(some, In("i", value.Any)), m.procedure(some, In("m", value.Any), In("n", value.Any))}
}

func (m methodMaker) resizes() []*Routine {
	if m.t.Shape == value.Associative {
		return nil
	}
	count := Default("n", value.PLSIntegerType, value.Int(1))
	if m.name == "TRIM" {
		return []*Routine{m.procedure(func(_ *Env, c *value.Collection, args []value.Value) error {
			return c.Trim(args[0].Int())
		}, count)}
	}
	return []*Routine{m.procedure(extend, count), m.procedure(extend, In("n", value.PLSIntegerType), In("i", value.Any))}
}

func extend(e *Env, c *value.Collection, args []value.Value) error {
	n := args[0].Int()
	if c == nil || n <= 0 {
		return c.Extend(n)
	}
	pattern := c.Type().Elem.Zero()
	if len(args) > 1 {
		pattern, _ = c.Get(args[1])
	}
	if err := e.Session.Memory.Grow(n * pattern.Size()); err != nil {
		return err
	}
	if len(args) > 1 {
		return c.ExtendWith(n, args[1])
	}
	return c.Extend(n)
}
