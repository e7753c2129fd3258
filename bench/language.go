package main

import (
	"bytes"
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"log/slog"
	"strconv"
	"strings"
	"time"

	"github.com/aqsh-db/aqsh/catalog"
	"github.com/aqsh-db/aqsh/engine"
	"github.com/aqsh-db/aqsh/internal/background"
	"github.com/aqsh-db/aqsh/internal/clock"
	"github.com/aqsh-db/aqsh/internal/store"
	"github.com/aqsh-db/aqsh/internal/txn"
)

// loops runs a loop of arithmetic and string work, and checks its result.
func loops(ctx context.Context, s system, length time.Duration) ([]sample, error) {
	db, ok := s.queue.(database)
	if !ok || s.name == served {
		return nil, nil
	}
	const n = 50_000
	want := 0
	for i := 1; i <= n; i++ {
		want = (want*31 + i + len(strings.ToUpper("der-"+strconv.Itoa(i)))) % 1000003
	}
	var w stopwatch
	began := time.Now()
	err := w.repeat(began.Add(length), func() error {
		got, err := db.loop(ctx, n)
		if err == nil && got != want {
			err = fmt.Errorf("the loop gave %d, not %d", got, want)
		}
		return err
	})
	return []sample{{loopRate, rate(n*len(w), began), nil}}, err
}

// blocks passes messages through a database in memory, with a commit for each
// enqueue and dequeue: by prepared blocks, and by calling the engine.
func (l *lab) blocks(context.Context) ([]turn, error) {
	timed := func(name string, with func(context.Context, func(roundTrip) error) error) turn {
		return turn{name, func(ctx context.Context) (samples []sample, err error) {
			err = with(ctx, func(pass roundTrip) error {
				var w stopwatch
				began := time.Now()
				err := w.repeat(began.Add(l.round), func() error {
					got, err := pass(filler)
					if err == nil && !bytes.Equal(got, filler) {
						err = errors.New("another message came back")
					}
					return err
				})
				samples = []sample{{blockTime, 1e6 / rate(len(w), began), w}}
				return err
			})
			return samples, err
		}}
	}
	return []turn{timed(embedded, withBlocks), timed("engine", withEngine)}, nil
}

type roundTrip func(message []byte) ([]byte, error)

func withBlocks(ctx context.Context, use func(roundTrip) error) error {
	a, err := connectAqsh(ctx, ":memory:")
	if err != nil {
		return err
	}
	defer a.db.Close()
	put, putErr := a.db.PrepareContext(ctx, `DECLARE o DBMS_AQ.ENQUEUE_OPTIONS_T; p DBMS_AQ.MESSAGE_PROPERTIES_T; id RAW(16);
		BEGIN DBMS_AQ.ENQUEUE('bench', o, p, :1, id); END;`)
	take, takeErr := a.db.PrepareContext(ctx, `DECLARE o DBMS_AQ.DEQUEUE_OPTIONS_T; p DBMS_AQ.MESSAGE_PROPERTIES_T; id RAW(16);
		BEGIN DBMS_AQ.DEQUEUE('bench', o, p, :1, id); END;`)
	if err := cmp.Or(putErr, takeErr); err != nil {
		return err
	}
	return use(func(message []byte) (got []byte, err error) {
		if _, err = put.ExecContext(ctx, message); err == nil {
			_, err = take.ExecContext(ctx, sql.Out{Dest: &got})
		}
		return got, err
	})
}

func withEngine(ctx context.Context, use func(roundTrip) error) error {
	s, err := store.OpenMemory()
	if err != nil {
		return err
	}
	defer s.Close()
	log := slog.New(slog.DiscardHandler)
	jobs := background.New(clock.Real(), log)
	txns, err := txn.Open(s, txn.Options{Clock: clock.Real(), Background: jobs})
	if err != nil {
		return err
	}
	defer txns.Close()
	defer jobs.Close(ctx)
	cat, err := catalog.Open(txns, clock.Real())
	if err != nil {
		return err
	}
	e, err := engine.Open(txns, cat, engine.Options{Background: jobs, Logger: log})
	if err != nil {
		return err
	}
	e.Start(nil)
	tx := txns.Begin(nil)
	q, err := createQueue(ctx, e, cat, tx)
	if err != nil {
		return err
	}
	var positions engine.Positions
	return use(func(message []byte) ([]byte, error) {
		_, err := e.Enqueue(ctx, tx, q, &engine.Message{Payload: message}, engine.EnqueueOptions{})
		if err = cmp.Or(err, tx.Commit()); err != nil {
			return nil, err
		}
		m, err := e.Dequeue(ctx, tx, q, engine.DequeueOptions{Positions: &positions})
		if err != nil {
			return nil, err
		}
		return m.Payload, tx.Commit()
	})
}

func createQueue(ctx context.Context, e *engine.Engine, cat *catalog.Catalog, tx *txn.Tx) (engine.Queue, error) {
	table, name := catalog.Name{Schema: "AQ", Name: "BENCH_QT"}, catalog.Name{Schema: "AQ", Name: "BENCH"}
	_, tableErr := e.CreateTable(ctx, cat.Edit(tx, catalog.Forever), table, engine.TableSpec{})
	_, queueErr := e.CreateQueue(ctx, cat.Edit(tx, catalog.Forever), name, table, engine.QueueSpec{})
	if err := cmp.Or(tableErr, queueErr, tx.Commit(), e.StartQueue(ctx, tx, name, engine.Directions{Enqueue: true, Dequeue: true})); err != nil {
		return engine.Queue{}, err
	}
	return engine.FindQueue(cat.View(nil), name)
}
