package change

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"mcploupe/internal/core/shape"
)

// covers reports whether every value of the narrow type is also of the wide type. "" is any type.
func covers(wide, narrow string) bool {
	return wide == "" || wide == narrow || wide == "number" && narrow == "integer"
}

func overlaps(a, b string) bool { return covers(a, b) || covers(b, a) }

func anyCovers(wide []string, narrow string) bool {
	return slices.ContainsFunc(wide, func(name string) bool { return covers(name, narrow) })
}

func coversAll(wide, narrow []string) bool {
	return !slices.ContainsFunc(narrow, func(name string) bool { return !anyCovers(wide, name) })
}

func typesOf(alternatives []shape.Alternative) (types []string) {
	for _, alternative := range alternatives {
		types = append(types, alternative.Type)
	}
	return union(types, nil)
}

func describeTypes(types []string) string {
	if slices.Contains(types, "") {
		return "any type"
	}
	return cmp.Or(strings.Join(types, " or "), "nothing")
}

// matchKeys identify an alternative across two versions of a schema, the most exact key first:
// its content, its constants and property names, its constants, its type.
type matchKeys [4]string

func matchKeysOf(alternative shape.Alternative) matchKeys {
	properties := alternative.Properties()
	slices.Sort(properties.Names)
	typeName := strings.Replace(alternative.Type, "integer", "number", 1)
	constants := typeName
	for _, name := range properties.Names {
		values := shape.Alternative{Parts: properties.Schemas[name]}.Values()
		if len(values) == 1 {
			constants += fmt.Sprint(name, values[0].Digest())
		}
	}
	var content shape.Digest
	if parts := alternative.Parts; len(parts) > 0 {
		content = parts[len(parts)-1].Digest()
	}
	return matchKeys{alternative.Type + string(content[:]), constants + fmt.Sprint(properties.Names), constants, typeName}
}

type alternativePair struct{ before, after shape.Alternative }

// match pairs each old alternative with the new one that it became, and returns the rest of each side.
func match(before, after []shape.Alternative) (pairs []alternativePair, removed, added []shape.Alternative) {
	if len(before) == 1 && len(after) == 1 {
		if overlaps(before[0].Type, after[0].Type) {
			pairs = []alternativePair{{before[0], after[0]}}
		}
		return pairs, nil, nil
	}
	for level := range len(matchKeys{}) {
		candidates := map[string][]int{}
		for i, alternative := range after {
			key := matchKeysOf(alternative)[level]
			candidates[key] = append(candidates[key], i)
		}
		removed, added = nil, nil
		paired := map[int]bool{}
		for _, alternative := range before {
			key := matchKeysOf(alternative)[level]
			if len(candidates[key]) == 0 {
				removed = append(removed, alternative)
				continue
			}
			i := candidates[key][0]
			candidates[key] = candidates[key][1:]
			paired[i] = true
			pairs = append(pairs, alternativePair{alternative, after[i]})
		}
		for i, alternative := range after {
			if !paired[i] {
				added = append(added, alternative)
			}
		}
		before, after = removed, added
	}
	return pairs, removed, added
}

// needsReport reports whether an unmatched alternative is a difference that comparing types and values misses:
// the other side allows its type, but only with constraints.
func needsReport(unmatched, others []shape.Alternative) bool {
	types := typesOf(others)
	unconstrained := typesOf(slices.DeleteFunc(slices.Clone(others), isConstrained))
	return slices.ContainsFunc(unmatched, func(one shape.Alternative) bool {
		return one.Values() == nil && anyCovers(types, one.Type) && !anyCovers(unconstrained, one.Type)
	})
}
