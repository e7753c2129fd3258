package aqsh

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/aqsh-db/aqsh/catalog"
	"github.com/aqsh-db/aqsh/engine"
	"github.com/aqsh-db/aqsh/internal/builtin/aq/queuing"
	"github.com/aqsh-db/aqsh/internal/builtin/listing"
	"github.com/aqsh-db/aqsh/internal/expr"
	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/state"
	"github.com/aqsh-db/aqsh/internal/value"
)

// explanationLength is the most characters in an explanation.
const explanationLength = 1000

// reason is something that WHY has found. Its code is for programs.
type reason struct {
	code        string
	messages    int
	explanation string
}

var reasons = newResult("AQSH_REASON", []listing.Column[reason]{
	listing.Sized("REASON", 14, func(r reason) string { return r.code }),
	listing.Int("MESSAGES", func(r reason) int { return r.messages }),
	listing.Sized("EXPLANATION", 4*explanationLength, func(r reason) string { return shorten(r.explanation, explanationLength) }),
})

// inquiry is one call of WHY.
type inquiry struct {
	*census
	session *state.Session
	def     *queuing.Queue
	found   []reason
}

func why(e *expr.Env, args []value.Value) (value.Value, error) {
	s := e.Session
	q, err := queuing.Find(s, args[0].Str())
	if err != nil {
		return value.Null, err
	}
	consumer := engine.Agent{Name: queuing.ConsumerName(args[1].Str())}
	in := inquiry{session: s, def: q}
	if err := errNoConsumers(q); err != nil && consumer.Name != "" {
		in.add("WRONG_CONSUMER", 0, "%s", ora.From(err).Hint())
		consumer.Name = ""
	}
	in.census = newCensus(q.Queue, consumer, s.Tx.ID())
	if err := eachMessage(s, q.Table, in.count); err != nil {
		return value.Null, err
	}
	in.explain()
	return reasons.of(in.found), nil
}

// errNoConsumers returns the error for naming a consumer, if q takes none.
func errNoConsumers(q *queuing.Queue) error {
	switch {
	case q.Body.Kind == engine.Exception:
		return ora.Errorf(25243, "CONSUMER_NAME cannot be specified when dequeuing from exception queue %s", q.Name).
			WithHint("%s is an exception queue, so consumer_name must be NULL.", q.Name.Name)
	case !q.Table.Body.MultipleConsumers:
		return ora.Errorf(24039, "Queue %s not created in queue table for multiple consumers", q.Name).
			WithHint("%s is a single-consumer queue, so consumer_name must be NULL.", q.Name.Name)
	}
	return nil
}

func (in *inquiry) add(code string, messages int, format string, args ...any) {
	in.found = append(in.found, reason{code, messages, fmt.Sprintf(format, args...)})
}

func (in *inquiry) name() string { return in.def.Name.Name }

// explain lists what stands in the way of any dequeue, and then where the messages are.
func (in *inquiry) explain() {
	if in.def.Body.Kind == engine.NonPersistent {
		in.add("NON_PERSISTENT", 0, "%s is non-persistent: it keeps nothing, and its messages reach only registered callbacks.", in.name())
		return
	}
	in.explainRights()
	in.explainStopped()
	obstacles := len(in.found)
	in.explainConsumer()
	in.explainHolders()
	in.explainReady()
	in.explainWaiting("DELAYED", "delayed", in.delayed)
	in.explainWaiting("RETRY_DELAY", "in a retry delay after a rollback", in.retrying)
	in.explainFailures()
	if len(in.found) == obstacles {
		in.explainEmpty()
	}
}

func (in *inquiry) explainRights() {
	rights := in.session.Rights()
	if !rights.HasSupplied(catalog.Execute, "DBMS_AQ") {
		in.add("NO_PRIVILEGE", 0, "%s needs EXECUTE on DBMS_AQ.", rights.User())
	}
	for _, err := range []error{in.def.MayDequeue(), in.def.MayActAs(in.consumer.Name)} {
		if err != nil {
			in.add("NO_PRIVILEGE", 0, "%s", ora.From(err).Hint())
		}
	}
}

func (in *inquiry) explainStopped() {
	switch started, spelt := in.session.DB.Engine.Started(in.queue), in.spell(); {
	case !started.Dequeue && in.def.Body.Kind == engine.Exception:
		in.add("STOPPED", 0, "%s is stopped, as an exception queue is at first; call DBMS_AQADM.START_QUEUE('%s', enqueue => FALSE).", in.name(), spelt)
	case !started.Dequeue:
		in.add("STOPPED", 0, "%s is stopped for dequeue; call DBMS_AQADM.START_QUEUE('%s').", in.name(), spelt)
	case !started.Enqueue && in.def.Body.Kind == engine.Normal && in.ready == 0:
		in.add("STOPPED", 0, "%s is stopped for enqueue, so nothing new can arrive; call DBMS_AQADM.START_QUEUE('%s').", in.name(), spelt)
	}
}

// spell returns the queue's name as the caller would write it.
func (in *inquiry) spell() string {
	if in.def.Name.Schema == in.session.Auth.Schema {
		return queuing.Spell(in.name())
	}
	return queuing.SpellName(in.def.Name)
}

func (in *inquiry) subscriber() *engine.Subscriber {
	all := in.def.Body.Subscribers
	if i := slices.IndexFunc(all, func(s engine.Subscriber) bool { return s.Agent == in.consumer }); i >= 0 {
		return &all[i]
	}
	return nil
}

