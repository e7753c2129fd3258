// Package api_test compares what the module exports with the listings in this
// folder. docs/stability.md says what may change.
package api_test

import (
	"io/fs"
	"os"
	"os/exec"
	"path"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/aqsh-db/aqsh/internal/golden"
)

func TestExportedNames(t *testing.T) {
	var listing strings.Builder
	for _, dir := range publicPackages(t) {
		cmd := exec.Command("go", "doc", "-all", "../"+dir)
		cmd.Stderr = os.Stderr
		doc, err := cmd.Output()
		if err != nil {
			t.Fatalf("%s: %v", cmd, err)
		}
		listing.WriteString(declarations(dir, string(doc)))
	}
	golden.Compare(t, "go.txt", listing.String())
}

// publicPackages returns the folders that another module can import. It looks at
// their files, so that go test does not cache its result past a change to one.
func publicPackages(t *testing.T) (dirs []string) {
	module := os.DirFS("..")
	err := fs.WalkDir(module, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && private.MatchString(entry.Name()):
			return fs.SkipDir
		case strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go"):
			dirs = append(dirs, path.Dir(name))
			_, err = fs.Stat(module, name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	slices.Sort(dirs)
	return slices.Compact(dirs)
}

var (
	private = regexp.MustCompile(`^(\..+|internal|testdata|cmd|bench)$`)
	section = regexp.MustCompile(`(?m)^(CONSTANTS|VARIABLES|FUNCTIONS|TYPES)$`)
	comment = regexp.MustCompile(`^    .*|//.*`)
)

// declarations returns what go doc says of a package, less its prose and alignment.
func declarations(dir, doc string) string {
	var b strings.Builder
	b.WriteString("package " + dir + "\n")
	for _, part := range section.Split(doc, -1)[1:] {
		for line := range strings.Lines(part) {
			if words := strings.Fields(comment.ReplaceAllString(line, "")); len(words) > 0 {
				indent := line[:len(line)-len(strings.TrimLeft(line, "\t"))]
				b.WriteString("\t" + indent + strings.Join(words, " ") + "\n")
			}
		}
	}
	return b.String()
}
