package monitor

import (
	"regexp"
	"slices"
	"strconv"
	"sync"

	"github.com/aqsh-db/aqsh/internal/ast"
	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/state"
)

func execute(s *state.Session, stmt ast.Stmt) (command string, handled bool, err error) {
	if kill, ok := stmt.(*ast.KillSession); ok {
		return "ALTER SYSTEM", true, killSession(s, kill.Session)
	}
	return "", false, nil
}

var sessionName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^\s*(\d{1,9})\s*,\s*(\d{1,9})\s*(?:,\s*@\s*1\s*)?$`)
})

func killSession(s *state.Session, name string) error {
	const where = "V$SESSION has each session's SID and SERIAL#"
	if err := s.Rights().Require("ALTER SYSTEM"); err != nil {
		return err
	}
	numbers := sessionName().FindStringSubmatch(name)
	if numbers == nil {
		return ora.Errorf(26, "missing or invalid session ID").WithHint("write 'SID,SERIAL#'; %s", where)
	}
	id, _ := strconv.Atoi(numbers[1]) // nine digits always fit
	number, _ := strconv.Atoi(numbers[2])
	all := s.DB.Sessions()
	switch i := slices.IndexFunc(all, func(o *state.Session) bool { return o.ID == id && serial(o) == number }); {
	case i < 0:
		return ora.Errorf(30, "User session ID does not exist.").WithHint(where)
	case all[i] == s:
		return ora.Errorf(27, "cannot kill current session")
	case all[i].Background:
		return ora.Errorf(29, "session is not a user session").WithHint("it runs a job, a callback or propagation; DBMS_SCHEDULER.STOP_JOB ends a job")
	default:
		s.DB.Log.Info("session killed", "session", id, "user", all[i].User, "by", s.User)
		return s.DB.Kill(s.Ctx, all[i])
	}
}