func (in *inquiry) explainConsumer() {
	others, total := in.describeOthers()
	switch sub := in.subscriber(); {
	case errNoConsumers(in.def) != nil:
	case in.consumer.Name == "":
		in.add("WRONG_CONSUMER", total, "%s is a multi-consumer queue, so a dequeue must set consumer_name. %s", in.name(), others)
	case sub == nil && !in.known:
		in.add("WRONG_CONSUMER", total, "%s is not a subscriber of %s, and no message names it as a recipient. %s", in.consumer, in.name(), others)
	case total == 0 || in.ready > 0:
	case sub != nil && sub.Rule != "":
		in.add("FOR_OTHERS", total, "%s gets only messages that were enqueued after it subscribed and meet its rule: %s. %s", in.consumer, sub.Rule, others)
	default:
		in.add("FOR_OTHERS", total, "What else is in the queue %s has consumed, or was not sent. %s", in.consumer, others)
	}
}

// describeOthers says who else has messages waiting or could have, and how many in all.
func (in *inquiry) describeOthers() (text string, total int) {
	counts := maps.Clone(in.others)
	for _, s := range in.def.Body.Subscribers {
		if s.Agent != in.consumer {
			counts[s.String()] += 0
		}
	}
	if len(counts) == 0 {
		return "It has no subscribers; call DBMS_AQADM.ADD_SUBSCRIBER.", 0
	}
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		parts, total = append(parts, fmt.Sprintf("%s has %d", name, counts[name])), total+counts[name]
	}
	return strings.Join(parts, ", ") + ".", total
}

// explainHolders also takes what others have locked out of the count of the ready.
func (in *inquiry) explainHolders() {
	if in.unsent > 0 {
		in.add("UNCOMMITTED", in.unsent, "%s delayed, and will not be ready until this session commits.", messagesAre(in.unsent))
	}
	for _, h := range in.session.DB.Engine.Holders(in.queue) {
		if h.Consumer != in.consumer || h.Label == in.session.Tx.Label() {
			continue
		}
		if n := len(h.Messages); n > 0 {
			in.ready = max(0, in.ready-n)
			in.add("LOCKED", n, "%s locked by %s, until that commits or rolls back.", messagesAre(n), h.Label)
		}
		if h.Enqueued > 0 {
			in.add("UNCOMMITTED", h.Enqueued, "%s enqueued by %s, which has not committed.", messagesAre(h.Enqueued), h.Label)
		}
	}
}

func (in *inquiry) explainReady() {
	switch {
	case in.ready == 0:
	case len(in.found) > 0:
		in.add("READY", in.ready, "%s ready.", messagesAre(in.ready))
	default:
		in.add("READY", in.ready, "%s ready. If a dequeue finds none, check its correlation, deq_condition and msgid, "+
			"or set navigation to FIRST_MESSAGE.", messagesAre(in.ready))
	}
	if in.buffered > 0 {
		in.add("BUFFERED", in.buffered, "%s buffered; a dequeue needs delivery_mode BUFFERED and visibility IMMEDIATE.", messagesAre(in.buffered))
	}
}

func (in *inquiry) explainWaiting(code, how string, w waiting) {
	switch {
	case w.count == 0:
	case !in.session.DB.Engine.TimeManagerRunning():
		in.add(code, w.count, "%s %s, and no delay ends while the time manager is stopped; call DBMS_AQADM.START_TIME_MANAGER, "+
			"and see that AQ_TM_PROCESSES is not 0.", messagesAre(w.count), how)
	default:
		left := max(w.first.Sub(in.session.Now()), time.Second).Round(time.Second)
		in.add(code, w.count, "%s %s; the next is ready in %v.", messagesAre(w.count), how, left)
	}
}

var failureWords = [...]string{
	engine.TimeExpiration:     "expired",
	engine.MaxRetryExceeded:   "ran out of retries",
	engine.PropagationFailure: "could not be propagated",
}

func (in *inquiry) explainFailures() {
	byPlace := func(a, b failure) int {
		return cmp.Or(cmp.Compare(a.movedTo, b.movedTo), cmp.Compare(a.reason, b.reason))
	}
	for _, f := range slices.SortedFunc(maps.Keys(in.failed), byPlace) {
		n := in.failed[f]
		switch what := counted(n) + " " + failureWords[f.reason]; {
		case f.pending:
			in.add("EXPIRED", n, "%s, and will move to an exception queue when the other recipients have finished.", what)
		case f.movedTo == "":
			in.add("EXPIRED", n, "%s, with no exception queue to go to; REDRIVE %s tries again.", what, in.spell())
		default:
			in.add("EXPIRED", n, "%s and moved to %s; REDRIVE %s tries again.", what, f.movedTo, in.spell())
		}
	}
}

func (in *inquiry) explainEmpty() {
	text := in.name() + " is empty."
	if in.consumer.Name != "" {
		text = fmt.Sprintf("%s has nothing for %s.", in.name(), in.consumer)
	}
	if in.consumed > 0 {
		text += fmt.Sprintf(" %s retained, having been consumed.", messagesAre(in.consumed))
	}
	in.add("EMPTY", 0, "%s", text)
}

func counted(n int) string {
	if n == 1 {
		return "1 message"
	}
	return fmt.Sprintf("%d messages", n)
}

func messagesAre(n int) string {
	if n == 1 {
		return counted(n) + " is"
	}
	return counted(n) + " are"
}
