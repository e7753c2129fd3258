package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/aqsh-db/aqsh/internal/golden"
	"github.com/aqsh-db/aqsh/internal/shell"
)

// TestFlags compares the subcommands and their flags with what has been promised.
func TestFlags(t *testing.T) {
	var listing strings.Builder
	root := newRoot(shell.NewConsole(os.Stdin, os.Stdout, os.Stderr))
	for _, cmd := range append([]*cobra.Command{root}, root.Commands()...) {
		fmt.Fprintln(&listing, cmd.Use)
		cmd.LocalFlags().VisitAll(func(f *pflag.Flag) {
			names := strings.TrimSuffix("--"+f.Name+" -"+f.Shorthand, " -")
			fmt.Fprintf(&listing, "\t%s %s = %q\n", names, f.Value.Type(), f.DefValue)
		})
	}
	golden.Compare(t, "../../api/aqsh.txt", listing.String())
}
