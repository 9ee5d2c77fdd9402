package change

import (
	"cmp"
	"context"

	"mcploupe/core/capture"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
)

// The kinds of change that only captures have.
const (
	Capability Kind = "capability"
	Answer     Kind = "answer"
)

// Report is how two captures differ.
type Report struct {
	Changes []Change
	// Paired counts the requests that both have, and OnlyBefore and OnlyAfter those with no partner.
	Paired, OnlyBefore, OnlyAfter int
}

// Captures returns the changes that Compare finds.
func Captures(ctx context.Context, before, after *capture.Store) ([]Change, error) {
	report, err := Compare(ctx, before, after)
	return report.Changes, err
}

// Compare finds the capabilities, the entries of lists and the answers that differ between two captures.
func Compare(ctx context.Context, before, after *capture.Store) (report Report, err error) {
	old, err := readRecording(ctx, before)
	if err != nil {
		return report, err
	}
	now, err := readRecording(ctx, after)
	if err != nil {
		return report, err
	}
	acrossEras := old.stateless != now.stateless
	report.Changes = compareCapabilities(old.capabilities, now.capabilities, acrossEras)
	for _, list := range lists {
		if old.listings[list.method] != nil && now.listings[list.method] != nil {
			was, oldErr := old.entries(list, acrossEras)
			is, err := now.entries(list, acrossEras)
			if err = cmp.Or(oldErr, err); err != nil {
				return Report{}, err
			}
			report.Changes = append(report.Changes, Catalogs(was, is)...)
		}
	}
	if err := report.compareAnswers(ctx, old, now); err != nil {
		return Report{}, err
	}
	return report, nil
}

func compareCapabilities(before, after rawjson.Value, acrossEras bool) (changes []Change) {
	if before == nil || after == nil {
		return nil
	}
	was, is := parse(before), parse(after)
	for _, name := range union(was.names, is.names) {
		old, now := was.get(name), is.get(name)
		change := Change{Kind: Capability, Key: name, What: Changed, Before: old.or().raw, After: now.or().raw}
		switch {
		case old.same(now), acrossEras && (name == "tasks" || name == "extensions"): // each era has one of the two
			continue
		case old == nil:
			change.What = Added
		case now == nil:
			change.What = Removed
		default:
			if change.Details = compareFeatures(old, now, ""); change.Details == nil {
				continue
			}
		}
		changes = append(changes, change)
	}
	return changes
}

// compareFeatures takes false to be the same as missing.
func compareFeatures(before, after *node, path string) (details []Detail) {
	offered := func(feature *node) bool { return feature != nil && feature.kind() != 'f' && feature.kind() != 'n' }
	for _, name := range union(before.names, after.names) {
		old, now, feature := before.get(name), after.get(name), path+human.Line(name, maxShown)
		switch {
		case old.same(now), !offered(old) && !offered(now):
		case !offered(now):
			details = append(details, Detail{feature + " is no longer offered", true})
		case !offered(old):
			details = append(details, Detail{Text: feature + " is now offered"})
		case old.kind() == '{' && now.kind() == '{':
			details = append(details, compareFeatures(old, now, feature+".")...)
		default:
			details = append(details, Detail{Text: feature + " changed"})
		}
	}
	return details
}
