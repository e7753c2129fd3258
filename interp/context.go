package interp

import (
	"context"
	"sync"
	"sync/atomic"
)

// callContext is like the result of [context.WithCancelCause], but makes that only when
// the call waits or is interrupted. Most calls do neither, and making one locks its
// parent, which a program's workers commonly share.
type callContext struct {
	context.Context // the caller's

	once    sync.Once
	derived atomic.Pointer[context.Context]
	cancel  context.CancelCauseFunc
	over    atomic.Bool
}

func (c *callContext) derive() context.Context {
	c.once.Do(func() {
		var ctx context.Context
		ctx, c.cancel = context.WithCancelCause(c.Context)
		if c.derived.Store(&ctx); c.over.Load() {
			c.cancel(nil)
		}
	})
	return *c.derived.Load()
}

func (c *callContext) current() context.Context {
	if ctx := c.derived.Load(); ctx != nil {
		return *ctx
	}
	return c.Context
}

func (c *callContext) Done() <-chan struct{} { return c.derive().Done() }
func (c *callContext) Value(key any) any     { return c.current().Value(key) }

func (c *callContext) Err() error {
	if c.over.Load() {
		return c.derive().Err()
	}
	return c.current().Err()
}

// interrupt cancels the call. Any goroutine may call it.
func (c *callContext) interrupt(reason error) {
	c.derive()
	c.cancel(reason)
}

// end follows the call.
func (c *callContext) end() {
	if c.over.Store(true); c.derived.Load() != nil {
		c.cancel(nil)
	}
}
