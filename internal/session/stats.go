package session

import (
	"bytes"
	"context"
	"encoding/json"

	"github.com/aqsh-db/aqsh/stats"
)

// ReadStats returns the figures of a session's database.
func ReadStats(ctx context.Context, sess Session) (db stats.Database, err error) {
	var text bytes.Buffer
	if _, err = sess.Operate(ctx, Operation{Kind: Measure}, nil, &text); err == nil {
		err = json.Unmarshal(text.Bytes(), &db)
	}
	return db, err
}

// ReadStatsAs is like [ReadStats], in a session that lasts no longer than it
// takes. So whoever watches a directory does not keep its owner from leaving.
func ReadStatsAs(ctx context.Context, db Database, login Login) (stats.Database, error) {
	sess, err := db.Connect(ctx, login)
	if err != nil {
		return stats.Database{}, err
	}
	defer sess.Close()
	return ReadStats(ctx, sess)
}
