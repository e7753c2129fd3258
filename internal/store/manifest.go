package store

import (
	"encoding/binary"
	"hash/crc32"
	"maps"
	"slices"

	"github.com/dgraph-io/badger/v4/pb"
	"github.com/dgraph-io/badger/v4/y"
	"google.golang.org/protobuf/proto"
)

// Badger's manifest is this header and then records, each a length, a checksum and
// a set of tables created and deleted. Badger exports no way to write one, and its
// reader gives only the sum of the records.
const (
	manifestHeader = "Bdgr\x00\x00\x00\x08"
	recordHeader   = 8
)

// listing is a table's place in the tree.
type listing struct {
	id    uint64
	level int
}

func encodeManifest(tables []listing) ([]byte, error) {
	var set pb.ManifestChangeSet
	for _, t := range tables {
		set.Changes = append(set.Changes, &pb.ManifestChange{Id: t.id, Op: pb.ManifestChange_CREATE, Level: uint32(t.level)})
	}
	return appendRecord([]byte(manifestHeader), &set)
}

func appendRecord(manifest []byte, set *pb.ManifestChangeSet) ([]byte, error) {
	record, err := proto.Marshal(set)
	manifest = binary.BigEndian.AppendUint32(manifest, uint32(len(record)))
	manifest = binary.BigEndian.AppendUint32(manifest, crc32.Checksum(record, y.CastagnoliCrcTable))
	return append(manifest, record...), err
}

// history is what a manifest's records say, as far as they are whole.
type history struct {
	tables map[uint64]pastTable // by id, which Badger may use again after a restart
	torn   bool                 // bytes follow the last whole record
}

type pastTable struct {
	listing
	flushed bool // it is what a log became
	deleted bool
}

// where returns the tables that match, in order of their ids.
func (h history) where(match func(pastTable) bool) (tables []listing) {
	for _, id := range slices.Sorted(maps.Keys(h.tables)) {
		if t := h.tables[id]; match(t) {
			tables = append(tables, t.listing)
		}
	}
	return tables
}

func readHistory(manifest []byte) history {
	h := history{tables: map[uint64]pastTable{}}
	rest := manifest[min(len(manifestHeader), len(manifest)):]
	for first := true; len(rest) >= recordHeader; first = false {
		end := recordHeader + int(binary.BigEndian.Uint32(rest))
		var set pb.ManifestChangeSet
		if end > len(rest) || crc32.Checksum(rest[recordHeader:end], y.CastagnoliCrcTable) != binary.BigEndian.Uint32(rest[4:]) ||
			proto.Unmarshal(rest[recordHeader:end], &set) != nil {
			break
		}
		for _, c := range set.GetChanges() {
			t := h.tables[c.GetId()]
			if t.deleted = c.GetOp() != pb.ManifestChange_CREATE; !t.deleted {
				t.listing = listing{c.GetId(), int(c.GetLevel())}
				t.flushed = !first && len(set.GetChanges()) == 1 // a compaction also deletes
			}
			h.tables[c.GetId()] = t
		}
		rest = rest[end:]
	}
	h.torn = len(rest) > 0
	return h
}
