package catalog

import (
	"iter"
	"sync/atomic"
)

// View is the catalog at one moment. It never changes, so any number of
// goroutines may read it, and looking something up takes no lock and allocates
// nothing.
type View struct {
	version  uint64
	byName   index[nameEntry]
	byID     index[idEntry] // keyed by (0, ID)
	byParent index[idEntry] // keyed by (Parent, ID); only objects that have a parent
	access   *access
}

type nameEntry struct {
	name      Name
	namespace string
	object    *Object
}

func (a nameEntry) less(b nameEntry) bool {
	switch {
	case a.name.Schema != b.name.Schema:
		return a.name.Schema < b.name.Schema
	case a.name.Name != b.name.Name:
		return a.name.Name < b.name.Name
	}
	return a.namespace < b.namespace
}

type idEntry struct {
	parent, id ID
	object     *Object
}

func (a idEntry) less(b idEntry) bool {
	return a.parent < b.parent || a.parent == b.parent && a.id < b.id
}

// lastVersion numbers views. It is shared by all catalogs, so that no two views
// have the same version whichever transaction or database they belong to.
var lastVersion atomic.Uint64

// initialView returns what a new database holds.
func initialView() *View {
	return &View{
		version:  lastVersion.Add(1),
		byName:   newIndex(nameEntry.less),
		byID:     newIndex(idEntry.less),
		byParent: newIndex(idEntry.less),
		access:   builtinAccess(),
	}
}

// Version is equal for two views only if they hold the same definitions and
// privileges.
func (v *View) Version() uint64 { return v.version }

// Lookup returns the object whose name an object of type typ would clash with,
// or nil. Tables, views, sequences, synonyms, types, packages, procedures,
// functions, queue tables and scheduler objects share a namespace, so the result
// may be of another type. Every other type has a namespace to itself.
func (v *View) Lookup(typ string, name Name) *Object {
	e, _ := v.byName.Get(nameEntry{name: name, namespace: namespace(typ)})
	return e.object
}

// ByID returns the object with an ID, or nil.
func (v *View) ByID(id ID) *Object {
	e, _ := v.byID.Get(idEntry{id: id})
	return e.object
}

// Objects yields every object, in order of schema and name.
func (v *View) Objects() iter.Seq[*Object] {
	return func(yield func(*Object) bool) {
		v.byName.Scan(func(e nameEntry) bool { return yield(e.object) })
	}
}

// InSchema yields the objects of one schema, in order of name.
func (v *View) InSchema(schema string) iter.Seq[*Object] {
	return func(yield func(*Object) bool) {
		v.byName.Ascend(nameEntry{name: Name{Schema: schema}}, func(e nameEntry) bool {
			return e.name.Schema == schema && yield(e.object)
		})
	}
}

// children yields the objects that have a given parent, oldest first.
func (v *View) children(parent ID) iter.Seq[*Object] {
	return func(yield func(*Object) bool) {
		v.byParent.Ascend(idEntry{parent: parent}, func(e idEntry) bool {
			return e.parent == parent && yield(e.object)
		})
	}
}

// with returns the view that results from making edits to v. Edits that leave
// accounts and grants alone keep the rights that have been worked out.
func (v *View) with(edits ...edit) *View {
	next := &View{
		version:  lastVersion.Add(1),
		byName:   v.byName.fork(),
		byID:     v.byID.fork(),
		byParent: v.byParent.fork(),
		access:   v.access,
	}
	for _, e := range edits {
		if e.object != nil {
			next.putObject(e.object, !e.remove)
			continue
		}
		if next.access == v.access {
			next.access = v.access.fork()
		}
		next.access.apply(e)
	}
	return next
}

// putObject replaces the version of o that the view holds, if any, with o or
// with nothing.
func (v *View) putObject(o *Object, present bool) {
	if old := v.ByID(o.ID); old != nil {
		v.indexObject(old, false)
	}
	if present {
		v.indexObject(o, true)
	}
}

func (v *View) indexObject(o *Object, present bool) {
	v.byName.put(nameEntry{o.Name, namespace(o.Type), o}, present)
	v.byID.put(idEntry{0, o.ID, o}, present)
	if o.Parent != 0 {
		v.byParent.put(idEntry{o.Parent, o.ID, o}, present)
	}
}
