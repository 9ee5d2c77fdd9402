package app

import (
	"cmp"
	"slices"
	"strings"
)

// Destination is something to go to: an item, a server, or a command of the window.
type Destination struct {
	Name string
	// Kind says what it is, such as "tool of ledger".
	Kind   string
	Server *Server
	Item   *Item
	// Do is set for a command.
	Do func()
}

// Destinations returns all that can be gone to, the current server's items first.
func (a *App) Destinations() (all []Destination) {
	servers := slices.Clone(a.Servers)
	if at := slices.Index(servers, a.Current); at > 0 {
		servers[0], servers[at] = servers[at], servers[0]
	}
	for _, server := range servers {
		for _, catalog := range server.Catalogs() {
			for _, item := range catalog.Items {
				kind := string(item.Kind)
				if len(servers) > 1 {
					kind += " of " + server.Name
				}
				all = append(all, Destination{Name: item.Label(), Kind: kind, Server: server, Item: item})
			}
		}
	}
	for _, server := range servers {
		kind := map[State]string{Recorded: "capture"}[server.State]
		all = append(all, Destination{Name: server.Name, Kind: cmp.Or(kind, "server"), Server: server})
	}
	return all
}

// Rank returns what the query could mean: an exact name first, then its start,
// a part of it, and last its letters in order. A resource's URI counts as a name.
func Rank(query string, destinations []Destination) []Destination {
	query = strings.ToLower(strings.TrimSpace(query))
	var ranks [noMatch + 1][]Destination
	for _, destination := range destinations {
		best := rank(strings.ToLower(destination.Name), query)
		if destination.Item != nil {
			best = min(best, rank(destination.Item.lowerName, query))
		}
		ranks[best] = append(ranks[best], destination)
	}
	return slices.Concat(ranks[:noMatch]...)
}

const noMatch = 4

func rank(name, query string) int {
	switch {
	case query == "":
		return 1
	case name == query:
		return 0
	case strings.HasPrefix(name, query):
		return 1
	case strings.Contains(name, query):
		return 2
	}
	for _, letter := range strings.ReplaceAll(query, " ", "") {
		var found bool
		if _, name, found = strings.Cut(name, string(letter)); !found {
			return noMatch
		}
	}
	return 3
}
