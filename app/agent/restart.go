package agent

import (
	"context"
	"fmt"
	"strings"
	"sync"
	"time"

	"mcploupe/app/change"
	"mcploupe/app/listing"
	"mcploupe/app/problem"
	"mcploupe/core/client"
	"mcploupe/core/server"
	"mcploupe/internal/base/human"
)

// listTimeout keeps a list that never comes from holding up a start.
const listTimeout = 10 * time.Second

var comparedKinds = []listing.Kind{listing.Tool, listing.Resource, listing.Template, listing.Prompt}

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

// offers reports whether a server declares the capability or the extension that a list needs.
func offers(connected client.Server, kind listing.Kind) bool {
	switch kind {
	case listing.Tool:
		return connected.Capabilities.Tools != nil
	case listing.Resource, listing.Template:
		return connected.Capabilities.Resources != nil
	case listing.Prompt:
		return connected.Capabilities.Prompts != nil
	}
	return connected.HasExtension(kind.Extension())
}

// refresh lists everything. A list that fails keeps its entries, so that they do not count as removed.
func (c *catalog) refresh(ctx context.Context, connected *client.Client) (update catalogUpdate) {
	c.mu.Lock()
	defer c.mu.Unlock()
	update.first = c.entries == nil
	if update.first {
		c.entries = map[listing.Kind][]change.Entry{}
	}
	for _, kind := range comparedKinds {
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
	if !offers(connected.Server(), kind) {
		return nil, nil
	}
	ctx, cancel := connected.WithTimeout(ctx, listTimeout)
	defer cancel()
	list, err := listing.Fetch(ctx, connected, kind)
	if kind == listing.Template && problem.IsUnknownMethod(err) {
		return nil, nil
	}
	for _, entry := range list.Entries {
		entries = append(entries, change.Entry{Kind: change.Kind(kind), Key: entry.Key, Raw: entry.Raw})
	}
	return entries, err
}

func (s *session) restart(ctx context.Context, _ *server.Call) answer {
	unlock, err := s.lock(ctx)
	if err != nil {
		return s.explain(err)
	}
	defer unlock()
	if err := s.start(ctx); err != nil {
		return s.explain(err)
	}
	update := s.catalog.refresh(ctx, s.client)
	if cause := s.down.Load(); cause != nil {
		return s.explain(cause)
	}
	verb := "Restarted"
	if s.Target.URL != "" {
		verb = "Reconnected to"
	}
	lines := []string{fmt.Sprintf("%s %s: %s.", verb, s.identity(), strings.Join(update.counts, ", "))}
	lines = append(lines, update.describeChanges()...)
	return answer{text: strings.Join(append(lines, update.faults...), "\n"), failed: len(update.faults) > 0}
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
