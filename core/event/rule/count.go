package rule

import (
	"fmt"
	"reflect"
)

// passOver says why "after" or "times" leaves out a match, of which the first is 1. It returns "" if the rule acts.
func (s Spec) passOver(match int64) string {
	switch {
	case match <= s.After:
		return fmt.Sprintf(`Match %d is passed over: "after" is %d.`, match, s.After)
	case s.Times != nil && match-s.After > *s.Times:
		return fmt.Sprintf(`Match %d is passed over: "times" is %d.`, match, *s.Times)
	}
	return ""
}

// keepCounts lets each unchanged rule count on, so that editing one listener does not restart the others.
func keepCounts(old, rules []*Rule) {
	byName := map[string]*Rule{}
	for _, rule := range old {
		byName[rule.Name] = rule
	}
	for _, rule := range rules {
		previous := byName[rule.Name]
		if previous != nil && reflect.DeepEqual(previous.Spec, rule.Spec) {
			rule.matched = previous.matched
		}
	}
}
