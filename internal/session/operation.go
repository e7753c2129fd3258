package session

import "time"

// Operation is work on a database or a queue as a whole, for [Session.Operate].
// It reads or writes a stream, and never names a file.
type Operation struct {
	Kind  OperationKind
	Queue string // as written, for Export and Import
}

// OperationKind says what an [Operation] does.
type OperationKind string

// The operations. The first two need the DBA role.
const (
	// Backup writes a copy of all that was committed at one moment.
	Backup OperationKind = "backup"

	// Verify writes a line for each fault in the database. Faults are no error.
	Verify OperationKind = "verify"

	// Export writes a queue's messages as JSON Lines, and leaves them in it.
	Export OperationKind = "export"

	// Import enqueues the messages in JSON Lines, all or none, as part of the
	// session's transaction.
	Import OperationKind = "import"

	// Measure writes the database's figures, for [ReadStats].
	Measure OperationKind = "measure"
)

// Summary says what an [Operation] covered.
type Summary struct {
	Bytes int64     // of a backup
	Taken time.Time // when that was made

	Messages int64 // exported, imported or verified

	// What else Verify looked at, and how many faults it found.
	Definitions, Rows int64
	Faults            int64
}
