// Package scripts_test runs the examples of this folder.
package scripts_test

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/aqsh-db/aqsh/internal/golden"
	"github.com/aqsh-db/aqsh/internal/script"
	"github.com/aqsh-db/aqsh/internal/session"
	"github.com/aqsh-db/aqsh/interp"
)

// TestExamples checks that each NAME.sql prints NAME.out, as with
// aqsh -s --virtual-time NAME.sql.
func TestExamples(t *testing.T) {
	files, err := filepath.Glob("*.sql")
	if err != nil || len(files) == 0 {
		t.Fatalf("no examples: %v", err)
	}
	for _, file := range files {
		name := strings.TrimSuffix(file, ".sql")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			golden.Compare(t, name+".out", run(t, interp.Config{VirtualTime: true}, file))
		})
	}
}

func TestQuickstartFindsWhatItsLastRunLeft(t *testing.T) {
	onDisk := interp.Config{Dir: t.TempDir()}
	run(t, onDisk, "quickstart.sql")
	const want = "enqueued order 3: tea\nenqueued order 4: scones\ndequeued order 2: scones\n2 left in the queue\n"
	if got := run(t, onDisk, "quickstart.sql"); got != want {
		t.Errorf("the second run printed:\n%s\nwant:\n%s", got, want)
	}
}

// run returns what a script prints, and fails the test if any of its statements does.
func run(t *testing.T, cfg interp.Config, file string) string {
	t.Helper()
	db, err := interp.Open(cfg)
	if err != nil {
		t.Fatal(err)
	}
	var stdout, stderr strings.Builder
	r := script.New(script.Config{Database: db, Stdout: &stdout, Stderr: &stderr, Silent: true, StopOnError: true})
	r.Connect(t.Context(), script.Logon{Login: session.Login{Owner: true}})
	r.RunFile(t.Context(), file)
	if status := r.Finish(t.Context()); status != 0 || stderr.Len() > 0 {
		t.Errorf("exit status %d:\n%s", status, &stderr)
	}
	if err := db.Close(); err != nil {
		t.Error(err)
	}
	return stdout.String()
}
