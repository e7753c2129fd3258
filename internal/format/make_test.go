package format

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"errors"
	"flag"
	"os"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/aqsh-db/aqsh/internal/connect"
	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/session"
	"github.com/aqsh-db/aqsh/internal/store"
	"github.com/aqsh-db/aqsh/interp"
)

var making = flag.Bool("make", false, "make the sample of the present format from its scripts")

// TestMake makes the sample of a format that no release has written yet.
func TestMake(t *testing.T) {
	if !*making {
		t.Skip("it needs -make")
	}
	s := sampleOf(t, store.FormatVersion)
	write := func(name string, data []byte) { must(t, os.WriteFile(s.file(name), data, 0o666)) }
	t.Chdir(t.TempDir())
	s.fill(t)
	for _, stage := range stages {
		images, backup := s.play(t, stage)
		// In the first image that has the commit, it is durable and not yet in its place.
		first := slices.IndexFunc(images, func(image []byte) bool { return hasReached(t, image, stage) })
		if first < 1 {
			t.Fatalf("the last commit of %s.sql is in image %d of %d", stage, first, len(images))
		}
		write(stage+".zip", images[first])
		if stage == stages[0] {
			write("backup.gz", compress(t, backup))
		}
		closed, err := archive(dir)
		must(t, err)
		write(stage+".csv", s.check(t, unzip(t, closed)))
	}
}

// dir is the database's, as its link to itself names it.
const dir = "data"

// fill writes what is to be in Badger's tables, and lets background work act on it.
func (s sample) fill(t *testing.T) {
	db, err := connect.Open(connect.Target{Dir: dir})
	must(t, err)
	defer func() { must(t, db.Close()) }()
	run(t, db, s.file("fill.sql"))
	must(t, db.Advance(t.Context(), 6*time.Minute)) // past the spilling of buffered messages
}

// play runs the script of a stage. It returns an archive of the directory before
// and after each write, and a backup of the outcome.
func (s sample) play(t *testing.T, stage string) (images [][]byte, backup []byte) {
	var mu sync.Mutex
	disk, err := store.OpenDir(dir, store.Options{Fault: func() error {
		mu.Lock()
		defer mu.Unlock()
		image, err := archive(dir)
		images = append(images, image)
		return err
	}})
	must(t, err)
	db, err := interp.Open(interp.Config{Store: disk})
	must(t, err)
	run(t, db, s.file(stage+".sql"))
	backup = operate(t, db, session.Backup)
	must(t, db.Close())
	return images, backup
}

// hasReached reports whether a directory has the last commit of a stage.
func hasReached(t *testing.T, image []byte, stage string) bool {
	db, err := interp.Open(interp.Config{Dir: unzip(t, image)})
	must(t, err)
	defer func() { must(t, db.Close()) }()
	s, err := db.Connect(t.Context(), owner)
	must(t, err)
	_, err = s.Exec(t.Context(), session.Request{Text: "DECLARE n NUMBER; BEGIN SELECT 1 INTO n FROM heard WHERE line = '" + stage + "'; END;"})
	if ora.Code(err) != ora.CodeNoData {
		must(t, err)
	}
	return err == nil
}

func archive(dir string) ([]byte, error) {
	var b bytes.Buffer
	w := zip.NewWriter(&b)
	err := errors.Join(w.AddFS(os.DirFS(dir)), w.Close())
	return b.Bytes(), err
}

func compress(t *testing.T, data []byte) []byte {
	var b bytes.Buffer
	w := gzip.NewWriter(&b)
	_, err := w.Write(data)
	must(t, errors.Join(err, w.Close()))
	return b.Bytes()
}
