package jsonlines

import (
	"bufio"
	"io"
	"slices"
	"time"

	"github.com/aqsh-db/aqsh/engine"
	"github.com/aqsh-db/aqsh/internal/builtin/anydata"
	"github.com/aqsh-db/aqsh/internal/builtin/aq/queuing"
	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/state"
	"github.com/aqsh-db/aqsh/internal/txn"
	"github.com/aqsh-db/aqsh/internal/value"
)

// Export writes the messages of a queue that have yet to be consumed, as of one
// moment and in the order of delivery. It returns how many there were.
func Export(s *state.Session, queue string, w io.Writer) (int64, error) {
	q, err := queuing.Find(s, queue)
	if err == nil {
		err = q.MayDequeue()
	}
	if err == nil && q.Table.Body.Secure { // it shows every agent's messages
		err = queuing.MayManage(s, q.Name.Schema)
	}
	if err != nil {
		return 0, err
	}
	x := exporter{session: s, queue: q, view: s.Tx.View()}
	defer x.view.Release()
	out := bufio.NewWriter(w)
	if err := x.writeAll(out); err != nil {
		return x.written, err
	}
	return x.written, errWriting(out.Flush())
}

type exporter struct {
	session *state.Session
	queue   *queuing.Queue
	view    *txn.View
	written int64
}

// place is all that is kept of a message while the backlog is sorted.
type place struct {
	id   engine.MsgID
	rank engine.Rank
}

func (x *exporter) writeAll(w io.Writer) error {
	var places []place
	err := x.each(engine.MsgID{}, func(row *engine.Row) error {
		places = append(places, place{row.ID, row.Rank})
		return nil
	})
	if err != nil {
		return err
	}
	slices.SortStableFunc(places, func(a, b place) int { return a.rank.Compare(b.rank) })
	out := newEncoder(w)
	var first place // of the present group
	for i, p := range places {
		if i == 0 || p.rank.Compare(first.rank) != 0 {
			first = p
		}
		err := x.each(p.id, func(row *engine.Row) error {
			l, err := x.describe(row, first.id)
			if err != nil {
				return err
			}
			x.written++
			return errWriting(out.Encode(l))
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// each visits the queue's messages, or one of them, with only the deliveries
// that have yet to be consumed.
func (x *exporter) each(id engine.MsgID, visit func(*engine.Row) error) error {
	for row, err := range x.session.DB.Engine.Scan(x.session.Tx, x.view, x.queue.Table, engine.ScanOptions{ID: id}) {
		if err == nil {
			err = x.session.Interrupted()
		}
		if err != nil {
			return err
		}
		row.Deliveries = slices.DeleteFunc(row.Deliveries, func(d engine.Delivery) bool { return d.State == engine.Processed })
		if row.Queue.ID != x.queue.ID || len(row.Deliveries) == 0 {
			continue
		}
		if err := visit(row); err != nil {
			return err
		}
	}
	return nil
}

var stateNames = map[engine.State]string{engine.Ready: "READY", engine.Waiting: "WAIT", engine.Expired: "EXPIRED"}

func (x *exporter) describe(row *engine.Row, group engine.MsgID) (*line, error) {
	foremost := x.queue.Payload.Entry(row).Delivery
	l := &line{
		MsgID: row.ID.String(), State: stateNames[foremost.State], Attempts: foremost.Attempts, Buffered: row.Buffered,
		EnqueueTime: row.EnqueueTime.UTC(), EnqueuedBy: row.User,
		Priority: row.Priority, Correlation: row.Correlation, Sender: agentOf(row.Sender),
		ExceptionQueue: queuing.SpellName(row.ExceptionQueue), OriginalMsgID: queuing.MsgIDValue(row.OriginalID).String(),
		ReadyTime: foremost.ReadyTime.UTC(), ExpiryTime: row.ExpiryTime.UTC(),
	}
	if x.queue.Body.Kind == engine.Exception {
		l.ExpiryTime = time.Time{} // so that importing it gives it another chance
	}
	if x.queue.Table.Body.Grouped {
		l.Group = group.String()
	}
	if x.queue.Table.Body.MultipleConsumers {
		for _, d := range row.Deliveries {
			l.Recipients = append(l.Recipients, agentOf(d.Consumer))
		}
	}
	return l, x.addValues(l, row)
}

func (x *exporter) addValues(l *line, row *engine.Row) error {
	lookup := x.session.Host.Type
	data, err := row.ReadPayload()
	if err != nil {
		return err
	}
	if l.Payload, err = storedToJSON(x.queue.Payload.Type, x.queue.Payload.Type, data, lookup); err != nil || len(row.UserProperty) == 0 {
		return err
	}
	l.UserProperty, err = storedToJSON(anydata.Type, value.Any, row.UserProperty, lookup)
	return err
}

func agentOf(a engine.Agent) agent {
	if a.Name != "" {
		a.Name = queuing.Spell(a.Name)
	}
	return agent(a)
}

func errWriting(err error) error {
	if err == nil {
		return nil
	}
	return ora.Errorf(29285, "file write error: %w", err)
}
