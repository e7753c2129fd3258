package reliability

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/aqsh-db/aqsh/interp"
)

// strace returns the start of a command that traces another into a file.
func strace(t *testing.T, output string, options ...string) []string {
	if err := exec.Command("strace", "-f", "-o", os.DevNull, "true").Run(); err != nil {
		t.Skipf("needs strace: %v", err)
	}
	return append([]string{"strace", "-f", "-qq", "--seccomp-bpf", "-o", output}, options...)
}

func init() { roles["committer"] = runCommitter }

// runCommitter creates a database and commits to it, saying "done" after each commit.
func runCommitter(args []string) error {
	db, err := open(interp.Config{Dir: args[0]})
	if err != nil {
		return err
	}
	commits, err := strconv.Atoi(args[1])
	statement := "CREATE TABLE t (body CLOB)"
	for n := 0; n < commits && err == nil; n++ {
		err = db.exec(statement)
		fmt.Println("done")
		statement = fmt.Sprintf(`DECLARE body CLOB := RPAD('x', 32000, 'x'); BEGIN
			FOR i IN 1 .. %d LOOP body := body || body; END LOOP; INSERT INTO t VALUES (body); COMMIT; END;`, n%8)
	}
	return errors.Join(err, db.Close())
}

// disk is what a trace has shown to be durable. It assumes no more than POSIX: a
// file's bytes need a sync of the file, and its name a sync of its directory.
type disk struct {
	root     string
	mapped   map[string]string // the file at each address
	unnamed  map[string]bool   // created, and the directory not synced since
	dirty    map[string]bool   // written, and not synced since
	log      string            // Badger's newest
	holder   string            // the log or file of the journal that was synced since the last acknowledgement
	lapped   string            // the file of the journal that was begun last
	carried  bool              // Badger's log has been synced since then
	written  bool              // a table has been synced since the manifest last was
	unlisted map[string]bool   // the logs that were synced after the manifest last gained a table

	commits, laps, logs, retired int
}

var (
	tracedCall = regexp.MustCompile(`^\d+ +(\w+)\((.*)\) += (\S+)`)
	tracedPath = regexp.MustCompile(`["<](/[^">]*)[">]`)
)

func (d *disk) follow(line string) error {
	match := tracedCall.FindStringSubmatch(line)
	if match == nil {
		return nil
	}
	call, args, result, path := match[1], match[2], match[3], ""
	for _, found := range tracedPath.FindAllStringSubmatch(args, -1) {
		if strings.HasPrefix(found[1], d.root) {
			path = found[1]
		}
	}
	switch {
	case call == "write" && strings.Contains(args, `"done\n"`):
		return d.acknowledge()
	case call == "mmap":
		d.mapped[result] = path
	case call == "msync" && strings.Contains(args, "MS_SYNC"):
		address, _, _ := strings.Cut(args, ",")
		d.sync(d.mapped[address])
	case path == "":
	case call == "fsync" || call == "fdatasync":
		d.sync(path)
	case call == "mkdirat" || strings.HasPrefix(call, "rename") || call == "openat" && strings.Contains(args, "O_CREAT"):
		d.create(path)
	case call == "write":
		d.dirty[path] = true
	case call == "pwrite64" && isJournal(path):
		return d.record(path)
	case call == "ftruncate" && strings.HasSuffix(path, ".mem") && strings.HasSuffix(args, ", 0"):
		return d.retire(path)
	}
	return nil
}

func isJournal(path string) bool { return strings.Contains(filepath.Base(path), "journal") }

// record checks that a file of the journal is written over only after a checkpoint.
func (d *disk) record(path string) error {
	if d.dirty[path] = true; path == d.lapped {
		return nil
	}
	if d.laps++; d.laps > 2 && !d.carried {
		return fmt.Errorf("%s was written over before its checkpoint was synced", path)
	}
	d.lapped, d.carried = path, false
	return nil
}

func (d *disk) create(path string) {
	d.unnamed[path] = true
	switch filepath.Ext(path) {
	case ".mem":
		d.log = path
		d.logs++
	case ".sst":
		d.dirty[path] = true
	}
}

func (d *disk) sync(path string) {
	if d.dirty[path] && filepath.Ext(path) == ".sst" {
		d.written = true
	}
	delete(d.dirty, path)
	for name := range d.unnamed {
		if filepath.Dir(name) == path {
			delete(d.unnamed, name)
		}
	}
	switch {
	case isJournal(path):
		d.holder = path
	case path == d.log:
		d.holder, d.carried, d.unlisted[path] = cmp.Or(d.holder, path), true, true
	case filepath.Base(path) == "MANIFEST" && d.written:
		d.written = false
		clear(d.unlisted)
	}
}

// acknowledge checks that all that a commit needs is durable.
func (d *disk) acknowledge() error {
	if d.commits++; d.holder == "" || d.dirty[d.lapped] {
		return fmt.Errorf("commit %d returned before it was synced", d.commits)
	}
	holder, dir := d.holder, filepath.Dir(d.log)
	d.holder = ""
	needed := []string{holder, filepath.Join(dir, "MANIFEST"), filepath.Join(dir, "KEYREGISTRY"), filepath.Join(dir, "aqsh.format"), dir, filepath.Dir(dir)}
	for _, path := range needed {
		if d.unnamed[path] {
			return fmt.Errorf("commit %d returned before the name %s was synced", d.commits, path)
		}
	}
	if d.dirty[filepath.Join(dir, "aqsh.format.new")] {
		return errors.New("the format file was never synced")
	}
	return nil
}

