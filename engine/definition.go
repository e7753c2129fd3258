package engine

import (
	"time"

	"github.com/aqsh-db/aqsh/catalog"
	"github.com/aqsh-db/aqsh/internal/ora"
)

// Table is the definition of a queue table.
type Table = catalog.Def[TableSpec]

// Queue is the definition of a queue. Its parent is its table.
type Queue = catalog.Def[QueueSpec]

// Tables and Queues read definitions from the catalog. Create and change them
// only through an [Engine].
var (
	Tables = catalog.Kind[TableSpec]{Type: catalog.TypeQueueTable}
	Queues = catalog.Kind[QueueSpec]{Type: catalog.TypeQueue}
)

// FindQueue returns the queue that has a name, or ORA-24010.
func FindQueue(v *catalog.View, name catalog.Name) (Queue, error) {
	if q, ok := Queues.Get(v, name); ok {
		return q, nil
	}
	return Queue{}, errNoQueue(name)
}

func errNoTable(name catalog.Name) error {
	return ora.Errorf(24002, "QUEUE_TABLE %s does not exist", name)
}

func errNoQueue(name catalog.Name) error {
	return ora.Errorf(24010, "QUEUE %s does not exist", name)
}

// Order is the order in which a table's queues deliver messages. The numbers are stored.
type Order uint8

// The sort lists. No two messages have the same enqueue time, so
// EnqueueTimePriority delivers as EnqueueTime does, and Priority as
// PriorityEnqueueTime does.
const (
	EnqueueTime Order = iota
	EnqueueTimePriority
	Priority
	PriorityEnqueueTime
	CommitTime
	PriorityCommitTime
)

func (o Order) byPriority() bool {
	return o == Priority || o == PriorityEnqueueTime || o == PriorityCommitTime
}

func (o Order) byCommit() bool { return o == CommitTime || o == PriorityCommitTime }

// Oracle8 is the Compatible of a table that follows that release's rules for retries and
// exception queues.
const Oracle8 = "8.0.3"

// TableSpec describes a queue table.
type TableSpec struct {
	// Payload names the payload type for the caller. The zero Name is RAW.
	Payload catalog.Name

	Order             Order
	MultipleConsumers bool

	// Grouped makes one transaction's messages to a queue a group.
	Grouped bool

	// Compatible is a release number. Any but Oracle8 means the current rules.
	Compatible string

	// Secure makes every message name its sender.
	Secure bool

	// Sharded marks the table of a sharded or transactional event queue. It has
	// no default exception queue, and its priorities run from 0 to 9.
	Sharded bool

	Comment string
}

func (t *TableSpec) oracle8() bool { return t.Compatible == Oracle8 }

// DefaultMaxRetries returns the MaxRetries of a queue for which none is given.
func (t *TableSpec) DefaultMaxRetries() int {
	if t.oracle8() {
		return 0
	}
	return 5
}

// QueueKind says what a queue is for. The numbers are Oracle's.
type QueueKind uint8

// The kinds of queue.
const (
	Normal        QueueKind = iota
	Exception               // receives messages that expired or ran out of retries
	NonPersistent           // stores nothing, and only tells the Observer
)

// QueueSpec describes a queue.
type QueueSpec struct {
	Kind QueueKind

	// MaxRetries is how often a dequeue may be rolled back before the message
	// goes to an exception queue.
	MaxRetries int

	// RetryDelay is how long a message waits after such a rollback.
	RetryDelay time.Duration

	// Retention is how long a consumed message is kept, or Forever.
	Retention time.Duration

	Comment string

	// Subscribers changes only through AddSubscriber and its kin.
	Subscribers []Subscriber `json:",omitempty"`

	// Parameters keeps a sharded queue's settings for the caller.
	Parameters map[string]int64 `json:",omitempty"`
}

// Agent is a producer or consumer. A recipient with an Address is served by
// propagation. Agents are compared exactly, so the caller folds their names.
type Agent struct {
	Name     string `json:",omitempty"`
	Address  string `json:",omitempty"`
	Protocol int    `json:",omitempty"`
}

// String returns the agent's name, its address, or both.
func (a Agent) String() string {
	if a.Name == "" || a.Address == "" {
		return a.Name + a.Address
	}
	return a.Name + " at " + a.Address
}

// DeliveryMode selects persistent messages, buffered ones or both. The numbers are stored.
type DeliveryMode uint8

// The delivery modes.
const (
	Persistent DeliveryMode = iota
	Buffered
	PersistentOrBuffered
)

// admits reports whether m selects messages of the given kind, which is
// Persistent or Buffered.
func (m DeliveryMode) admits(kind DeliveryMode) bool { return m == kind || m == PersistentOrBuffered }

// Subscriber is a consumer that receives a queue's messages by default.
type Subscriber struct {
	Agent

	// ID is set by AddSubscriber, and is unique among the queue's subscribers.
	ID int

	Delivery DeliveryMode `json:",omitempty"`

	// Rule, unless empty, has [EnqueueOptions.Rule] asked about each message.
	Rule string `json:",omitempty"`

	// The rest is kept for the caller.
	Transformation string `json:",omitempty"`
	Author         Author `json:",omitzero"`
	QueueToQueue   bool   `json:",omitempty"`
}

// Author says whose rights a rule runs with, and where its names are looked up.
type Author struct {
	User   string
	Schema string
	Roles  catalog.Roles
}
