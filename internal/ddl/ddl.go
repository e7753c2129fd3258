// Package ddl runs the statements that define tables, indexes, sequences, views
// and synonyms.
//
// It checks names, privileges and Oracle's rules, and leaves keys and storage
// to package table. A statement that fails changes nothing. None commits: the
// caller does that, before and after.
//
// Read ddl.go first, then editor.go.
package ddl

import (
	"context"
	"errors"

	"github.com/aqsh-db/aqsh/catalog"
	"github.com/aqsh-db/aqsh/internal/ast"
	"github.com/aqsh-db/aqsh/internal/expr"
	"github.com/aqsh-db/aqsh/internal/query"
	"github.com/aqsh-db/aqsh/internal/session"
	"github.com/aqsh-db/aqsh/internal/state"
	"github.com/aqsh-db/aqsh/internal/table"
)

// Execute runs stmt if it is one of this package's.
func Execute(s *state.Session, stmt ast.Stmt) (res session.Result, handled bool, err error) {
	command, run := plan(stmt)
	if run == nil {
		return res, false, nil
	}
	before := s.Tx.Savepoint()
	r := &runner{s: s, ctx: s.Ctx, ed: s.Edit(), tables: query.Tables(s), rights: s.Rights(), result: session.Result{Command: command}}
	if err := run(r); err != nil {
		return res, true, expr.Placed(errors.Join(err, s.Tx.RollbackTo(before)), stmt)
	}
	return r.result, true, nil
}

// runner is what one statement works with.
type runner struct {
	s      *state.Session
	ctx    context.Context
	ed     *catalog.Editor
	tables *table.Session
	rights *catalog.Rights
	result session.Result
}

// plan returns a statement's command and the function that runs it, which is
// nil if the statement is another package's.
func plan(stmt ast.Stmt) (string, func(*runner) error) {
	switch n := stmt.(type) {
	case *ast.CreateTable:
		return "CREATE TABLE", with((*runner).createTable, n)
	case *ast.AlterTable:
		return "ALTER TABLE", with((*runner).alterTable, n)
	case *ast.Truncate:
		return "TRUNCATE TABLE", with((*runner).truncate, n)
	case *ast.CreateIndex:
		return "CREATE INDEX", with((*runner).createIndex, n)
	case *ast.CreateSequence:
		return "CREATE SEQUENCE", with((*runner).createSequence, n)
	case *ast.AlterSequence:
		return "ALTER SEQUENCE", with((*runner).alterSequence, n)
	case *ast.CreateView:
		return "CREATE VIEW", with((*runner).createView, n)
	case *ast.Compile:
		if n.Kind == ast.KindView {
			return "ALTER VIEW", with((*runner).compileView, n)
		}
	case *ast.CreateSynonym:
		return "CREATE SYNONYM", with((*runner).createSynonym, n)
	case *ast.Comment:
		return "COMMENT", with((*runner).comment, n)
	case *ast.Rename:
		if n.Index {
			return "ALTER INDEX", with((*runner).renameIndex, n)
		}
		return "RENAME", with((*runner).rename, n)
	case *ast.Drop:
		if _, ours := missing[string(n.Kind)]; ours {
			return "DROP " + string(n.Kind), with((*runner).drop, n)
		}
	}
	return "", nil
}

func with[T ast.Stmt](run func(*runner, T) error, stmt T) func(*runner) error {
	return func(r *runner) error { return run(r, stmt) }
}
