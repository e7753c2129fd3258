package parser

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/aqsh-db/aqsh/internal/golden"
	"github.com/aqsh-db/aqsh/internal/ora"
)

const outcomePrefix = "--> "

// TestGolden parses each statement of testdata/*.sql. The comments after it that
// start with outcomePrefix give its tree, or its error. Run with -update to write
// them, and read the difference.
func TestGolden(t *testing.T) {
	for _, file := range goldenFiles(t) {
		t.Run(filepath.Base(file), func(t *testing.T) {
			golden.Compare(t, file, withOutcomes(readFile(t, file)))
		})
	}
}

func goldenFiles(t testing.TB) []string {
	files, err := filepath.Glob("testdata/*.sql")
	if err != nil || len(files) == 0 {
		t.Fatalf("no test files: %v", err)
	}
	return files
}

func readFile(t testing.TB, file string) string {
	data, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func withOutcomes(script string) string {
	var bare, out strings.Builder
	for line := range strings.Lines(script) {
		if !strings.HasPrefix(line, outcomePrefix) {
			bare.WriteString(line)
		}
	}
	script = bare.String()
	copied := 0
	for _, piece := range split(script) {
		out.WriteString(script[copied:piece.End])
		copied = piece.End
		for _, line := range outcome(piece.Text) {
			out.WriteString("\n" + outcomePrefix + line)
		}
	}
	return out.String() + script[copied:]
}

func outcome(text string) (lines []string) {
	parsed, err := Parse(text, Options{})
	if err != nil {
		e := ora.From(err)
		lines = append(lines, fmt.Sprintf("%d:%d %v", e.Pos().Line, e.Pos().Col, e))
		if e.Hint() != "" {
			lines = append(lines, "hint: "+e.Hint())
		}
		return lines
	}
	lines = append(lines, show(parsed.Stmt))
	var ignored []string
	for _, clause := range parsed.Ignored {
		ignored = append(ignored, fmt.Sprintf("%d:%d %s", clause.Line, clause.Col, clause.Clause))
	}
	if ignored != nil {
		lines = append(lines, "ignored: "+strings.Join(ignored, ", "))
	}
	return lines
}

func split(script string) (pieces []Piece) {
	s := NewSplitter(script)
	for piece, ok := s.Next(); ok; piece, ok = s.Next() {
		pieces = append(pieces, piece)
	}
	return pieces
}
