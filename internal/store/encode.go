package store

import "encoding/binary"

// AppendWrites appends writes as a log keeps them: for each, the length of the key,
// 0 for a deletion or else one more than the length of the value, the key and the
// value.
func AppendWrites(b []byte, writes []Write) []byte {
	for _, w := range writes {
		mark := uint64(len(w.Value)) + 1
		if w.Delete {
			mark = 0
		}
		b = binary.AppendUvarint(binary.AppendUvarint(b, uint64(len(w.Key))), mark)
		b = append(append(b, w.Key...), w.Value...)
	}
	return b
}

// DecodeWrites is the inverse of [AppendWrites]. The writes point into b.
func DecodeWrites(b []byte) (writes []Write, ok bool) {
	for len(b) > 0 {
		var lengths [2]uint64
		for i := range lengths {
			var n int
			if lengths[i], n = binary.Uvarint(b); n <= 0 {
				return nil, false
			}
			b = b[n:]
		}
		key, value := lengths[0], max(lengths[1], 1)-1
		if size := uint64(len(b)); key > size || value > size-key {
			return nil, false
		}
		end := key + value
		writes, b = append(writes, Write{Key: b[:key:key], Value: b[key:end:end], Delete: lengths[1] == 0}), b[end:]
	}
	return writes, true
}
