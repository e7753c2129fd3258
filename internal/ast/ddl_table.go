package ast

// CreateTable is CREATE TABLE. With AS SELECT its Columns, if any, have no Type.
type CreateTable struct {
	At
	Name         ObjectName
	IfNotExists  bool
	Temporary    bool
	PreserveRows bool        // ON COMMIT PRESERVE ROWS
	Of           *ObjectName // the type of an object table
	Columns      []*ColumnDef
	// Constraints holds, in order, those written beside a column too.
	Constraints []*Constraint
	Query       *Query
}

// ColumnDef defines a column or, in ALTER TABLE, says what changes about one.
// Its constraints, NOT NULL included, are in the list beside it.
type ColumnDef struct {
	At
	Name          string
	Type          *TypeName
	Default       Expr
	DefaultText   Source
	DefaultOnNull bool
	Virtual       bool // Default is the column's expression: AS (expr)
	Invisible     bool
	Visible       bool // VISIBLE was written
	Identity      *Identity
	DropIdentity  bool
	Nullable      bool // NULL was written
}

// Identity is GENERATED ... AS IDENTITY.
type Identity struct {
	Always  bool
	OnNull  bool // BY DEFAULT ON NULL
	Options SequenceOptions
}

// ConstraintKind is a kind of constraint. Its numbers are stored, so add at the end.
type ConstraintKind uint8

// The kinds of constraint.
const (
	NotNull ConstraintKind = iota + 1
	Check
	PrimaryKey
	Unique
	ForeignKey
)

// DeleteRule says what deleting a parent row does to its children. Its numbers
// are stored too.
type DeleteRule uint8

// The delete rules.
const (
	NoAction DeleteRule = iota
	Cascade
	SetNull
)

// Constraint is an integrity constraint.
type Constraint struct {
	At
	Name    string
	Kind    ConstraintKind
	Columns []Ident // for a Check, the column it was written beside, if any

	Check     Expr
	CheckText Source

	References ObjectName
	RefColumns []Ident // empty means the primary key
	OnDelete   DeleteRule

	Disabled          bool
	NoValidate        bool
	Deferrable        bool
	InitiallyDeferred bool
}

// ForeignKeyOf returns the first foreign key that has a column, and the column's
// place in it.
func ForeignKeyOf(column string, constraints []*Constraint) (*Constraint, int) {
	for _, c := range constraints {
		for i, name := range c.Columns {
			if c.Kind == ForeignKey && name.Name == column {
				return c, i
			}
		}
	}
	return nil, -1
}

// AlterTable is ALTER TABLE. It has no Actions if all its clauses were physical.
type AlterTable struct {
	At
	Name     ObjectName
	IfExists bool
	Actions  []TableAction
}

// TableAction is an *AddColumns, *ModifyColumns, *DropColumns, *RenameColumn,
// *RenameTable, *DropConstraint, *RenameConstraint, *EnableConstraint,
// *ModifyConstraint, *EnableTriggers or *SetReadOnly.
type TableAction interface {
	Node
	tableAction()
}

// AddColumns is ADD, of columns, constraints or both.
type AddColumns struct {
	At
	Columns     []*ColumnDef
	Constraints []*Constraint
}

// ModifyColumns is MODIFY. Its Constraints are to be added.
type ModifyColumns struct {
	At
	Columns     []*ColumnDef
	Constraints []*Constraint
}

// DropColumns is DROP COLUMN or SET UNUSED.
type DropColumns struct {
	At
	Columns []Ident
	Cascade bool
}

// RenameColumn is RENAME COLUMN.
type RenameColumn struct {
	At
	From, To Ident
}

// RenameTable is RENAME TO.
type RenameTable struct {
	At
	To Ident
}

// ConstraintRef picks out a constraint: by Name, as the primary key, or as the
// unique key on some columns.
type ConstraintRef struct {
	Name       string
	PrimaryKey bool
	Unique     []Ident
}

// DropConstraint drops a constraint.
type DropConstraint struct {
	At
	Constraint           ConstraintRef
	Cascade              bool
	KeepIndex, DropIndex bool
}

// RenameConstraint is RENAME CONSTRAINT.
type RenameConstraint struct {
	At
	From, To Ident
}

// EnableConstraint enables or disables a constraint.
type EnableConstraint struct {
	At
	Constraint           ConstraintRef
	Enable               bool
	NoValidate           bool
	Cascade              bool
	KeepIndex, DropIndex bool
}

// ModifyConstraint is MODIFY CONSTRAINT. Its flags say what was written.
type ModifyConstraint struct {
	At
	Constraint ConstraintRef

	Enable, Disable      bool
	Validate, NoValidate bool
	Deferred, Immediate  bool // INITIALLY
	Cascade              bool
}

// SetReadOnly is READ ONLY or READ WRITE.
type SetReadOnly struct {
	At
	ReadOnly bool
}

// EnableTriggers is ENABLE ALL TRIGGERS or DISABLE ALL TRIGGERS.
type EnableTriggers struct {
	At
	Enable bool
}
