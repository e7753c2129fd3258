package interp

import (
	"cmp"
	"context"
	"log/slog"

	"github.com/aqsh-db/aqsh/internal/ora"
	"github.com/aqsh-db/aqsh/internal/session"
	"github.com/aqsh-db/aqsh/internal/store"
)

// Config says which database to open, and how. The zero Config opens an empty
// one in memory.
type Config struct {
	// Dir is the database's directory. If it is empty, nothing is kept.
	Dir string

	// Store, if it is set, is used in place of a directory, and is closed with the
	// database. It is how a postgres:// DSN is opened.
	Store store.Store

	// VirtualTime makes sleeps and waits take no real time: the clock jumps to
	// the next deadline. It needs a database in memory.
	VirtualTime bool

	// Compatible is what CREATE_QUEUE_TABLE assumes when it is not told. "8.0"
	// selects Oracle8's rules. The default is current Oracle's.
	Compatible string

	// Logger is given what Oracle writes to its alert log. The default discards it.
	Logger *slog.Logger

	// AllowOutbound lists the HOST:PORT pairs that HTTP and mail callbacks and
	// database links may reach. The default is none.
	AllowOutbound []string

	// Dial starts a session in the database that a link's DSN names, as the DSN's
	// own user if login is zero. Without it links can be created but not used.
	Dial func(ctx context.Context, dsn string, login session.Login) (session.Session, error)

	// MaxTransactionBytes limits one transaction. The default is 256 MiB.
	MaxTransactionBytes int64

	// MaxSessionBytes limits the variables of one session. The default is 256 MiB.
	MaxSessionBytes int64

	// MaxIndexBytes limits the memory that orders waiting messages. Past it,
	// enqueues are refused and dequeues go on. The default is 2 GiB.
	MaxIndexBytes int64
}

const defaultSessionBytes = 256 << 20

// checked returns cfg with its defaults filled in.
func (cfg Config) checked() (Config, error) {
	if cfg.VirtualTime && cfg.Dir != "" {
		return cfg, ora.Errorf(96, "virtual time needs a database in memory, since stored times would lie in the future")
	}
	if min(cfg.MaxTransactionBytes, cfg.MaxSessionBytes, cfg.MaxIndexBytes) < 0 {
		return cfg, ora.Errorf(96, "a size limit cannot be negative")
	}
	cfg.MaxSessionBytes = cmp.Or(cfg.MaxSessionBytes, defaultSessionBytes)
	cfg.Logger = cmp.Or(cfg.Logger, slog.New(slog.DiscardHandler))
	return cfg, nil
}
