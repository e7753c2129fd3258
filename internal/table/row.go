package table

import (
	"bytes"
	"encoding/binary"
	"math"
	"strings"

	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/value"
)

// RowID identifies a row for as long as it exists. Later rows have greater
// ones, so a scan returns rows in the order of their insertion. Zero is none.
type RowID uint64

const rowIDLen = 8

// rowIDOf returns the RowID that ends the key of a row or an index entry.
func rowIDOf(key []byte) RowID { return RowID(binary.BigEndian.Uint64(key[len(key)-rowIDLen:])) }

// Row is one version of a row.
type Row struct {
	ID     RowID
	Values []value.Value // by position; the caller's to keep and to change

	stored []byte
}

// Same reports whether two versions of a row hold the same values.
func (r Row) Same(o Row) bool { return bytes.Equal(r.stored, o.stored) }

// encode returns the stored form of a row: for each ColumnID in turn, the
// length of the value and the value. NULL has length zero, and so has whatever
// is missing from the end.
func (t *Table) encode(row []value.Value) ([]byte, error) {
	data, used := make([]byte, 0, 16*len(row)), 0
	field := make([]byte, 0, 64)
	for _, pos := range t.positions {
		if pos < 0 || row[pos].IsNull() {
			data = append(data, 0)
			continue
		}
		var err error
		if field, err = t.Types[pos].Encode(field[:0], row[pos]); err != nil {
			return nil, err
		}
		data = append(binary.AppendUvarint(data, uint64(len(field))), field...)
		used = len(data)
	}
	return data[:used], nil
}

// decode reads the wanted columns of a stored row, or all if want is nil.
func (t *Table) decode(id RowID, stored []byte, want []bool) (Row, error) {
	for _, pos := range t.virtual {
		if want != nil && want[pos] {
			want = nil // it may need any of the others
		}
	}
	row := Row{ID: id, Values: make([]value.Value, len(t.Columns)), stored: stored}
	for column := 0; len(stored) > 0; column++ {
		size, n := binary.Uvarint(stored)
		if n <= 0 || size > uint64(len(stored)-n) || column >= len(t.positions) {
			return Row{}, ora.Corruptf("row %s of table %s cannot be read", t.FormatRowID(id), t.Name)
		}
		field := stored[n:][:size:size]
		stored = stored[n:][size:]
		if pos := t.positions[column]; size > 0 && pos >= 0 && (want == nil || want[pos]) {
			var err error
			if row.Values[pos], err = t.Types[pos].Decode(field, t.host.Lookup); err != nil {
				return Row{}, err
			}
		}
	}
	if want != nil {
		return row, nil
	}
	return row, t.FillVirtual(row.Values)
}

// A ROWID has 18 characters, as Oracle's has: the table's, then the row's. The
// digits are in ASCII order, so ROWIDs compare as text in the order of a scan.
const (
	rowIDDigits  = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz"
	rowIDBase    = uint64(len(rowIDDigits))
	rowIDTextLen = 18
	rowIDOfTable = 6
)

// FormatRowID returns the ROWID of a row, as SQL shows it.
func (t *Table) FormatRowID(id RowID) string {
	var text [rowIDTextLen]byte
	n := uint64(id)
	for i := rowIDTextLen - 1; i >= 0; i-- {
		if i == rowIDOfTable-1 {
			n = uint64(t.ID)
		}
		text[i], n = rowIDDigits[n%rowIDBase], n/rowIDBase
	}
	return string(text[:])
}

// ParseRowID reads a ROWID. It returns zero for one that is not this table's.
func (t *Table) ParseRowID(text string) (RowID, error) {
	if len(text) != rowIDTextLen || strings.Trim(text, rowIDDigits+"0123456789+/") != "" {
		return 0, ora.Errorf(1410, "invalid ROWID %.40q", text)
	}
	var n uint64
	for _, c := range text[rowIDOfTable:] {
		digit := strings.IndexRune(rowIDDigits, c)
		if digit < 0 || n >= math.MaxUint64/rowIDBase {
			return 0, nil
		}
		n = n*rowIDBase + uint64(digit)
	}
	if t.FormatRowID(RowID(n)) != text {
		return 0, nil
	}
	return RowID(n), nil
}
