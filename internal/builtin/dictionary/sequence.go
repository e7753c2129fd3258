package dictionary

import (
	"math/big"

	"github.com/aqsh-db/aqsh/catalog"
	"github.com/aqsh-db/aqsh/internal/builtin/listing"
	"github.com/aqsh-db/aqsh/internal/table"
	"github.com/aqsh-db/aqsh/internal/value"
)

func (e entry) sequence() catalog.Def[table.Sequence] {
	def, _ := table.Sequences.Of(e.object)
	return def
}

// bigNumber returns n, which as part of a sequence has at most 28 digits.
func bigNumber(n *big.Int) value.Value {
	v, _ := value.ParseNumber(n.String())
	return v
}

func lastNumber(e entry) (value.Value, error) {
	n, err := e.scan.Session.DB.Tables.LastNumber(e.sequence())
	if err != nil {
		return value.Null, err
	}
	return bigNumber(n), nil
}

func sequences() listing.Listing[entry] {
	return listing.Listing[entry]{
		Name:  "SEQUENCES",
		Doc:   "Sequences, with their limits and how far they have got.",
		Rows:  ofType(catalog.TypeSequence),
		Owner: "SEQUENCE_OWNER",
		Columns: []listing.Column[entry]{
			listing.Name("SEQUENCE_OWNER", entry.owner),
			listing.Name("SEQUENCE_NAME", entry.objectName),
			listing.Number("MIN_VALUE", func(e entry) value.Value { return bigNumber(e.sequence().Body.Min) }),
			listing.Number("MAX_VALUE", func(e entry) value.Value { return bigNumber(e.sequence().Body.Max) }),
			listing.Number("INCREMENT_BY", func(e entry) value.Value { return bigNumber(e.sequence().Body.Increment) }),
			listing.Flag("CYCLE_FLAG", "Y", "N", func(e entry) bool { return e.sequence().Body.Cycle }),
			listing.Flag("ORDER_FLAG", "Y", "N", func(e entry) bool { return e.sequence().Body.Order }),
			listing.Int("CACHE_SIZE", func(e entry) int { return e.sequence().Body.Cache }),
			{Name: "LAST_NUMBER", Type: value.NumberType, Try: lastNumber},
		},
	}
}
