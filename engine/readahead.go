package engine

import (
	"bytes"

	"github.com/aqsh-db/aqsh/internal/store"
	"github.com/aqsh-db/aqsh/internal/txn"
)

// readAhead serves a search that reads many messages. They mostly lie in the store
// in the order of delivery, and a step of a scan costs a tenth of a lookup.
//
// Its view grows stale, which is safe: a message's bytes never change, and the index
// decides whether it is still there. What it does not find is looked up afresh.
type readAhead struct {
	view              *txn.View // nil until a scan begins
	records, payloads run
}

// run is a scan that follows a rising series of keys.
type run struct {
	scan   store.Iterator // at a key, or nil
	misses uint
}

const (
	// firstScanAt is the miss at which a scan is first worth its cost. Another is tried
	// whenever the misses have doubled, so keys in no order lose little.
	firstScanAt = 4

	// maxStride is how many keys of other messages a scan steps over.
	maxStride = 12
)

// content returns the stored bytes of d's message, or nothing.
func (r *readAhead) content(t *table, d *delivery) (c content) {
	c.record = r.get(&r.records, t, store.Messages, d.seq)
	if d.is(payloadApart) {
		if c.payload = r.get(&r.payloads, t, store.Payloads, d.seq); c.payload == nil {
			return content{}
		}
	}
	return c
}

func (r *readAhead) get(in *run, t *table, space store.Keyspace, seq int64) []byte {
	if in.scan != nil {
		if value := in.stepTo(t.appendKey(make([]byte, 0, recordKeyLen), space, seq)); value != nil {
			return value
		}
	}
	if in.misses++; in.misses < firstScanAt || in.misses&(in.misses-1) != 0 {
		return nil
	}
	if r.view == nil {
		r.view = t.e.txns.View()
	}
	in.close()
	key := t.key(space, seq)
	if in.scan = r.view.Scan(key, store.PrefixEnd(key[:store.PrefixLen])); !in.scan.Next() {
		in.close()
		return nil
	}
	return in.stepTo(key)
}

// stepTo returns the value of key if the scan soon comes to it, and otherwise ends
// the scan. The lookup that follows reports any error.
func (in *run) stepTo(key []byte) []byte {
	for range maxStride {
		order := bytes.Compare(in.scan.Key(), key)
		if order == 0 {
			if value, err := in.scan.Value(); err == nil {
				return value
			}
		}
		if order >= 0 || !in.scan.Next() {
			break
		}
	}
	in.close()
	return nil
}

func (in *run) close() {
	if in.scan != nil {
		in.scan.Close()
		in.scan = nil
	}
}

func (r *readAhead) close() {
	if r.view != nil {
		r.records.close()
		r.payloads.close()
		r.view.Release()
	}
	*r = readAhead{}
}
