package change

import (
	"cmp"
	"strings"

	"mcploupe/internal/base/human"
	"mcploupe/internal/core/shape"
)

// valueSet is what a schema allows: the values that it lists, and any value of its open types.
type valueSet struct {
	values    []*shape.Node
	listed    map[shape.Digest]bool
	openTypes []string
}

func valueSetOf(alternatives []shape.Alternative) valueSet {
	set := valueSet{listed: map[shape.Digest]bool{}}
	for _, alternative := range alternatives {
		values := alternative.Values()
		switch {
		case values != nil:
		case alternative.Type == "boolean":
			values = shape.Parse([]byte("[true,false]")).Elements()
		case alternative.Type == "null":
			values = shape.Parse([]byte("[null]")).Elements()
		default:
			set.openTypes = append(set.openTypes, alternative.Type)
		}
		for _, value := range values {
			if !set.listed[value.Digest()] && covers(alternative.Type, value.Type()) {
				set.listed[value.Digest()] = true
				set.values = append(set.values, value)
			}
		}
	}
	set.openTypes = union(set.openTypes, nil)
	return set
}

// describeExtra lists what s allows and other does not. It leaves out types that other lacks,
// since those are reported as a change of type.
func (s valueSet) describeExtra(other valueSet, otherTypes []string) string {
	onlyListed := func(typeName string) bool {
		return anyCovers(otherTypes, typeName) && !anyCovers(other.openTypes, typeName)
	}
	var extra []string
	for _, typeName := range s.openTypes {
		if onlyListed(typeName) {
			extra = append(extra, "an arbitrary "+cmp.Or(typeName, "value"))
		}
	}
	for _, value := range s.values {
		if !other.listed[value.Digest()] && onlyListed(value.Type()) {
			extra = append(extra, show(value))
		}
	}
	return human.Cut(strings.Join(extra, ", "), 2*maxShown)
}

func (c *comparison) compareValues(path string, before, after []shape.Alternative) {
	was := valueSetOf(before)
	is := valueSetOf(after)
	c.before.Budget -= len(was.values) + len(is.values)
	if lost := was.describeExtra(is, typesOf(after)); lost != "" {
		c.report(path, effect{narrows: true}, "can no longer be %s", lost)
	}
	if gained := is.describeExtra(was, typesOf(before)); gained != "" {
		c.report(path, effect{widens: true}, "can now be %s", gained)
	}
}
