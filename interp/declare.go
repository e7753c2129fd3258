package interp

import (
	"slices"

	"github.com/aqsh-db/aqsh/internal/ast"
	"github.com/aqsh-db/aqsh/internal/expr"
	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/value"
)

// declared is what a list of declarations does at run time.
type declared struct {
	steps   []placed     // give the variables their first values
	cursors []*expr.Expr // to close when the block ends
}

// declarations compiles the declarations of a block, or of a package if that is nil.
func (c *compiler) declarations(nodes []ast.Decl, block *ast.Block) declared {
	var d declared
	for _, node := range nodes {
		var init step
		switch n := node.(type) {
		case *ast.VarDecl:
			init = c.declareVar(n)
		case *ast.CursorDecl:
			var cursor *expr.Expr
			if cursor, init = c.declareCursor(n); cursor != nil {
				d.cursors = append(d.cursors, cursor)
			}
		case *ast.ExceptionDecl:
			c.declareException(n)
		case *ast.ExceptionInit:
			c.exceptionInit(n)
		case *ast.SubtypeDecl:
			c.declareType(n.Name, notNull(c.typeNamed(n.Type), n.NotNull))
		case *ast.TypeDecl:
			c.declareType(n.Name, c.localType(n))
		case *ast.Subprogram:
			c.declareSubprogram(n)
		case *ast.Pragma:
			c.pragma(n, block)
		}
		if init != nil {
			d.steps = append(d.steps, placed{init, node.Pos()})
		}
	}
	return d
}

func (c *compiler) pragma(n *ast.Pragma, block *ast.Block) {
	switch {
	case n.Name == "SERIALLY_REUSABLE" && c.pkg == nil:
		c.fail(ora.PLSf(708, "Pragma SERIALLY_REUSABLE must be declared in a package"), n)
	case n.Name == "SERIALLY_REUSABLE":
		c.pkg.instance.reusable = true
	case n.Name != "AUTONOMOUS_TRANSACTION": // advice to Oracle's compiler
	case block == nil || c.frame.outermost != ast.Stmt(block):
		c.fail(ora.PLSf(710, "Pragma AUTONOMOUS_TRANSACTION cannot be specified here"), n)
	default:
		c.frame.autonomous = true
	}
}

// typeNamed returns the type that n names, or nil after an error.
func (c *compiler) typeNamed(n *ast.TypeName) *value.Type {
	t, err := c.Type(n)
	if c.fail(err, n) {
		return nil
	}
	return t
}

var needLength = []string{"VARCHAR2", "VARCHAR", "NVARCHAR2", "STRING", "RAW"}

// storageType is typeNamed for something that holds a value, and so needs a length.
func (c *compiler) storageType(n *ast.TypeName, isNotNull bool) *value.Type {
	if n.Anchor == ast.NoAnchor && n.Size == nil && slices.Contains(needLength, n.Name()) {
		c.fail(ora.PLSf(215, "String length constraints must be in range (1 .. 32767)"), n)
		return nil
	}
	return notNull(c.typeNamed(n), isNotNull)
}

func notNull(t *value.Type, is bool) *value.Type {
	if t == nil || !is {
		return t
	}
	return t.WithNotNull()
}

// initializer compiles the first value of a variable or a record's field.
func (c *compiler) initializer(n *ast.VarDecl, t *value.Type) *expr.Expr {
	switch {
	case n.Default != nil:
		return c.valueAs(n.Default, t)
	case n.Constant:
		c.fail(ora.PLSf(322, "declaration of a constant '%s' must contain an initialization assignment", n.Name), n)
	case t.NotNull:
		c.fail(ora.PLSf(218, "a variable declared NOT NULL must have an initialization assignment"), n)
	}
	return c.Initial(t)
}

func (c *compiler) declareVar(n *ast.VarDecl) step {
	t := c.storageType(n.Type, n.NotNull)
	if t == nil {
		c.declare(n.Name, nil)
		return nil
	}
	first := c.initializer(n, t)
	if n.Constant && first.Const {
		c.declareVariable(n.Name, first)
		return nil
	}
	x := c.variable(t, n)
	if t.Kind == value.KindRecord && first.Const && !first.Value().IsNull() && c.pkg == nil {
		// Such are the options and properties around nearly every call of DBMS_AQ.
		c.declareVariable(n.Name, expr.CopiedOnWrite(x, first.Value()))
		return sharing(c.frame.size-1, first.Value())
	}
	if n.Constant {
		c.declareVariable(n.Name, x.ReadOnly())
	} else {
		c.declareVariable(n.Name, x)
	}
	return initialization(x, first)
}

