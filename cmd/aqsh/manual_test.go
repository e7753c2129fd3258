package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
)

const repository = "../.."

// elsewhere are the pages whose commands need PostgreSQL or take hours.
var elsewhere = []string{"cluster", "performance", "reliability"}

// TestManual runs the examples of the README and docs. Each page gets a folder
// with its files from testdata/manual, where fixture.sql has been run in
// ./data. Its blocks are then taken in order, by what follows their fence:
//
//	sql            must run in ./data
//	sql file=NAME  is saved as NAME
//	sh             must succeed
//	text output    is what the block before it printed
//	console        has commands, each after "$ " and followed by what it prints
//	go             is an excerpt of the driver's examples, which run as tests
//
// Any other is passed over, such as "sh untested" for one that installs or serves.
func TestManual(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("the examples need sh")
	}
	fixtures, err := txtar.ParseFile("testdata/manual/fixtures.txtar")
	must(t, err)
	for _, path := range pages(t) {
		name := strings.TrimSuffix(filepath.Base(path), ".md")
		if slices.Contains(elsewhere, name) {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := reader{t: t, dir: t.TempDir()}
			r.prepare(name, fixtures)
			for _, block := range fenced.FindAllStringSubmatch(readText(t, path), -1) {
				r.follow(block[1], block[2])
			}
		})
	}
}

var fenced = regexp.MustCompile("(?ms)^```(.*?)\n(.*?)^```$")

// reader does what one page says.
type reader struct {
	t       *testing.T
	dir     string
	printed string // by the last block
}

func (r *reader) prepare(page string, fixtures *txtar.Archive) {
	must(r.t, os.CopyFS(filepath.Join(r.dir, "scripts"), os.DirFS(filepath.Join(repository, "scripts"))))
	for _, f := range fixtures.Files {
		pages, name, _ := strings.Cut(f.Name, "/")
		if !slices.Contains(strings.Split(pages, ","), page) {
			continue
		}
		if name == "fixture.sql" {
			r.follow("sql", string(f.Data))
		} else {
			r.follow("sql file="+name, string(f.Data))
		}
	}
}

func (r *reader) follow(kind, text string) {
	if name, ok := strings.CutPrefix(kind, "sql file="); ok {
		must(r.t, os.WriteFile(filepath.Join(r.dir, name), []byte(text), 0o600))
	}
	switch kind {
	case "sql":
		r.follow("sql file=block.sql", text)
		r.follow("sh", "aqsh --db ./data --on-error stop block.sql")
	case "sh":
		if err := r.run(text); err != nil {
			r.t.Fatalf("%s\n%v:\n%s", text, err, r.printed)
		}
	case "text output":
		r.expect(text)
	case "console":
		for _, exchange := range strings.Split("\n"+text, "\n$ ")[1:] {
			command, want, _ := strings.Cut(exchange, "\n")
			_ = r.run(command) // some show a failure
			r.expect(want)
		}
	case "go":
		r.findInExamples(text)
	}
}

func (r *reader) run(commands string) error {
	cmd := exec.Command("sh", "-ec", strings.ReplaceAll(commands, "go run ./cmd/aqsh", "aqsh"))
	cmd.Dir = r.dir
	out, err := cmd.CombinedOutput()
	r.printed = string(out)
	return err
}

// varying matches message ids, times, ages, and the rules under headings.
var varying = regexp.MustCompile(`\b[0-9A-F]{32}\b|\d{4}-\d\d-\d\d \d\d:\d\d:\d\d|\b(\d+[hms])+\b|--+`)

func (r *reader) expect(want string) {
	words := func(text string) []string { return strings.Fields(varying.ReplaceAllString(text, "*")) }
	if !slices.Equal(words(r.printed), words(want)) {
		r.t.Errorf("printed:\n%s\nbut the page says:\n%s", r.printed, want)
	}
}

// asExample turns a program into the example that stands for it.
var asExample = strings.NewReplacer("package main", "", "func main() {", "", `"log"`, "", `"./data"`, `":memory:"`)

// findInExamples requires the lines of an excerpt to be in the examples, in order.
func (r *reader) findInExamples(excerpt string) {
	files, err := filepath.Glob(filepath.Join(repository, "driver", "example*_test.go"))
	must(r.t, err)
	var rest string
	for _, file := range files {
		rest += readText(r.t, file)
	}
	for line := range strings.Lines(asExample.Replace(excerpt)) {
		var found bool
		if _, rest, found = strings.Cut(rest, strings.TrimSpace(line)); !found {
			r.t.Fatalf("no example of the driver has, in its place, the line: %s", line)
		}
	}
}

var (
	link    = regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	heading = regexp.MustCompile(`(?m)^#+ (.*)`)
	dropped = regexp.MustCompile(`[^\w -]`) // from a heading, to make its anchor
)

func TestManualLinks(t *testing.T) {
	all := pages(t)
	for _, page := range all {
		if name := "docs/" + filepath.Base(page); page != all[0] && !strings.Contains(readText(t, all[0]), "]("+name+")") {
			t.Errorf("the README does not list %s", name)
		}
		for _, m := range link.FindAllStringSubmatch(fenced.ReplaceAllString(readText(t, page), ""), -1) {
			target := page
			if m[1] != "" {
				target = filepath.Join(filepath.Dir(page), m[1])
			}
			if _, err := os.Stat(target); err != nil || m[2] != "" && !slices.Contains(anchors(t, target), m[2]) {
				t.Errorf("%s has a broken link: %s", page, m[0])
			}
		}
	}
}

func anchors(t *testing.T, page string) (list []string) {
	for _, m := range heading.FindAllStringSubmatch(readText(t, page), -1) {
		list = append(list, strings.ReplaceAll(dropped.ReplaceAllString(strings.ToLower(m[1]), ""), " ", "-"))
	}
	return list
}

// pages returns the README and then the docs.
func pages(t *testing.T) []string {
	docs, err := filepath.Glob(filepath.Join(repository, "docs", "*.md"))
	if err != nil || len(docs) == 0 {
		t.Fatalf("no docs: %v", err)
	}
	return append([]string{filepath.Join(repository, "README.md")}, docs...)
}

func readText(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	must(t, err)
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
