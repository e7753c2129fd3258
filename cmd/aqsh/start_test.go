package main

import (
	"testing"

	"github.com/aqsh-db/aqsh/parser"
)

func TestUsualSyntaxParses(t *testing.T) {
	if _, err := parser.Parse(usualSyntax, parser.Options{}); err != nil {
		t.Fatal(err)
	}
}
