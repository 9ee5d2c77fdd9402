package agent

import (
	"context"
	"fmt"
	"sync"
	"time"

	"mcploupe/app/change"
	"mcploupe/app/listing"
	"mcploupe/core/client"
	"mcploupe/internal/base/human"
)

// listTimeout keeps a list that never comes from holding up a start.
const listTimeout = 10 * time.Second

// catalog is what the server listed last.
type catalog struct {
	mu      sync.Mutex
	entries map[listing.Kind][]change.Entry
}

// catalogUpdate is the outcome of listing everything again.
type catalogUpdate struct {
	// counts are such as "3 tools".
	counts  []string
	changes []change.Change
	faults  []string
	// first says that there was nothing to compare with.
	first bool
}

// refresh lists everything. A list that fails keeps its entries, so that they do not count as removed.
func (c *catalog) refresh(ctx context.Context, connected *client.Client) (update catalogUpdate) {
	c.mu.Lock()
	defer c.mu.Unlock()
	update.first = c.entries == nil
	if update.first {
		c.entries = map[listing.Kind][]change.Entry{}
	}
	for _, kind := range listing.CatalogKinds {
		entries, err := fetchEntries(ctx, connected, kind)
		if err != nil {
			update.faults = append(update.faults, fmt.Sprintf("Could not list the %ss: %s", kind, err))
			continue
		}
		if len(entries) > 0 || kind == listing.Tool {
			update.counts = append(update.counts, human.Count(len(entries), string(kind)))
		}
		update.changes = append(update.changes, change.Catalogs(c.entries[kind], entries)...)
		c.entries[kind] = entries
	}
	return update
}

func fetchEntries(ctx context.Context, connected *client.Client, kind listing.Kind) (entries []change.Entry, err error) {
	ctx, cancel := connected.WithTimeout(ctx, listTimeout)
	defer cancel()
	list, err := listing.FetchOffered(ctx, connected, kind)
	for _, entry := range list.Entries {
		entries = append(entries, change.Entry{Kind: change.Kind(kind), Key: entry.Key, Raw: entry.Raw})
	}
	return entries, err
}

func (u catalogUpdate) describeChanges() (lines []string) {
	if u.first {
		return []string{"This is its first start, so there is nothing to compare with."}
	}
	if len(u.changes) == 0 && len(u.faults) == 0 {
		return []string{"Its tools, resources and prompts are listed as before."}
	}
	for _, one := range u.changes {
		line := fmt.Sprintf("%s %s %s", one.What, one.Kind, one.Key)
		if len(one.Details) > 0 {
			line += ": " + one.Summary()
		}
		if one.Breaking() {
			line += " (breaking)"
		}
		lines = append(lines, line)
	}
	return lines
}
