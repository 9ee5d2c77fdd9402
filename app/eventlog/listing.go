package eventlog

import (
	"cmp"
	"context"
	"slices"

	"mcploupe/core/capture"
)

// load reads a whole capture. Added hears which row each record belongs to.
func load(ctx context.Context, store *capture.Store, filter Filter, added func(index int)) (*table, *chooser, error) {
	rows, chosen := newTable(), newChooser(filter, 0)
	var changed []int
	for block := range readBlocks(store, 0) {
		if err := cmp.Or(block.err, ctx.Err()); err != nil {
			return nil, nil, err
		}
		for i := range block.entries {
			entry := &block.entries[i]
			changed = rows.add(changed[:0], entry)
			chosen.note(entry.position, entry.Raw)
			added(changed[0])
		}
	}
	return rows, chosen, nil
}

// EachRow hands each row of a capture that passes a filter to take.
func EachRow(ctx context.Context, store *capture.Store, filter Filter, take func(Row)) error {
	rows, chosen, err := load(ctx, store, filter, func(int) {})
	var room scratch
	row := new(Row)
	for index := 0; err == nil && index < rows.len(); index++ {
		if *row = rows.head(index); chosen.passes(&rows.packedRows, index, row, &room) {
			take(rows.row(index))
		}
		err = ctx.Err()
	}
	return err
}

// EachRecord hands each record that passes a filter to take. A record has a kind,
// a direction and a step of its own, and the rest of its row.
func EachRecord(ctx context.Context, store *capture.Store, filter Filter, take func(position int64, record capture.Record) error) error {
	passes := func(int64, *capture.Record) bool { return true }
	last := store.Len()
	if len(filter.terms)+len(filter.steps)+len(filter.texts) > 0 {
		rowOf := make([]uint32, 0, last)
		rows, chosen, err := load(ctx, store, filter, func(index int) { rowOf = append(rowOf, uint32(index)) })
		if err != nil {
			return err
		}
		var room scratch
		row := new(Row)
		passes = func(position int64, record *capture.Record) bool {
			*row = rows.row(int(rowOf[position-1]))
			if row.Kind, row.Dir = record.Kind, record.Dir; record.Event != "" || record.Kind == capture.KindHandler {
				row.Steps = slices.DeleteFunc(row.Steps, func(step Step) bool { return step.Position != position })
			}
			return chosen.matches(row, &room)
		}
	}
	records := make([]capture.Record, blockRecords)
	for position := int64(1); position <= last; {
		count, err := store.ReadRecords(position, records[:min(blockRecords, last-position+1)])
		for i := 0; i < count && err == nil; i, position = i+1, position+1 {
			if passes(position, &records[i]) {
				err = take(position, records[i])
			}
		}
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
	}
	return nil
}
