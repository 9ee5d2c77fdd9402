package app

import (
	"slices"

	"mcploupe/app/catalog"
	"mcploupe/app/jump"
	"mcploupe/app/runs"
)

// ItemChoices returns the tools, resources and prompts of all open servers, the current server's first.
func (a *App) ItemChoices(show func(*Entry, *catalog.Item)) []jump.Choice {
	entries := slices.Clone(a.Entries)
	if at := slices.Index(entries, a.Current); at > 0 {
		entries[0], entries[at] = entries[at], entries[0]
	}
	var choices []jump.Choice
	for _, entry := range entries {
		for _, item := range entry.items() {
			kind := string(item.Kind)
			if len(entries) > 1 {
				kind += " of " + entry.Name()
			}
			showItem := func() { show(entry, item) }
			choices = append(choices, jump.Choice{Name: item.Label(), Alias: item.Key, Kind: kind, Do: showItem})
		}
	}
	return choices
}

// EntryChoices returns the saved servers, the taps and the open captures.
func (a *App) EntryChoices() []jump.Choice {
	var choices []jump.Choice
	for _, server := range a.Saved.Servers {
		choices = append(choices, jump.Choice{Name: server.Name, Kind: "server", Do: func() { a.Open(server) }})
	}
	for _, entry := range a.Entries {
		if entry.Client != nil {
			continue
		}
		choices = append(choices, jump.Choice{Name: entry.Name(), Kind: "capture", Do: func() {
			if a.IsOpen(entry) {
				a.Select(entry)
			}
		}})
	}
	return choices
}

func (e *Entry) items() []*catalog.Item {
	if e.Client == nil {
		return nil
	}
	catalogs := e.Client.Catalogs
	return slices.Concat(catalogs.Tools.Items, catalogs.Resources.Items, catalogs.Prompts.Items)
}

// Results returns the runs of all open servers that have a result, newest first.
func (a *App) Results() []*runs.Run {
	var all []*runs.Run
	for _, entry := range a.Entries {
		if entry.Client != nil {
			all = append(all, entry.Client.Custom.Runs.All...)
		}
		for _, item := range entry.items() {
			all = append(all, item.Runs.All...)
		}
	}
	all = slices.DeleteFunc(all, func(run *runs.Run) bool { return run.Result == nil })
	slices.SortFunc(all, func(a, b *runs.Run) int { return b.Started.Compare(a.Started) })
	return all
}