// retire checks that a log is emptied only after a table has been synced, and then
// the manifest.
func (d *disk) retire(log string) error {
	if d.retired++; d.unlisted[log] {
		return fmt.Errorf("%s was emptied before its table was synced and listed", log)
	}
	return nil
}

func (d *disk) replay(trace string) error {
	for line := range strings.Lines(strings.ReplaceAll(trace, " <unfinished ...>\n", "")) {
		if err := d.follow(line); err != nil {
			return err
		}
	}
	return nil
}

func newDisk(root string) *disk {
	return &disk{root: root, mapped: map[string]string{}, unnamed: map[string]bool{}, dirty: map[string]bool{}, unlisted: map[string]bool{}}
}

func TestSyncsPrecedeCommits(t *testing.T) {
	t.Parallel()
	root, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	output, commits := filepath.Join(t.TempDir(), "trace"), sized(20, 200)
	tracer := strace(t, output, "-y", "-z", "-e", "trace=/^(openat|mkdirat|rename.*|write|pwrite64|mmap|msync|fsync|fdatasync|ftruncate)$")
	if out, err := play(tracer, "committer", filepath.Join(root, "new", "db"), strconv.Itoa(commits)).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	trace, err := os.ReadFile(output)
	must(t, err)
	d := newDisk(root)
	must(t, d.replay(string(trace)))
	if t.Logf("%d commits in %d laps of the journal and %d logs", d.commits, d.laps, d.logs); d.commits != commits || d.laps < 3 || d.logs < 2 || d.retired < d.logs {
		t.Errorf("the trace should show %d commits, and several laps and logs come and go", commits)
	}
	for _, call := range []string{"fdatasync", "msync", "fsync"} {
		if newDisk(root).replay(strings.ReplaceAll(string(trace), call, "nothing")) == nil {
			t.Errorf("the check passes with no %s", call)
		}
	}
}

// A refusal is a system call that the kernel fails, on any file or on those of one kind.
type refusal struct {
	call, errno string
	files       func(dir string) []string
}

var refusals = []refusal{
	{"fdatasync", "EIO", nil}, {"fsync", "EIO", nil}, {"msync", "EIO", nil}, {"msync", "ENOSPC", nil},
	{"ftruncate", "EIO", nil}, {"unlinkat", "EIO", nil}, {"pwrite64", "EIO", nil}, {"/^rename", "EIO", nil},
	{"openat", "EMFILE", nil}, {"openat", "EMFILE", comingTables}, {"mmap", "ENOMEM", comingTables},
	{"ftruncate", "ENOSPC", comingTables}, {"write", "ENOSPC", manifests}, {"fsync", "EIO", manifests},
}

func manifests(dir string) []string {
	return []string{filepath.Join(dir, "MANIFEST"), filepath.Join(dir, "MANIFEST.new"), filepath.Join(dir, "aqsh.undo.new")}
}

// comingTables returns the names that Badger will give to its next tables.
func comingTables(dir string) (paths []string) {
	last := 0
	if tables, _ := filepath.Glob(filepath.Join(dir, "*.sst")); len(tables) > 0 {
		last, _ = strconv.Atoi(strings.TrimSuffix(filepath.Base(slices.Max(tables)), ".sst"))
	}
	for n := range 40 {
		paths = append(paths, filepath.Join(dir, fmt.Sprintf("%06d.sst", last+1+n)))
	}
	return paths
}

// options make strace fail the call. It counts each thread's calls apart.
func (f refusal) options(r *rand.Rand, dir string) []string {
	var options []string
	most := oneOf(r, 3, 8, 30)
	if f.files != nil {
		most = 3
		for _, path := range f.files(dir) {
			options = append(options, "-P", path)
		}
	}
	inject := fmt.Sprintf("inject=%s:error=%s:when=%d%s", f.call, f.errno, 1+r.IntN(most), oneOf(r, "", "", "+"))
	return append(options, "-e", "trace="+f.call, "-e", inject)
}

// The kernel itself fails the calls here, so this reaches Badger's flushes and
// compactions, and its own recovery.
func TestSystemCallsFail(t *testing.T) {
	t.Parallel()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	b, output, struck := newBank(t, dir), filepath.Join(t.TempDir(), "trace"), map[string]int{}
	for range rounds(sized(2, 200)) {
		f := oneOf(b.r, refusals...)
		options := f.options(b.r, dir)
		failure := b.runUnder(t, strace(t, output, options...), sized(60, 1500))
		t.Logf("%s: %.150q", options[len(options)-1], failure)
		if trace, _ := os.ReadFile(output); bytes.Contains(trace, []byte("(INJECTED)")) {
			struck[f.call]++
		}
		if b.r.IntN(4) > 0 { // or else the next fault may strike in recovery
			b.check(t)
		}
	}
	b.check(t)
	t.Logf("%d runs and %d transfers; the runs in which each call failed: %v", b.rounds, b.transfers, struck)
}
