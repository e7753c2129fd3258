// Package catalog keeps a database's definitions, names and privileges.
//
// Definitions are transactional. Only its own transaction sees a change until
// that commits, and a rollback undoes it. A transaction that uses a definition
// locks it, so that nobody alters or drops it meanwhile. The catalog holds no
// messages or rows, and does not know what is in a definition's body: that
// belongs to the package which declares its [Kind].
//
// Read through a [View] and write through an [Editor]. [Rights] says what a user
// may do; apart from grants and logins, it is for the caller to ask.
//
// The catalog is a layer of aqsh and not a way into it: [Open] needs the
// transaction manager, which is internal. A program reads the dictionary's views
// through package driver.
//
// Read view.go first, then editor.go.
package catalog

import (
	"context"
	"slices"
	"sync/atomic"

	"github.com/aqsh-db/aqsh/internal/clock"
	"github.com/aqsh-db/aqsh/internal/txn"
)

// Catalog is the catalog of one open database. It is safe for concurrent use.
type Catalog struct {
	manager   *txn.Manager
	clock     *clock.Clock
	committed atomic.Pointer[View] // replaced only in the publish step of a commit

	onDrop   map[string][]dropFunc // by type
	watchers []func([]Change)
}

type dropFunc func(context.Context, *Editor, *Object) error

// Open reads the catalog of the database that m runs. A new database has the
// built-in users and roles, and no objects.
func Open(m *txn.Manager, clk *clock.Clock) (*Catalog, error) {
	stored, err := readEdits(m)
	if err != nil {
		return nil, err
	}
	c := &Catalog{manager: m, clock: clk, onDrop: map[string][]dropFunc{}}
	c.committed.Store(initialView().with(stored...))
	return c, nil
}

// View returns what is committed, together with the changes that tx has made.
// A nil tx has made none.
func (c *Catalog) View(tx *txn.Tx) *View {
	if tx != nil {
		if d, ok := tx.Participant(c).(*draft); ok {
			return d.over(c.committed.Load())
		}
	}
	return c.committed.Load()
}

// Use keeps other transactions from changing or dropping obj until tx ends. It
// waits for one that is doing so, and returns the version that is then current,
// or nil if the object has been dropped.
func (c *Catalog) Use(ctx context.Context, tx *txn.Tx, obj *Object) (*Object, error) {
	if err := tx.Lock(ctx, obj.lockKey, txn.Shared, txn.Forever); err != nil {
		return nil, err
	}
	return c.View(tx).ByID(obj.ID), nil
}

// Change is what one transaction did to one object. Old is nil if it created
// the object, and New is nil if it dropped it.
type Change struct{ Old, New *Object }

// Watch has follow called for each commit that changes objects, with the changes
// in the order in which they were begun. The call comes in the step that makes
// the commit visible, before its messages are, so follow must be quick and must
// not use a transaction. Watch must be called before the catalog is shared.
func (c *Catalog) Watch(follow func([]Change)) {
	c.watchers = append(c.watchers, follow)
}

// publish makes a transaction's edits visible. They are made again on top of
// whatever others have committed; locks have kept those from clashing with them.
func (c *Catalog) publish(d *draft) {
	before := c.committed.Load()
	after := d.over(before)
	c.committed.Store(after)

	var changes []Change
	seen := map[ID]bool{}
	for _, e := range d.edits {
		if e.object != nil && !seen[e.object.ID] {
			seen[e.object.ID] = true
			changes = append(changes, Change{before.ByID(e.object.ID), after.ByID(e.object.ID)})
		}
	}
	if changes = slices.DeleteFunc(changes, func(c Change) bool { return c.Old == c.New }); len(changes) > 0 {
		for _, follow := range c.watchers {
			follow(changes)
		}
	}
}
