// Package wire is the code generated from wire.proto.
//
// It is checked in, so that building needs only Go. To generate it again,
// install protoc, protoc-gen-go and protoc-gen-go-drpc, and run go generate.
package wire

//go:generate protoc --go_out=. --go_opt=paths=source_relative --go-drpc_out=. --go-drpc_opt=paths=source_relative,json=false wire.proto
