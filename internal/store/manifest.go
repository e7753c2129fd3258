package store

import (
	"cmp"
	"encoding/binary"
	"hash/crc32"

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

func (l listing) compare(other listing) int { return cmp.Compare(l.id, other.id) }

func encodeManifest(tables []listing) ([]byte, error) {
	var set pb.ManifestChangeSet
	for _, t := range tables {
		set.Changes = append(set.Changes, &pb.ManifestChange{Id: t.id, Op: pb.ManifestChange_CREATE, Level: uint32(t.level)})
	}
	record, err := proto.Marshal(&set)
	b := binary.BigEndian.AppendUint32([]byte(manifestHeader), uint32(len(record)))
	b = binary.BigEndian.AppendUint32(b, crc32.Checksum(record, y.CastagnoliCrcTable))
	return append(b, record...), err
}

// history is what a manifest's records say, as far as they are whole.
type history struct {
	created []listing       // every table that it has had
	deleted map[uint64]bool // by id
	flushed map[uint64]bool // the tables that a log became
	torn    bool            // bytes follow the last whole record
}

func readHistory(manifest []byte) history {
	h := history{deleted: map[uint64]bool{}, flushed: map[uint64]bool{}}
	rest := manifest[min(len(manifestHeader), len(manifest)):]
	for first := true; len(rest) >= recordHeader; first = false {
		end := recordHeader + int(binary.BigEndian.Uint32(rest))
		var set pb.ManifestChangeSet
		if end > len(rest) || crc32.Checksum(rest[recordHeader:end], y.CastagnoliCrcTable) != binary.BigEndian.Uint32(rest[4:]) ||
			proto.Unmarshal(rest[recordHeader:end], &set) != nil {
			break
		}
		for _, c := range set.GetChanges() {
			if c.GetOp() != pb.ManifestChange_CREATE {
				h.deleted[c.GetId()] = true
				continue
			}
			h.created = append(h.created, listing{c.GetId(), int(c.GetLevel())})
			h.flushed[c.GetId()] = !first && len(set.GetChanges()) == 1 // a compaction also deletes
		}
		rest = rest[end:]
	}
	h.torn = len(rest) > 0
	return h
}
