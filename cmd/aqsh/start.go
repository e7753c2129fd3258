package main

import (
	"os"
	"runtime"
	"runtime/debug"

	"github.com/aqsh-db/aqsh/parser"
)

// usualSyntax has what nearly every script has, the commonest first.
const usualSyntax = `BEGIN
  DECLARE
    n NUMBER := 0;
    PROCEDURE p(s VARCHAR2) IS BEGIN NULL; END;
  BEGIN
    SELECT 1 INTO n FROM t;
    COMMIT;
  EXCEPTION WHEN OTHERS THEN NULL;
  END;
END;`

// buildUsualGrammar has the parser build the rules for usualSyntax, which it
// would otherwise do as a script first needs each. Another core can do that
// while the database opens.
func buildUsualGrammar() {
	_, _ = parser.Parse(usualSyntax, parser.Options{}) // a rule that it misses is built when it is needed
}

// firstCollectionPercent puts the first garbage collection at 32 MiB of heap.
// Go's own 4 MiB is reached while the database opens, when nearly all is live.
const firstCollectionPercent = 800

// delayFirstCollection lets a short script end before the collector has begun.
// From its first cycle on, the collector keeps its usual pace.
func delayFirstCollection() {
	if os.Getenv("GOGC") != "" {
		return
	}
	usual := debug.SetGCPercent(firstCollectionPercent)
	garbage := new(*byte) // an object with no pointer might share its block with a live one
	runtime.AddCleanup(garbage, func(percent int) { debug.SetGCPercent(percent) }, usual)
}
