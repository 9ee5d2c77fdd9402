// Package jump ranks the choices of a search box, such as the command palette.
package jump

import (
	"slices"
	"strings"
)

// Choice is something that the user can pick.
type Choice struct {
	Name string
	// Alias is a second name to match, such as a resource's URI.
	Alias string
	// Kind says what it is, such as "tool of ledger".
	Kind string
	Do   func()
}

// How well a name matches, best first.
const (
	exact = iota
	prefix
	substring
	lettersInOrder
	noMatch
)

// Rank returns the choices that match a query, best first. Choices that match equally well keep their order.
func Rank(query string, choices []Choice) []Choice {
	query = strings.ToLower(strings.TrimSpace(query))
	if query == "" {
		return choices
	}
	var ranks [noMatch + 1][]Choice
	for _, choice := range choices {
		best := min(match(choice.Name, query), match(choice.Alias, query))
		ranks[best] = append(ranks[best], choice)
	}
	return slices.Concat(ranks[:noMatch]...)
}

func match(name, query string) int {
	name = strings.ToLower(name)
	switch {
	case name == query:
		return exact
	case strings.HasPrefix(name, query):
		return prefix
	case strings.Contains(name, query):
		return substring
	}
	for _, letter := range strings.ReplaceAll(query, " ", "") {
		_, rest, found := strings.Cut(name, string(letter))
		if !found {
			return noMatch
		}
		name = rest
	}
	return lettersInOrder
}
