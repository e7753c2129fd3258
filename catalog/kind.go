package catalog

import (
	"context"
	"encoding/json"
	"fmt"
	"iter"

	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/txn"
)

// Kind gives typed access to the objects of one type. The package that owns the
// type declares it:
//
//	var queues = catalog.Kind[queueDef]{Type: catalog.TypeQueue}
//
// T is stored as JSON, so only what survives encoding/json is kept. A Type must
// always go with the same T.
type Kind[T any] struct{ Type string }

// Def is an object together with its body. Neither may be changed.
type Def[T any] struct {
	*Object
	Body *T
}

// Of returns obj with its body. It reports false if obj is nil or of another type.
func (k Kind[T]) Of(obj *Object) (Def[T], bool) {
	if obj == nil || obj.Type != k.Type {
		return Def[T]{}, false
	}
	if obj.decoded.Load() == nil {
		obj.decoded.CompareAndSwap(nil, decodeBody[T](obj))
	}
	return Def[T]{obj, obj.decoded.Load().(*T)}, true
}

// decodeBody returns a new copy of obj's body. The bytes were made from a T and
// have passed their checksum, so only a mistake in the program makes it fail.
func decodeBody[T any](obj *Object) *T {
	body := new(T)
	if err := json.Unmarshal(obj.body, body); err != nil {
		panic(fmt.Sprintf("catalog: the body of %s is not a %T: %v", obj, *body, err))
	}
	return body
}

// Get returns the object of this kind that has a name.
func (k Kind[T]) Get(v *View, name Name) (Def[T], bool) { return k.Of(v.Lookup(k.Type, name)) }

// ByID returns the object of this kind that has an ID.
func (k Kind[T]) ByID(v *View, id ID) (Def[T], bool) { return k.Of(v.ByID(id)) }

// All yields the objects of this kind, in order of schema and name.
func (k Kind[T]) All(v *View) iter.Seq[Def[T]] { return k.among(v.Objects()) }

// Children yields the objects of this kind that have a given parent, oldest first.
func (k Kind[T]) Children(v *View, parent ID) iter.Seq[Def[T]] { return k.among(v.children(parent)) }

func (k Kind[T]) among(objects iter.Seq[*Object]) iter.Seq[Def[T]] {
	return func(yield func(Def[T]) bool) {
		for obj := range objects {
			if def, ok := k.Of(obj); ok && !yield(def) {
				return
			}
		}
	}
}

// Use is like [Kind.Get], and also takes the shared lock of [Catalog.Use].
func (k Kind[T]) Use(ctx context.Context, c *Catalog, tx *txn.Tx, name Name) (Def[T], bool, error) {
	for {
		v := c.View(tx)
		def, ok := k.Get(v, name)
		if !ok {
			return Def[T]{}, false, nil
		}
		if err := tx.Lock(ctx, def.lockKey, txn.Shared, txn.Forever); err != nil {
			return Def[T]{}, false, err
		}
		// During a wait the object may have changed, or lost its name to another.
		if now := c.View(tx); now == v || now.ByID(def.ID) == def.Object {
			return def, true, nil
		}
	}
}

// Create adds an object, which is dropped with parent unless that is zero. It
// fails with ORA-00955 if the name is taken, after waiting for any transaction
// that is creating the same name, and with ORA-01918 if the schema is not a
// user's, [Public] or empty.
func (k Kind[T]) Create(ctx context.Context, ed *Editor, name Name, parent ID, body T) (Def[T], error) {
	if err := ed.useParent(ctx, parent); err != nil {
		return Def[T]{}, err
	}
	if err := ed.claimName(ctx, k.Type, name); err != nil {
		return Def[T]{}, err
	}
	return k.write(ed, storedObject{ID: ed.nextID(), Parent: parent, Name: name, Type: k.Type, Created: ed.now()}, &body)
}

// Update locks an object as [Editor.Lock] does, and then lets change alter a
// private copy of its latest body. The object keeps its ID, children and grants.
func (k Kind[T]) Update(ctx context.Context, ed *Editor, id ID, change func(body *T) error) (Def[T], error) {
	obj, err := ed.Lock(ctx, id)
	if err != nil {
		return Def[T]{}, err
	}
	if obj.Type != k.Type {
		return Def[T]{}, errNameTaken(obj)
	}
	body := decodeBody[T](obj)
	if err := change(body); err != nil {
		return Def[T]{}, err
	}
	return k.write(ed, obj.stored(), body)
}

func (k Kind[T]) write(ed *Editor, s storedObject, body *T) (def Def[T], err error) {
	if s.Body, err = json.Marshal(body); err != nil {
		return Def[T]{}, ora.Errorf(ora.CodeInternal, "internal error: cannot store %s %s: %w", s.Type, s.Name, err)
	}
	obj, err := ed.writeObject(s)
	def, _ = k.Of(obj)
	return def, err
}

// OnDrop has cleanUp called for each object of this kind that is about to be
// dropped, whether by itself, with its parent or with its schema. It runs in the
// dropping transaction after the object's children have gone, and its error
// stops the drop. OnDrop must be called before the catalog is shared.
func (k Kind[T]) OnDrop(c *Catalog, cleanUp func(ctx context.Context, ed *Editor, def Def[T]) error) {
	c.onDrop[k.Type] = append(c.onDrop[k.Type], func(ctx context.Context, ed *Editor, obj *Object) error {
		def, _ := k.Of(obj)
		return cleanUp(ctx, ed, def)
	})
}
