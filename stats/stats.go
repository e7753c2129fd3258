// Package stats holds the figures by which a database is watched.
//
// A program gets them from driver.ReadStats. The command aqsh status and a
// server's /metrics show the same ones, and aqsh status --format json prints a
// [Database] as its tags say.
package stats

import "time"

// Database is the state of a database at one moment. Its counts begin at Opened.
type Database struct {
	Time   time.Time `json:"time"`
	Opened time.Time `json:"opened"`

	// ReadOnly is why the database refuses writes, and is empty if it takes them.
	ReadOnly string `json:"read_only,omitempty"`

	// Sessions counts those of users, apart from the one that asked. Of them,
	// Waiting are waiting for a message and Blocked for another session.
	Sessions int `json:"sessions"`
	Waiting  int `json:"waiting"`
	Blocked  int `json:"blocked"`

	// Commits is how long the commits that changed something took, and Syncs how
	// many writes to the store they shared.
	Commits Histogram `json:"commits"`
	Syncs   int64     `json:"syncs"`

	// Attempts that failed, whether or not they are retried.
	CallbackFailures    int64 `json:"callback_failures"`
	PropagationFailures int64 `json:"propagation_failures"`

	// Queues are those that the user has a right on, in order of owner and name.
	Queues []Queue `json:"queues"`
}

// Queue is a queue's committed messages, and its traffic.
type Queue struct {
	Owner     string `json:"owner"`
	Name      string `json:"name"`
	Exception bool   `json:"exception"` // it is an exception queue

	// Depth by state. A message counts once for each recipient that has yet to
	// consume it, and once if it is retained or in an exception queue.
	Ready     int64 `json:"ready"`
	Waiting   int64 `json:"waiting"`
	Expired   int64 `json:"expired"`
	Processed int64 `json:"processed"`

	// OldestAge is that of the oldest message that has yet to be consumed.
	OldestAge time.Duration `json:"oldest_age_ns"`

	// Failed counts the messages that ran out of time or of retries.
	Enqueued int64 `json:"enqueued"`
	Dequeued int64 `json:"dequeued"`
	Failed   int64 `json:"failed"`
}

// Histogram counts events by how long they took.
type Histogram struct {
	Count   int64         `json:"count"`
	Sum     time.Duration `json:"sum_ns"`
	Buckets []Bucket      `json:"buckets"` // in rising order
}

// Bucket counts all the events that took no longer than its Limit.
type Bucket struct {
	Limit time.Duration `json:"limit_ns"`
	Count int64         `json:"count"`
}
