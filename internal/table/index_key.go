package table

import (
	"encoding/binary"

	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/store"
	"github.com/aqsh-db/aqsh/internal/value"
)

// indexKey is a row's key in an index. No key is a prefix of another.
type indexKey struct {
	bytes   string // empty if every part is NULL: such a row is not indexed
	hasNull bool
}

// keyOf returns the key that row has in x. A nil row has none.
func (t *Table) keyOf(x *Index, row []value.Value) (indexKey, error) {
	if row == nil {
		return indexKey{}, nil
	}
	key, nulls := make([]byte, 0, 64), 0
	for i, pos := range x.Columns {
		var v value.Value
		var err error
		if pos >= 0 {
			v = row[pos]
		} else if v, err = t.evaluate(x.def.Keys[i].Expression, row); err != nil {
			return indexKey{}, err
		}
		if v.IsNull() {
			nulls++
		}
		if key, err = value.AppendKey(key, v); err != nil {
			return indexKey{}, err
		}
	}
	switch limit := store.MaxKeyLen - len(x.prefix) - rowIDLen; {
	case nulls == len(x.Columns):
		return indexKey{}, nil
	case len(key) > limit:
		return indexKey{}, ora.Errorf(1450, "maximum key length (%d) exceeded in an index of %s", limit, t.Name)
	}
	return indexKey{string(key), nulls > 0}, nil
}

// entries returns what the entries of all rows with a key begin with.
func (x *Index) entries(key string) []byte {
	return append(append(make([]byte, 0, len(x.prefix)+len(key)+rowIDLen), x.prefix...), key...)
}

func (x *Index) entry(key string, id RowID) []byte {
	return binary.BigEndian.AppendUint64(x.entries(key), uint64(id))
}
