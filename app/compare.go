package app

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"slices"
	"strings"

	"mcploupe/app/document"
	"mcploupe/internal/base/human"
)

// Previous returns the latest run before this one that has a result, or nil.
func (r *Run) Previous() *Run {
	for _, other := range slices.Backward(r.runs.All) {
		if other.Number < r.Number && other.Result != nil {
			return other
		}
	}
	return nil
}

// Title tells a run from those of other items and servers.
func (r *Run) Title() string {
	return human.Line(fmt.Sprintf("%s, run %d", cmp.Or(r.Request.Name, r.Request.Method), r.Number), 200)
}

// Results returns all runs with a result, of each server, newest first.
func (a *App) Results() (all []*Run) {
	for _, server := range a.Servers {
		all = append(all, server.Sent.All...)
		for _, catalog := range server.Catalogs() {
			for _, item := range catalog.Items {
				all = append(all, item.Runs.All...)
			}
		}
	}
	all = slices.DeleteFunc(all, func(run *Run) bool { return run.Result == nil })
	slices.SortFunc(all, func(a, b *Run) int { return b.Started.Compare(a.Started) })
	return all
}

// ServerName names the server that the run went to.
func (r *Run) ServerName() string { return r.runs.server.Name }

// Comparison is how one result differs from another.
type Comparison struct {
	Diff   *document.Document
	Places int
}

// Compare works out in the background how a result differs from an earlier one.
func (a *App) Compare(earlier, later *Run, then func(Comparison)) {
	readEarlier, readLater := earlier.reader(), later.reader()
	Background(a, func() (comparison Comparison) {
		before, after := readEarlier(), readLater()
		if comparison.Diff, comparison.Places = document.DiffText(before.readable(), after.readable()); comparison.Places == 0 && before.Raw != nil && after.Raw != nil {
			comparison.Diff, comparison.Places = document.DiffText(string(before.Raw.Whole().Text), string(after.Raw.Whole().Text))
		}
		return comparison
	}, then)
}

// readable lays the content out as it is read: in the raw result, all the lines of a text are one.
func (r *Result) readable() string {
	var parts []string
	for _, block := range r.Blocks {
		if text := cmp.Or(block.Tree, block.Text); text != nil {
			parts = append(parts, string(text.Text))
		} else {
			parts = append(parts, fmt.Sprintf("[%s, checksum %08x]", block.Label, crc32.ChecksumIEEE(block.Data)))
		}
	}
	if r.Structured != nil {
		parts = append(parts, "[structured content]", string(r.Structured.Whole().Text))
	}
	if r.IsError {
		parts = append(parts, "[a tool error]")
	}
	return strings.Join(parts, "\n")
}
