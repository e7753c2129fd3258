package catalog

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/store"
	"github.com/aqsh-db/aqsh/internal/txn"
)

// Forever is a wait without a limit, for [Catalog.Edit].
const Forever = txn.Forever

// The catalog has four kinds of lock, each held until its transaction ends:
//
//   - an object's, shared by those who use it or add a child or grant to it, and
//     exclusive to change it;
//   - a name's, which makes those who create the same name take turns;
//   - a schema's, shared to create an object in it and exclusive to drop its user;
//   - one for all accounts and grants, whose changes are brief and depend on
//     each other in too many ways to lock them apart.
//
// Invariant: an edit is checked against a view taken after its locks were. A
// commit publishes before it frees its locks, so that view cannot go stale in
// any way that matters to the edit.
const (
	lockPrefix    = string(rune(store.Catalog))
	accessLockKey = lockPrefix + "access"
)

// Editor changes the catalog within one transaction. A method that fails may
// have done part of its work, which the caller rolls back.
type Editor struct {
	catalog *Catalog
	tx      *txn.Tx
	wait    time.Duration
}

// Edit returns an editor for tx. To change an object it waits at most wait for
// the transactions that use it, and then fails with ORA-00054.
func (c *Catalog) Edit(tx *txn.Tx, wait time.Duration) *Editor {
	return &Editor{catalog: c, tx: tx, wait: wait}
}

// Tx returns the editor's transaction.
func (ed *Editor) Tx() *txn.Tx { return ed.tx }

// View returns the catalog as the editor's transaction sees it now.
func (ed *Editor) View() *View { return ed.catalog.View(ed.tx) }

// Lock keeps other transactions from using or changing an object, and returns
// its current version. It fails with ORA-04043 if the object is gone.
func (ed *Editor) Lock(ctx context.Context, id ID) (*Object, error) {
	return ed.lockObject(ctx, id, txn.Exclusive, ed.wait)
}

// LockShared keeps others from changing or locking an object, as [Catalog.Use]
// does, but waits no longer than the editor does.
func (ed *Editor) LockShared(ctx context.Context, id ID) (*Object, error) {
	return ed.lockObject(ctx, id, txn.Shared, ed.wait)
}

func (ed *Editor) share(ctx context.Context, id ID) (*Object, error) {
	return ed.lockObject(ctx, id, txn.Shared, Forever)
}

func (ed *Editor) lockObject(ctx context.Context, id ID, mode txn.Mode, wait time.Duration) (*Object, error) {
	obj := ed.View().ByID(id)
	if obj == nil {
		return nil, ora.Errorf(codeNoObject, "object number %d does not exist", id)
	}
	if err := ed.tx.Lock(ctx, obj.lockKey, mode, wait); err != nil {
		return nil, nameBusy(err, obj.String())
	}
	if current := ed.View().ByID(id); current != nil {
		return current, nil
	}
	return nil, ora.Errorf(codeNoObject, "object %s does not exist", obj.Name)
}

const (
	codeNoObject    = 4043
	codeWaitTimeout = 30006
)

// nameBusy says what it was that could not be locked in time.
func nameBusy(err error, what string) error {
	if code := ora.Code(err); code != ora.CodeBusy && code != codeWaitTimeout {
		return err
	}
	return ora.Errorf(ora.CodeBusy, "resource busy and acquire with NOWAIT specified or timeout expired").
		WithHint("Another transaction is using %s. End it first, or wait for it with ALTER SESSION SET ddl_lock_timeout.", what)
}

func (ed *Editor) lockAccess(ctx context.Context) error {
	return ed.tx.Lock(ctx, accessLockKey, txn.Exclusive, Forever)
}

func schemaLockKey(schema string) string { return lockPrefix + "schema " + schema }

func (ed *Editor) lockSchema(ctx context.Context, schema string) error {
	return nameBusy(ed.tx.Lock(ctx, schemaLockKey(schema), txn.Exclusive, ed.wait), "the schema "+schema)
}

func (ed *Editor) useParent(ctx context.Context, parent ID) (err error) {
	if parent != 0 {
		_, err = ed.share(ctx, parent)
	}
	return err
}

// claimName reserves a free name for the transaction.
func (ed *Editor) claimName(ctx context.Context, typ string, name Name) error {
	if err := ed.tx.Lock(ctx, schemaLockKey(name.Schema), txn.Shared, Forever); err != nil {
		return err
	}
	key := lockPrefix + "name " + namespace(typ) + "\x00" + name.Schema + "\x00" + name.Name
	if err := ed.tx.Lock(ctx, key, txn.Exclusive, Forever); err != nil {
		return err
	}
	v := ed.View()
	if name.Schema != "" && name.Schema != Public {
		if _, err := v.User(name.Schema); err != nil {
			return err
		}
	}
	if other := v.Lookup(typ, name); other != nil {
		return errNameTaken(other)
	}
	return nil
}

func errNameTaken(by *Object) error {
	return ora.Errorf(955, "name is already used by an existing object").WithHint("%s exists.", by)
}

// Rename gives an object another name in the same schema.
func (ed *Editor) Rename(ctx context.Context, id ID, name string) error {
	obj, err := ed.Lock(ctx, id)
	if err != nil {
		return err
	}
	s := obj.stored()
	s.Name.Name = name
	if err := ed.claimName(ctx, s.Type, s.Name); err != nil {
		return err
	}
	_, err = ed.writeObject(s)
	return err
}

// Drop removes an object, its children and the grants on them.
func (ed *Editor) Drop(ctx context.Context, id ID) error {
	if _, err := ed.Lock(ctx, id); err != nil {
		return err
	}
	if err := ed.dropAll(ctx, slices.SortedFunc(ed.View().children(id), newestFirst)); err != nil {
		return err
	}
	obj, err := ed.Lock(ctx, id) // the children's clean-up may have changed it
	if err != nil {
		return err
	}
	for _, cleanUp := range ed.catalog.onDrop[obj.Type] {
		if err := cleanUp(ctx, ed, obj); err != nil {
			return err
		}
	}
	grants := slices.Collect(ed.View().GrantsOn(Target{Object: id}))
	return ed.record(append(removals(grants), edit{object: obj, remove: true})...)
}

// dropAll drops those of objects that are still there when their turn comes.
func (ed *Editor) dropAll(ctx context.Context, objects []*Object) error {
	for _, obj := range objects {
		_, err := ed.Lock(ctx, obj.ID)
		if ora.Code(err) == codeNoObject {
			continue
		}
		if err == nil {
			err = ed.Drop(ctx, obj.ID)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func newestFirst(a, b *Object) int { return cmp.Compare(b.ID, a.ID) }

func (ed *Editor) nextID() ID { return ID(ed.catalog.manager.NextID()) }

// now returns the time in the form that it has after being stored and read back.
func (ed *Editor) now() time.Time { return ed.catalog.clock.Now().UTC() }

func (ed *Editor) writeObject(s storedObject) (*Object, error) {
	s.Changed = ed.now()
	obj := s.object()
	if err := ed.record(edit{object: obj}); err != nil {
		return nil, err
	}
	return obj, nil
}

// record makes edits part of the transaction.
func (ed *Editor) record(edits ...edit) error {
	d := ed.catalog.draftOf(ed.tx)
	for _, e := range edits {
		if err := e.writeTo(ed.tx); err != nil {
			return err
		}
		if len(d.edits) == 0 {
			ed.tx.Defer(txn.Hook{Publish: func() { ed.catalog.publish(d) }})
		}
		e.stamp = ed.tx.Stamp()
		d.edits = append(d.edits, e)
	}
	return nil
}
