package dictionary

import (
	"iter"
	"slices"
	"strings"

	"github.com/aqsh-db/aqsh/catalog"
	"github.com/aqsh-db/aqsh/internal/builtin/listing"
	"github.com/aqsh-db/aqsh/internal/query/supply"
	"github.com/aqsh-db/aqsh/internal/value"
)

// ofType returns the Rows of a view that has a row for each entry of some types.
func ofType(types ...string) func(*supply.Scan) iter.Seq[entry] {
	return func(scan *supply.Scan) iter.Seq[entry] { return entries(scan, types...) }
}

func objectID(e entry) value.Value {
	if obj := e.own(); obj != nil {
		return value.Int(int64(obj.ID))
	}
	return value.Null
}

// generatedName reports whether the database chose a name.
func generatedName(name string) bool {
	return strings.HasPrefix(name, "SYS_C") || strings.HasPrefix(name, "ISEQ$$_")
}

func objects() listing.Listing[entry] {
	return listing.Listing[entry]{
		Name: "OBJECTS",
		Doc:  "Objects of every type, with whether they compile.",
		Rows: ofType(listedTypes...),
		Columns: []listing.Column[entry]{
			listing.Name("OWNER", entry.owner),
			listing.Name("OBJECT_NAME", entry.objectName),
			listing.Fixed[entry]("SUBOBJECT_NAME", ""),
			listing.Number("OBJECT_ID", objectID),
			listing.Null[entry]("DATA_OBJECT_ID", value.NumberType),
			listing.Word("OBJECT_TYPE", entry.objectType),
			listing.Date("CREATED", entry.created),
			listing.Date("LAST_DDL_TIME", entry.changed),
			listing.Word("TIMESTAMP", func(e entry) string { return e.changed().Local().Format("2006-01-02:15:04:05") }),
			listing.Flag("STATUS", "VALID", "INVALID", entry.valid),
			listing.Flag("TEMPORARY", "Y", "N", func(e entry) bool { return e.table().Temporary }),
			listing.Flag("GENERATED", "Y", "N", func(e entry) bool { return generatedName(e.name.Name) }),
			listing.Fixed[entry]("SECONDARY", "N"),
			listing.Fixed[entry]("EDITION_NAME", ""),
			listing.Fixed[entry]("SHARING", "NONE"),
			listing.Fixed[entry]("EDITIONABLE", ""),
			listing.Flag("ORACLE_MAINTAINED", "Y", "N", func(e entry) bool { return e.object == nil }),
		},
	}
}

// catalogViews returns the short lists of what can be selected from.
func catalogViews() []*supply.View {
	long := listing.Listing[entry]{
		Name: "CATALOG",
		Doc:  "Tables, views, synonyms and sequences.",
		Rows: ofType(catalog.TypeTable, catalog.TypeView, catalog.TypeSynonym, catalog.TypeSequence),
		Columns: []listing.Column[entry]{
			listing.Name("OWNER", entry.owner),
			listing.Name("TABLE_NAME", entry.objectName),
			listing.Word("TABLE_TYPE", entry.objectType),
		},
	}
	old := listing.Listing[entry]{
		Name: "TAB",
		Doc:  "The user's tables, views and synonyms.",
		Rows: func(scan *supply.Scan) iter.Seq[entry] {
			scan.Reach = supply.User
			return entries(scan, catalog.TypeTable, catalog.TypeView, catalog.TypeSynonym)
		},
		Columns: []listing.Column[entry]{
			listing.Name("TNAME", entry.objectName),
			listing.Word("TABTYPE", entry.objectType),
			listing.Null[entry]("CLUSTERID", value.NumberType),
		},
	}
	return slices.Concat(long.Views(), old.View())
}

func synonyms() listing.Listing[entry] {
	synonym := func(e entry) *catalog.Synonym {
		def, _ := catalog.Synonyms.Of(e.object)
		return def.Body
	}
	return listing.Listing[entry]{
		Name: "SYNONYMS",
		Doc:  "Synonyms and what they stand for.",
		Rows: ofType(catalog.TypeSynonym),
		Columns: []listing.Column[entry]{
			listing.Name("OWNER", entry.owner),
			listing.Name("SYNONYM_NAME", entry.objectName),
			listing.Name("TABLE_OWNER", func(e entry) string { return synonym(e).Target.Schema }),
			listing.Name("TABLE_NAME", func(e entry) string { return synonym(e).Target.Name }),
			listing.Name("DB_LINK", func(e entry) string { return synonym(e).Link }),
		},
	}
}
