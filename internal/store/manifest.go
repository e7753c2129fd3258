package store

import (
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

// everCreated returns the tables that a manifest has had, deleted or not, as far as
// its records are whole.
func everCreated(manifest []byte) (tables []listing) {
	for rest := manifest[min(len(manifestHeader), len(manifest)):]; len(rest) >= recordHeader; {
		end := recordHeader + int(binary.BigEndian.Uint32(rest))
		var set pb.ManifestChangeSet
		if end > len(rest) || crc32.Checksum(rest[recordHeader:end], y.CastagnoliCrcTable) != binary.BigEndian.Uint32(rest[4:]) ||
			proto.Unmarshal(rest[recordHeader:end], &set) != nil {
			break
		}
		for _, c := range set.GetChanges() {
			if c.GetOp() == pb.ManifestChange_CREATE {
				tables = append(tables, listing{c.GetId(), int(c.GetLevel())})
			}
		}
		rest = rest[end:]
	}
	return tables
}
