package eventlog

import (
	"cmp"
	"context"
	"slices"

	"mcploupe/core/capture"
	"mcploupe/internal/base/secret"
)

// load reads a whole capture. It calls added with each record and the index of its row.
func load(
	ctx context.Context, store *capture.Store, filter Filter, secrets secret.Set, added func(*capture.Record, int),
) (*table, *matcher, error) {
	rows := newTable()
	rows.secrets.Store(&secrets)
	matcher := newMatcher(filter, 0)
	var changed []int
	for block := range readBlocks(store, 0) {
		if err := cmp.Or(block.err, ctx.Err()); err != nil {
			return nil, nil, err
		}
		for i := range block.entries {
			entry := &block.entries[i]
			changed = rows.add(changed[:0], entry)
			matcher.scan(entry.position, entry.Raw)
			added(&entry.Record, changed[0])
		}
	}
	return rows, matcher, nil
}

// EachRow calls yield for each row of a capture that passes a filter.
func EachRow(ctx context.Context, store *capture.Store, filter Filter, yield func(Row)) error {
	return EachMaskedRow(ctx, store, filter, secret.Set{}, yield)
}

// EachMaskedRow is EachRow for a capture whose server's secrets are known.
func EachMaskedRow(ctx context.Context, store *capture.Store, filter Filter, secrets secret.Set, yield func(Row)) error {
	rows, matcher, err := load(ctx, store, filter, secrets, func(*capture.Record, int) {})
	if err != nil {
		return err
	}
	return rows.eachMatch(ctx, matcher, yield)
}

// EachRowAndRecord is EachRow that first shows every record to seen, which saves decoding the capture again.
func EachRowAndRecord(
	ctx context.Context, store *capture.Store, filter Filter, seen func(*capture.Record), yield func(Row),
) error {
	rows, matcher, err := load(ctx, store, filter, secret.Set{}, func(record *capture.Record, _ int) { seen(record) })
	if err != nil {
		return err
	}
	return rows.eachMatch(ctx, matcher, yield)
}

func (t *table) eachMatch(ctx context.Context, matcher *matcher, yield func(Row)) error {
	var buffers scratch
	var row Row
	for index := range t.len() {
		row = t.rowFields(index)
		if matcher.passes(&t.packedRows, index, &row, &buffers) {
			yield(t.row(index))
		}
		if err := ctx.Err(); err != nil {
			return err
		}
	}
	return nil
}

// EachRecord calls yield for each record that passes a filter. The filter sees the
// record's own kind, direction and step, and otherwise the record's row.
func EachRecord(
	ctx context.Context, store *capture.Store, filter Filter, yield func(position int64, record capture.Record) error,
) error {
	last := store.Len()
	passes, err := recordTest(ctx, store, filter)
	if err != nil {
		return err
	}
	records := make([]capture.Record, blockRecords)
	for position := int64(1); position <= last; {
		count, err := store.ReadRecords(position, records[:min(blockRecords, last-position+1)])
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return err
		}
		for i := range count {
			if passes(position, &records[i]) {
				if err := yield(position, records[i]); err != nil {
					return err
				}
			}
			position++
		}
	}
	return ctx.Err()
}

// recordTest returns a function that applies a filter to one record. It reads the whole capture, unless the filter is empty.
func recordTest(ctx context.Context, store *capture.Store, filter Filter) (func(int64, *capture.Record) bool, error) {
	if len(filter.terms)+len(filter.steps)+len(filter.texts) == 0 {
		return func(int64, *capture.Record) bool { return true }, nil
	}
	rowOf := make([]uint32, 0, store.Len())
	noteRow := func(_ *capture.Record, index int) { rowOf = append(rowOf, uint32(index)) }
	rows, matcher, err := load(ctx, store, filter, secret.Set{}, noteRow)
	if err != nil {
		return nil, err
	}
	var buffers scratch
	var row Row
	return func(position int64, record *capture.Record) bool {
		row = rows.row(int(rowOf[position-1]))
		row.Kind = record.Kind
		row.Dir = record.Dir
		if record.Event != "" || record.Kind == capture.KindHandler {
			row.Steps = slices.DeleteFunc(row.Steps, func(step Step) bool { return step.Position != position })
		}
		return matcher.matches(&row, &buffers)
	}, nil
}
