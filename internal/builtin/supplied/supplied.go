// Package supplied lists the libraries that every database has.
package supplied

import (
	"sync"

	"github.com/aqsh-db/aqsh/internal/builtin"
	"github.com/aqsh-db/aqsh/internal/builtin/anydata"
	"github.com/aqsh-db/aqsh/internal/builtin/aq"
	"github.com/aqsh-db/aqsh/internal/builtin/aq/views"
	"github.com/aqsh-db/aqsh/internal/builtin/aqsh"
	"github.com/aqsh-db/aqsh/internal/builtin/control"
	"github.com/aqsh-db/aqsh/internal/builtin/dbmslob"
	"github.com/aqsh-db/aqsh/internal/builtin/dbmsoutput"
	"github.com/aqsh-db/aqsh/internal/builtin/dbmssql"
	"github.com/aqsh-db/aqsh/internal/builtin/dictionary"
	"github.com/aqsh-db/aqsh/internal/builtin/environment"
	"github.com/aqsh-db/aqsh/internal/builtin/general"
	"github.com/aqsh-db/aqsh/internal/builtin/jms"
	"github.com/aqsh-db/aqsh/internal/builtin/json"
	"github.com/aqsh-db/aqsh/internal/builtin/monitor"
	"github.com/aqsh-db/aqsh/internal/builtin/notify"
	"github.com/aqsh-db/aqsh/internal/builtin/propagate"
	"github.com/aqsh-db/aqsh/internal/builtin/scheduler"
	"github.com/aqsh-db/aqsh/internal/builtin/standard"
	"github.com/aqsh-db/aqsh/internal/builtin/utl"
	"github.com/aqsh-db/aqsh/internal/builtin/xml"
)

// Index returns the index of all that is supplied. Libraries start in this order.
var Index = sync.OnceValue(func() *builtin.Index {
	return builtin.NewIndex(
		control.Library(),
		standard.Library(),
		dbmsoutput.Library(),
		environment.Library(),
		utl.Library(),
		dbmslob.Library(),
		dbmssql.Library(),
		general.Library(),
		dictionary.Library(),
		jms.Library(),
		anydata.Library(),
		json.Library(),
		xml.Library(),
		scheduler.Library(),
		notify.Library(),
		propagate.Library(),
		aq.Library(), // after the libraries that observe queues
		aqsh.Library(),
		views.Library(),
		monitor.Library(),
	)
})