// sharing puts v, uncopied, in a slot of the present frame.
func sharing(slot int, v value.Value) step {
	size := v.Size()
	return func(e *expr.Env) (jump, error) {
		e.Slots[slot] = v
		return proceed, e.Session.Memory.Grow(size)
	}
}

// initialization is an assignment of a value that has the variable's type already.
func initialization(x, first *expr.Expr) step {
	if !first.Const {
		return assignment(x, first)
	}
	v := first.Value()
	size := v.Size()
	return func(e *expr.Env) (jump, error) {
		ref, err := x.Ref(e)
		if err != nil {
			return proceed, err
		}
		*ref = v.Clone()
		return proceed, e.Session.Memory.Grow(size)
	}
}

func (c *compiler) declareType(name string, t *value.Type) {
	if t == nil {
		c.declare(name, nil)
		return
	}
	c.declare(name, &expr.Symbol{Type: t})
}

// localType compiles a TYPE in a block or a package. It returns nil after an error.
func (c *compiler) localType(n *ast.TypeDecl) *value.Type {
	var t *value.Type
	switch def := n.Def.(type) {
	case *ast.RefCursorDef:
		if def.Return != nil && c.typeNamed(def.Return) == nil {
			return nil
		}
		return expr.RefCursorType
	case *ast.RecordDef:
		t = c.recordType(def)
	case *ast.CollectionDef:
		t = c.collectionType(def)
	default:
		c.fail(ora.PLSf(540, "object not supported in this context"), n)
	}
	if t == nil {
		return nil
	}
	t.Name = n.Name
	if c.pkg != nil {
		t.Schema, t.Package = c.pkg.obj.Name.Schema, c.pkg.obj.Name.Name
	}
	return t
}

// addFields compiles the fields of a record or the attributes of an object.
func (c *compiler) addFields(t *value.Type, nodes []*ast.VarDecl) bool {
	before := len(c.src.errs)
	for _, n := range nodes {
		if t.FieldIndex(n.Name) >= 0 {
			c.fail(ora.PLSf(410, "duplicate fields in RECORD,TABLE or argument list are not permitted: %s", n.Name), n)
		}
		field := c.storageType(n.Type, n.NotNull)
		if field == nil {
			return false
		}
		t.Fields = append(t.Fields, value.Field{Name: n.Name, Type: field})
	}
	return len(c.src.errs) == before
}

func (c *compiler) recordType(n *ast.RecordDef) *value.Type {
	t := &value.Type{Kind: value.KindRecord}
	if !c.addFields(t, n.Fields) {
		return nil
	}
	for i, decl := range n.Fields {
		f := &t.Fields[i]
		if first := c.initializer(decl, f.Type); !first.Const {
			c.conn.program.setDefault(f, first)
		} else if decl.Default != nil {
			f.Default = first.Value()
		}
	}
	return t
}

func (c *compiler) collectionType(n *ast.CollectionDef) *value.Type {
	t := &value.Type{Kind: value.KindCollection, Elem: c.storageType(n.Elem, n.NotNull)}
	switch {
	case t.Elem == nil:
		return nil
	case n.Limit != nil:
		limit, err := c.StaticInt(n.Limit)
		if err == nil && limit < 1 {
			err = ora.PLSf(537, "A VARRAY must have a positive limit")
		}
		if c.fail(err, n.Limit) {
			return nil
		}
		t.Shape, t.Limit = value.Varray, limit
	case n.IndexBy != nil:
		if t.Shape, t.Key = value.Associative, c.storageType(n.IndexBy, false); t.Key == nil {
			return nil
		}
		if t.Key.Kind != value.KindString && t.Key.Range == nil {
			c.fail(ora.PLSf(315, "Implementation restriction: unsupported table index type"), n.IndexBy)
			return nil
		}
	}
	return t
}
