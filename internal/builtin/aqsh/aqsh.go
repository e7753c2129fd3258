// Package aqsh supplies AQSH, the package behind the shell's SHOW QUEUES,
// PEEK, WHY and REDRIVE: what users of AQ otherwise write by hand.
//
// Anybody may call it. What it shows and moves is limited by the caller's
// privileges on each queue.
package aqsh

import (
	"slices"

	"github.com/aqsh-db/aqsh/catalog"
	"github.com/aqsh-db/aqsh/engine"
	"github.com/aqsh-db/aqsh/internal/builtin"
	"github.com/aqsh-db/aqsh/internal/builtin/define"
	"github.com/aqsh-db/aqsh/internal/builtin/listing"
	"github.com/aqsh-db/aqsh/internal/expr"
	"github.com/aqsh-db/aqsh/internal/state"
	"github.com/aqsh-db/aqsh/internal/value"
)

// Library returns the package and the types of its results.
func Library() builtin.Library {
	queue, consumer := define.Text("queue_name"), define.TextOr("consumer_name", "")
	condition := define.TextOr("condition", "")
	return builtin.Library{
		Classes: slices.Concat(
			summaries.classes("A queue and its depth, as AQSH.QUEUES returns it."),
			messages.classes("A message, as AQSH.PEEK returns it."),
			reasons.classes("Something that AQSH.WHY has found."),
		),
		Packages: []*builtin.Package{{
			Name: "AQSH",
			Doc:  "Shows what is in queues and why it is stuck, and moves failed messages back. Query its functions with TABLE().",
			Routines: []*expr.Routine{
				define.Lenient("QUEUES", "Lists the queues that you have a right on, with their depth in each state.",
					summaries.list, queues),
				define.Lenient("PEEK", "Lists the first messages of a queue, in the order of delivery, without taking them.",
					messages.list, peek, queue, consumer, define.NumberOr("max_messages", 10)),
				define.Lenient("WHY", "Says why a dequeue would find nothing.",
					reasons.list, why, queue, consumer),
				define.Lenient("REDRIVE", "Moves failed messages back to their queues, in the present transaction, and counts them.",
					value.NumberType, redrive, queue, condition),
				define.Lenient("REDRIVE", "Moves failed messages back to their queues, in the present transaction.",
					nil, redrive, queue, condition),
			},
		}},
	}
}

// result is the type of a function's result: a nested table with an object for each T.
type result[T any] struct {
	attributes []listing.Column[T]
	list       *value.Type
}

func newResult[T any](name string, attributes []listing.Column[T]) result[T] {
	object := &value.Type{Kind: value.KindObject, Schema: catalog.Sys, Name: name}
	for _, a := range attributes {
		object.Fields = append(object.Fields, value.Field{Name: a.Name, Type: a.Type})
	}
	list := &value.Type{Kind: value.KindCollection, Schema: catalog.Sys, Name: name + "_LIST", Shape: value.NestedTable, Elem: object}
	return result[T]{attributes, list}
}

func (r result[T]) classes(doc string) []*builtin.Class {
	return []*builtin.Class{{Type: r.list.Elem, Doc: doc}, {Type: r.list, Doc: "A table of " + r.list.Elem.Name + "."}}
}

func (r result[T]) of(items []T) value.Value {
	objects := make([]value.Value, len(items))
	for i, item := range items {
		fields := make([]value.Value, len(r.attributes))
		for i, attribute := range r.attributes {
			fields[i] = attribute.Get(item)
		}
		objects[i] = value.NewObject(r.list.Elem, fields)
	}
	return value.NewCollection(r.list, objects).Value()
}

// eachMessage visits the messages of a table as they are now.
func eachMessage(s *state.Session, table engine.Table, visit func(*engine.Row) error) error {
	snapshot := s.Tx.View()
	defer snapshot.Release()
	for row, err := range s.DB.Engine.Scan(s.Tx, snapshot, table, engine.ScanOptions{}) {
		if err == nil {
			err = s.Interrupted()
		}
		if err == nil {
			err = visit(row)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
