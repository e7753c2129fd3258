package store

import (
	"slices"
	"testing"

	"github.com/dgraph-io/badger/v4/pb"
)

func TestAnIDThatIsUsedAgainNamesALiveTable(t *testing.T) {
	create := func(id uint64, level uint32) *pb.ManifestChange { return &pb.ManifestChange{Id: id, Level: level} }
	remove := func(id uint64) *pb.ManifestChange { return &pb.ManifestChange{Id: id, Op: pb.ManifestChange_DELETE} }
	manifest := []byte(manifestHeader)
	for _, changes := range [][]*pb.ManifestChange{{create(1, 0)}, {create(2, 0)}, {remove(2)}, {create(2, 6), remove(1)}, {create(3, 0)}} {
		var err error
		if manifest, err = appendRecord(manifest, &pb.ManifestChangeSet{Changes: changes}); err != nil {
			t.Fatal(err)
		}
	}
	h := readHistory(append(manifest, 0))
	live := h.where(func(t pastTable) bool { return !t.deleted })
	if !slices.Equal(live, []listing{{2, 6}, {3, 0}}) || h.tables[2].flushed || !h.tables[3].flushed || !h.torn {
		t.Errorf("history = %+v", h)
	}
}
