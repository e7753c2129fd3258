package format

import (
	"bytes"
	"encoding/json"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"testing"

	"github.com/aqsh-db/aqsh/internal/store"
	"github.com/aqsh-db/aqsh/interp"
)

// A field that has been renamed reads as zero without any error, and the
// sample's queries do not show every field.
func TestStoredFieldsKeepTheirNames(t *testing.T) {
	s := sampleOf(t, store.FormatVersion)
	then := fieldsIn(t, unzip(t, read(t, s.file("journal.zip"))))
	t.Chdir(t.TempDir())
	s.fill(t)
	db, err := interp.Open(interp.Config{Dir: dir})
	must(t, err)
	run(t, db, s.file("journal.sql"))
	must(t, db.Close())
	now := fieldsIn(t, dir)
	if len(then) == 0 {
		t.Fatal("the sample has no JSON")
	}
	for _, field := range slices.Sorted(maps.Keys(then)) {
		if !now[field] {
			t.Errorf("the sample has %s, which is not written now", field)
		}
	}
}

// fieldsIn returns the path to each field of the JSON that a directory stores.
func fieldsIn(t *testing.T, dir string) map[string]bool {
	fields := map[string]bool{}
	eachKey(t, dir, func(key, value []byte) {
		space := store.Keyspace(key[0])
		switch {
		case space == store.Catalog:
			value = value[crc32.Size:]
		case space < store.Notifications || !bytes.HasPrefix(value, []byte("{")):
			return
		}
		var record map[string]any
		must(t, json.Unmarshal(value, &record))
		root := fmt.Sprintf("%02X", key[0])
		if object, ok := record["Object"].(map[string]any); ok {
			root = fmt.Sprint(object["Type"])
		}
		addFields(fields, root, record)
	})
	return fields
}

func addFields(fields map[string]bool, path string, node any) {
	switch node := node.(type) {
	case map[string]any:
		for name, child := range node {
			fields[path+"."+name] = true
			addFields(fields, path+"."+name, child)
		}
	case []any:
		for _, child := range node {
			addFields(fields, path, child)
		}
	}
}
