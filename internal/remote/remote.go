// Package remote carries sessions between processes.
//
// A [Client] is a session.Database whose sessions run in a [Server], which may
// be behind a Unix socket or across a network. They speak DRPC, by the schema in
// package wire. A session is one stream on a connection of its own, so whichever
// way that ends, the session is rolled back and its locks and messages are freed.
//
// Sessions do not share a connection because a call then costs one write on each
// side, made by the goroutine that has something to say. As streams of HTTP/2
// they took several times the work of the statements that they carried.
//
// A call is sent at most once. If its answer is lost, the error says that the
// outcome is unknown.
//
// Read client_session.go and server_session.go, which are the two ends of a
// stream, and then server.go for who is let in and for how long. route.go finds
// the node of a cluster that has a database.
package remote

// Oracle's codes for what can go wrong between two processes.
const (
	codeTooManySessions = 18
	codeAway            = 1033
	codeShuttingDown    = 1089
	codeIdle            = 2396
	codeProtocol        = 3106
	codeLost            = 3113
	codeNotConnected    = 3114
	codeVersion         = 3134
	codeTooLarge        = 12151
	codeUnknownDatabase = 12514
	codeNoListener      = 12541
)
