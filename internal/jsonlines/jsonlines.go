// Package jsonlines moves a queue's messages to and from JSON Lines.
//
// A line is one message: its properties, and its payload written as its type
// suggests. Importing what was exported gives the same payloads, in the same
// order and groups, for the same recipients, due and expiring at the same times.
//
// Read backlog.go for a line, then export.go and import.go.
package jsonlines

import (
	"encoding/json"
	"time"
)

// line is a message as it is written.
type line struct {
	// These tell a reader about the message. An import gives it new ones.
	MsgID       string    `json:"msgid,omitempty"`
	State       string    `json:"state,omitempty"`
	Attempts    int       `json:"attempts,omitempty"`
	Buffered    bool      `json:"buffered,omitempty"`
	EnqueueTime time.Time `json:"enqueue_time,omitzero"`
	EnqueuedBy  string    `json:"enqueued_by,omitempty"`

	Priority       int32           `json:"priority"`
	Correlation    string          `json:"correlation,omitempty"`
	Group          string          `json:"group,omitempty"`
	ExceptionQueue string          `json:"exception_queue,omitempty"`
	Sender         agent           `json:"sender,omitzero"`
	Recipients     []agent         `json:"recipients,omitempty"`
	OriginalMsgID  string          `json:"original_msgid,omitempty"`
	UserProperty   json.RawMessage `json:"user_property,omitempty"`

	// An export writes times, which stay right however long the file waits. An
	// import also takes seconds, as an enqueue does.
	ReadyTime  time.Time `json:"ready_time,omitzero"`
	ExpiryTime time.Time `json:"expiry_time,omitzero"`
	Delay      int32     `json:"delay,omitempty"`
	Expiration *int32    `json:"expiration,omitempty"`

	Payload json.RawMessage `json:"payload"`
}

// agent is an AQ$_AGENT. As in PL/SQL, a name is folded unless it is quoted.
type agent struct {
	Name     string `json:"name,omitempty"`
	Address  string `json:"address,omitempty"`
	Protocol int    `json:"protocol,omitempty"`
}

// The keys of a value that are no attribute's.
const (
	typeKey   = "$type"   // names a subtype, or the type in an ANYDATA
	valueKey  = "$value"  // holds the value in an ANYDATA
	storedKey = "$stored" // holds, in hexadecimal, the stored form of what JSON cannot say
)

// wallLayout is that of a time with no zone.
const wallLayout = "2006-01-02T15:04:05.999999999"
