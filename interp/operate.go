package interp

import (
	"context"
	"errors"
	"io"

	"github.com/aqsh-db/aqsh/internal/backup"
	"github.com/aqsh-db/aqsh/internal/builtin/monitor"
	"github.com/aqsh-db/aqsh/internal/jsonlines"
	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/session"
	"github.com/aqsh-db/aqsh/internal/verify"
)

func (s *conn) Operate(ctx context.Context, op session.Operation, in io.Reader, out io.Writer) (sum session.Summary, err error) {
	err = s.call(ctx, func() error {
		sum, err = s.operate(op, in, out)
		return err
	})
	return sum, err
}

func (s *conn) operate(op session.Operation, in io.Reader, out io.Writer) (sum session.Summary, err error) {
	if (op.Kind == session.Backup || op.Kind == session.Verify) && !s.Rights().HasRole("DBA") {
		return sum, ora.Errorf(ora.CodePrivileges, "insufficient privileges: %s needs the DBA role", op.Kind)
	}
	switch op.Kind {
	case session.Backup:
		var info backup.Info
		info, err = backup.Write(s.Ctx, out, s.DB.Txns)
		sum.Bytes, sum.Taken = info.Bytes, info.Taken
	case session.Verify:
		sum, err = verify.Run(&s.Session, out)
	case session.Export:
		sum.Messages, err = jsonlines.Export(&s.Session, op.Queue, out)
	case session.Import:
		sum.Messages, err = jsonlines.Import(&s.Session, op.Queue, in)
	case session.Measure:
		err = monitor.Measure(&s.Session, out)
	default:
		err = ora.Unsupportedf("the operation %.40q", op.Kind)
	}
	return sum, err
}

// Restore makes cfg's database from a backup. The database must be new or hold
// nothing, and nobody may have it open. If Restore fails or is killed, the
// database is as it was.
func Restore(ctx context.Context, cfg Config, r io.Reader) (session.Summary, error) {
	cfg, err := cfg.checked()
	if err != nil {
		return session.Summary{}, err
	}
	target, err := openStore(cfg)
	if err != nil {
		return session.Summary{}, err
	}
	var info backup.Info
	if err = errors.Join(backup.Recover(target), backup.CheckEmpty(target)); err == nil {
		info, err = backup.Restore(ctx, target, r)
	}
	return session.Summary{Bytes: info.Bytes, Taken: info.Taken}, errors.Join(err, target.Close())
}
