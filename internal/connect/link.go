package connect

import (
	"context"
	"slices"
	"strings"

	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/session"
	"github.com/aqsh-db/aqsh/internal/store"
)

// dialLink starts the session of a database link of t's database. Whoever wrote
// the link may be less trusted than whoever opened t, so dsn can widen nothing.
func (t Target) dialLink(ctx context.Context, dsn string, login session.Login) (session.Session, error) {
	parse := Parse
	if isEasyConnect(dsn) {
		parse = parseEasyConnect
	}
	other, err := parse(dsn)
	switch {
	case err != nil:
		return nil, err
	case other.InMemory():
		return nil, invalid("a database link cannot name :memory:")
	case len(other.AllowOutbound) > 0 || other.Server != nil && other.Server.CAFile != "":
		return nil, invalid("a database link takes no allow_outbound or tls_ca option")
	case other.Server != nil:
		other.Server.linkedFrom = &t
		for _, address := range other.Server.addresses() {
			if err := other.Server.mayReach(address); err != nil {
				return nil, err
			}
		}
	case other.Postgres != nil:
		return nil, ora.Unsupportedf("a database link to a postgres:// DSN").WithHint("serve that database, and link to its nodes with aq://")
	case !store.Exists(other.Dir):
		return nil, ora.Errorf(codeBadDSN, "could not resolve the connect identifier: the link names no server, and no directory that holds a database")
	}
	if login != (session.Login{}) {
		other.Login = session.Login{User: login.User, Password: login.Password}
	}
	if other.Logger = t.Logger; other.Server == nil {
		other.AllowOutbound = t.AllowOutbound
	}
	return connectOnce(ctx, other, link)
}

func (t Target) allows(address string) bool {
	return slices.ContainsFunc(t.AllowOutbound, func(allowed string) bool { return strings.EqualFold(allowed, address) })
}
