package queuing

import (
	"iter"

	"github.com/aqsh-db/aqsh/catalog"
	"github.com/aqsh-db/aqsh/engine"
	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/state"
)

// Queue is a queue as one session sees it, under one authority. Use it for one
// call and then find it again.
type Queue struct {
	engine.Queue
	Table   engine.Table
	Payload *Payload

	session *state.Session
	user    string

	enqueueDenied, dequeueDenied error

	columns         Columns // of the queue table; nil until a formula needs them
	formulas        memo[written, *Formula]
	transformations map[engine.Agent]string // of the subscribers that have one
}

// Find returns the queue that text names, for the session's authority in force.
// A queue on which that has no right looks absent: ORA-24010.
func Find(s *state.Session, text string) (*Queue, error) {
	known, v := compiledFor(s)
	key := written{text, s.Auth}
	if q := known.queues[key]; q != nil {
		return q, nil
	}
	name, err := catalog.ParseName(text, s.Auth.Schema)
	if err != nil {
		return nil, malformed(err, ora.Errorf(25200, "invalid value %s, QUEUE_NAME should be [SCHEMA.]NAME", shown(text)))
	}
	def, err := Lookup(s, name)
	if err != nil {
		return nil, err
	}
	q := &Queue{Queue: def, session: s, user: s.Auth.User}
	q.Table, _ = engine.Tables.ByID(v, def.Parent)
	if q.Payload, err = PayloadOf(s, q.Table); err != nil {
		return nil, ora.Errorf(24085, "operation failed, queue %s is invalid", name).WithHint("%s", ora.From(err).Summary())
	}
	q.enqueueDenied, q.dequeueDenied = q.denial(s.Rights(), catalog.Enqueue), q.denial(s.Rights(), catalog.Dequeue)
	known.queues.put(key, q)
	return q, nil
}

// Lookup returns the definition of a queue on which the authority in force has some right.
func Lookup(s *state.Session, name catalog.Name) (engine.Queue, error) {
	q, ok := engine.Queues.Get(s.Catalog(), name)
	if !ok || !s.Rights().Sees(q.Object) {
		return engine.Queue{}, errNoQueue(s, name)
	}
	return q, nil
}

// errNoQueue suggests the same name in another schema, or else a similar one.
func errNoQueue(s *state.Session, name catalog.Name) error {
	err := ora.Errorf(24010, "QUEUE %s does not exist", name)
	for q := range engine.Queues.All(s.Catalog()) {
		if q.Name.Name == name.Name && s.Rights().Sees(q.Object) {
			return err.WithHint("did you mean %s?", q.Name)
		}
	}
	return err.Suggesting(name.Name, visibleNames(s, catalog.TypeQueue, name.Schema))
}

// LookupTable is like Lookup, for a queue table.
func LookupTable(s *state.Session, name catalog.Name) (engine.Table, error) {
	t, ok := engine.Tables.Get(s.Catalog(), name)
	if !ok || !s.Rights().Sees(t.Object) {
		return engine.Table{}, ora.Errorf(24002, "QUEUE_TABLE %s does not exist", name).
			Suggesting(name.Name, visibleNames(s, catalog.TypeQueueTable, name.Schema))
	}
	return t, nil
}

func visibleNames(s *state.Session, objectType, schema string) iter.Seq[string] {
	return func(yield func(string) bool) {
		for obj := range s.Catalog().InSchema(schema) {
			if obj.Type == objectType && s.Rights().Sees(obj) && !yield(obj.Name.Name) {
				return
			}
		}
	}
}

// MayEnqueue returns ORA-01031 unless the authority that found q may enqueue.
func (q *Queue) MayEnqueue() error { return q.enqueueDenied }

// MayDequeue returns ORA-01031 unless the authority that found q may dequeue.
func (q *Queue) MayDequeue() error { return q.dequeueDenied }

func (q *Queue) denial(r *catalog.Rights, p catalog.Privilege) error {
	if !r.HasObject(p, q.Object) {
		return errPrivileges().WithHint("%s needs %s on %s; see DBMS_AQADM.GRANT_QUEUE_PRIVILEGE.", r.User(), p, q.Name)
	}
	if !q.Payload.HasLOB() {
		return nil
	}
	for _, onTable := range []catalog.Privilege{catalog.Select, catalog.Insert, catalog.Update} {
		if !r.HasObject(onTable, q.Table.Object) {
			return errPrivileges().WithHint("The payload has a LOB, so %s also needs SELECT, INSERT and UPDATE on %s.",
				r.User(), q.Table.Name)
		}
	}
	return nil
}

func errPrivileges() *ora.Error { return ora.Errorf(ora.CodePrivileges, "insufficient privileges") }

// TransformationFor returns the name of a subscriber's transformation, if it has one.
func (q *Queue) TransformationFor(subscriber engine.Agent) string {
	if q.transformations == nil {
		q.transformations = map[engine.Agent]string{}
		for _, sub := range q.Body.Subscribers {
			if sub.Transformation != "" {
				q.transformations[sub.Agent] = sub.Transformation
			}
		}
	}
	return q.transformations[subscriber]
}
