package driver_test

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/aqsh-db/aqsh/driver"
)

func TestRunScriptFile(t *testing.T) {
	files := fstest.MapFS{
		"db/install.sql": {Data: []byte("\uFEFFDROP USER app CASCADE;\r\nCREATE USER app IDENTIFIED BY pw;\r\n" +
			"GRANT CONNECT, RESOURCE TO app;\r\nCONNECT app/pw\r\n@@parts/table &name\r\nPROMPT done")},
		"db/parts/table.sql": {Data: []byte("CREATE TABLE &1 (id NUMBER);\nINSERT INTO &1 VALUES (1);\n")},
	}
	everywhere(t, "", func(f *fixture) {
		for range 2 {
			var output strings.Builder
			f.ok(driver.RunScriptFile(f.ctx, f.db, files, "db/install.sql", driver.ScriptOptions{
				Output: &output, Defines: map[string]string{"name": "things"},
			}))
			f.equal(strings.HasSuffix(output.String(), "done\n"), true)
			f.equal(f.text(f.db, "SELECT USER, id FROM app.things"), "AQ|1")
		}
		if driver.RunScriptFile(f.ctx, f.db, files, "nosuch.sql", driver.ScriptOptions{}) == nil {
			f.Error("a missing script ran")
		}
	})
}

func TestAScriptStopsAtItsFirstFailure(t *testing.T) {
	const twice = "INSERT INTO items (id) VALUES (1);\nINSERT INTO items (id) VALUES (1);\nINSERT INTO items (id) VALUES (2);"
	everywhere(t, itemsTable, func(f *fixture) {
		run := func(text string, opts driver.ScriptOptions) (string, error) {
			f.exec(f.db, "DELETE FROM items")
			err := driver.RunScript(f.ctx, f.db, strings.NewReader(text), opts)
			return f.text(f.db, "SELECT id FROM items ORDER BY id"), err
		}
		ids, err := run(twice, driver.ScriptOptions{})
		f.raises(err, 1)
		f.equal([]any{ids, strings.HasPrefix(err.Error(), "script:2:")}, []any{"", true})

		ids, err = run(twice, driver.ScriptOptions{Ignore: []int{1}})
		f.equal([]any{ids, err}, []any{"1 2", nil})
		ids, err = run("WHENEVER SQLERROR CONTINUE\n"+twice, driver.ScriptOptions{})
		f.equal([]any{ids, err}, []any{"1 2", nil})

		for _, text := range []string{"EXIT 3", "@other", "HOST true", "SELECT * FROM nosuch;", "BEGIN NULL;", "CREATE PROCEDURE p IS BEGIN x; END;\n/"} {
			if _, err := run(text, driver.ScriptOptions{}); err == nil {
				f.Errorf("%s did not fail", text)
			}
		}
	})
}

func TestAScriptInATxLeavesItOpen(t *testing.T) {
	everywhere(t, itemsTable, func(f *fixture) {
		tx := f.begin()
		f.ok(driver.RunScript(f.ctx, tx, strings.NewReader("INSERT INTO items (id) VALUES (1);"), driver.ScriptOptions{}))
		f.equal(f.text(tx, "SELECT id FROM items"), "1")
		f.ok(tx.Rollback())
		f.equal(f.text(f.db, "SELECT id FROM items"), "")
	})
}
