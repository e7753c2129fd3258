package format

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/diff"

	"github.com/aqsh-db/aqsh/internal/script"
	"github.com/aqsh-db/aqsh/internal/script/report"
	"github.com/aqsh-db/aqsh/internal/session"
	"github.com/aqsh-db/aqsh/internal/store"
	"github.com/aqsh-db/aqsh/interp"
)

func TestMain(m *testing.M) {
	time.Local = time.UTC // the dictionary gives dates by the machine's clock
	m.Run()
}

// sample is the folder of one format.
type sample string

func sampleOf(t *testing.T, version int) sample {
	folder, err := filepath.Abs(filepath.Join("testdata", strconv.Itoa(version)))
	must(t, err)
	return sample(folder)
}

func (s sample) file(name string) string { return filepath.Join(string(s), name) }

var stages = []string{"journal", "intents"}

func TestEveryFormatIsRead(t *testing.T) {
	for version := 1; version <= store.FormatVersion; version++ {
		s := sampleOf(t, version)
		for _, stage := range stages {
			t.Run(fmt.Sprint(version, "/", stage), func(t *testing.T) {
				t.Parallel()
				s.expect(t, stage, unzip(t, read(t, s.file(stage+".zip"))))
			})
		}
		t.Run(fmt.Sprint(version, "/backup"), func(t *testing.T) {
			t.Parallel()
			backup, err := gzip.NewReader(bytes.NewReader(read(t, s.file("backup.gz"))))
			must(t, err)
			dir := t.TempDir()
			_, err = interp.Restore(t.Context(), interp.Config{Dir: dir}, backup)
			must(t, err)
			s.expect(t, stages[0], dir)
		})
	}
}

// expect requires a database to answer as it did to its maker.
func (s sample) expect(t *testing.T, stage, dir string) {
	if d := diff.Diff(stage+".csv", read(t, s.file(stage+".csv")), "now", s.check(t, dir)); d != nil {
		t.Errorf("%s", d)
	}
}

// check requires a database to be sound, and returns what check.sql prints, which changes it.
func (s sample) check(t *testing.T, dir string) []byte {
	db, err := interp.Open(interp.Config{Dir: dir})
	must(t, err)
	defer func() { must(t, db.Close()) }()
	must(t, db.Advance(t.Context(), 20*365*24*time.Hour)) // so that a result that depends on the date shows now
	if faults := operate(t, db, session.Verify); len(faults) > 0 {
		t.Errorf("verify found:\n%s", faults)
	}
	return run(t, db, s.file("check.sql"))
}

func TestTheSampleUsesEveryKeyspace(t *testing.T) {
	used := map[store.Keyspace]bool{}
	dir := unzip(t, read(t, sampleOf(t, store.FormatVersion).file("journal.zip")))
	eachKey(t, dir, func(key, _ []byte) { used[store.Keyspace(key[0])] = true })
	for space := store.TxnMeta; space <= store.Jobs; space++ {
		if !used[space] {
			t.Errorf("keyspace %02X is empty", space)
		}
	}
}

func eachKey(t *testing.T, dir string, visit func(key, value []byte)) {
	s, err := store.OpenDir(dir, store.Options{})
	must(t, err)
	defer func() { must(t, s.Close()) }()
	snapshot := s.Snapshot()
	defer snapshot.Release()
	keys := snapshot.Scan([]byte{byte(store.TxnMeta)}, nil)
	defer keys.Close()
	for keys.Next() {
		value, err := keys.Value()
		must(t, err)
		visit(keys.Key(), value)
	}
	must(t, keys.Err())
}

var owner = session.Login{Owner: true}

// run returns what a script prints, and ends the test if any of its statements fails.
func run(t *testing.T, db session.Database, file string) []byte {
	t.Helper()
	var stdout bytes.Buffer
	var stderr strings.Builder
	r := script.New(script.Config{Database: db, Stdout: &stdout, Stderr: &stderr, Format: report.CSV, Silent: true, StopOnError: true})
	r.Connect(t.Context(), script.Logon{Login: owner})
	r.RunFile(t.Context(), file)
	if r.Finish(t.Context()) != 0 {
		t.Fatal(&stderr)
	}
	return stdout.Bytes()
}

// operate returns what an operation writes.
func operate(t *testing.T, db session.Database, kind session.OperationKind) []byte {
	t.Helper()
	s, err := db.Connect(t.Context(), owner)
	must(t, err)
	defer s.Close()
	var out bytes.Buffer
	_, err = s.Operate(t.Context(), session.Operation{Kind: kind}, nil, &out)
	must(t, err)
	return out.Bytes()
}

// unzip returns a new directory with the files of an archive.
func unzip(t *testing.T, archive []byte) string {
	t.Helper()
	files, err := zip.NewReader(bytes.NewReader(archive), int64(len(archive)))
	must(t, err)
	dir := t.TempDir()
	must(t, os.CopyFS(dir, files))
	return dir
}

func read(t *testing.T, file string) []byte {
	t.Helper()
	data, err := os.ReadFile(file)
	must(t, err)
	return data
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
