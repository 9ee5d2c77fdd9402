package change

import (
	"cmp"
	"context"

	"mcploupe/core/capture"
	"mcploupe/internal/base/human"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/shape"
)

// The kinds of change that only captures have.
const (
	Capability Kind = "capability"
	Answer     Kind = "answer"
)

// Report is how two captures differ.
type Report struct {
	Changes []Change
	// Paired counts the requests that both have, and OnlyBefore and OnlyAfter the unmatched ones.
	Paired, OnlyBefore, OnlyAfter int
	// Unanswered counts the paired requests that got no reply in either.
	Unanswered int
	// Lists counts the lists that both have in full, and Capabilities says that both have those.
	Lists        int
	Capabilities bool
	// UnmatchedLists counts the lists that only one has in full.
	UnmatchedLists int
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
	// If only one capture is stateless, differences that come from the protocol version are left out.
	acrossEras := old.stateless != now.stateless
	report.Changes = compareCapabilities(old.capabilities, now.capabilities, acrossEras)
	report.Capabilities = old.capabilities != nil && now.capabilities != nil
	for _, list := range lists {
		if old.listings[list.method] != nil && now.listings[list.method] != nil {
			was, oldErr := old.entries(list, acrossEras)
			is, newErr := now.entries(list, acrossEras)
			if err := cmp.Or(oldErr, newErr); err != nil {
				return Report{}, err
			}
			report.Lists++
			report.Changes = append(report.Changes, Catalogs(was, is)...)
		} else if old.listings[list.method] != nil || now.listings[list.method] != nil {
			report.UnmatchedLists++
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
	was := shape.Parse(before)
	is := shape.Parse(after)
	for _, name := range union(was.Names(), is.Names()) {
		old := was.Get(name)
		now := is.Get(name)
		change := Change{Kind: Capability, Key: name, What: Changed, Before: old.Raw(), After: now.Raw()}
		switch {
		case old.Equal(now), acrossEras && (name == "tasks" || name == "extensions"): // each era has one of the two
			continue
		case old == nil:
			change.What = Added
		case now == nil:
			change.What = Removed
		default:
			change.Details = compareFeatures(old, now, "")
			if change.Details == nil {
				continue
			}
		}
		changes = append(changes, change)
	}
	return changes
}

// compareFeatures compares the members of a capability. False and null count as missing.
func compareFeatures(before, after *shape.Node, path string) (details []Detail) {
	offered := func(feature *shape.Node) bool {
		return feature != nil && feature.Kind() != 'f' && feature.Kind() != 'n'
	}
	for _, name := range union(before.Names(), after.Names()) {
		old := before.Get(name)
		now := after.Get(name)
		feature := path + human.Line(name, maxShown)
		switch {
		case old.Equal(now), !offered(old) && !offered(now):
		case !offered(now):
			details = append(details, Detail{feature + " is no longer offered", true})
		case !offered(old):
			details = append(details, Detail{Text: feature + " is now offered"})
		case old.Kind() == '{' && now.Kind() == '{':
			details = append(details, compareFeatures(old, now, feature+".")...)
		default:
			details = append(details, Detail{Text: feature + " changed"})
		}
	}
	return details
}
