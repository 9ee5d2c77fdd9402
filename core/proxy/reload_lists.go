package proxy

import (
	"context"
	"slices"
	"strings"

	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
)

const (
	// maxPages bounds the pages of a list that are compared.
	maxPages = 1000
	// maxReadings bounds how often the lists are read, for a new process that keeps announcing changes.
	maxReadings = 3
)

// listKind is what one notification announces.
type listKind struct {
	capability, notification string
	// filter is its name in subscriptions/listen.
	filter  string
	methods []string
}

var listKinds = []listKind{
	{"tools", schema.NotifyToolsChanged, "toolsListChanged", []string{schema.MethodListTools}},
	{"prompts", schema.NotifyPromptsChanged, "promptsListChanged", []string{schema.MethodListPrompts}},
	{
		"resources", schema.NotifyResourcesChanged, "resourcesListChanged",
		[]string{schema.MethodListResources, schema.MethodListTemplates},
	},
}

// itemsKeys says where the result of each method has its items.
var itemsKeys = map[string]string{
	schema.MethodListTools:     "tools",
	schema.MethodListPrompts:   "prompts",
	schema.MethodListResources: "resources",
	schema.MethodListTemplates: "resourceTemplates",
}

// offeredIn reports whether the result of a handshake declares the list. With no handshake, any list may exist.
func (k listKind) offeredIn(declared rawjson.Value) bool {
	return declared == nil || rawjson.Get(declared, "capabilities", k.capability) != nil
}

// readFirstLists gives the first restart something to compare with, for lists that the client does not ask for.
// It waits until the client can be told of changes. The caller holds the lock.
func (r *reloader) readFirstLists() {
	p := r.current
	if !r.tap.config.Watched || r.restarting || p == nil || p.listed {
		return
	}
	hasSession := r.state.initialize != nil && r.state.initialized
	if !hasSession && (r.state.meta == nil || !slices.ContainsFunc(r.state.kept, r.needsSubscription)) {
		return
	}
	p.listed = true
	declared := r.state.declared
	r.background.start(0, func() {
		lists, _ := r.readLists(p.ctx, p, declared) // it fails only when the process ends
		r.mu.Lock()
		defer r.mu.Unlock()
		for method, sum := range lists {
			if _, known := r.state.lists[method]; !known {
				r.state.lists[method] = sum
			}
		}
	})
}

// readSettledLists reads a new process's lists, and again if it announces a change meanwhile.
func (r *reloader) readSettledLists(
	ctx context.Context, p *serverProcess, declared rawjson.Value,
) (lists map[string]digest, err error) {
	for reading := 1; ; reading++ {
		lists, err = r.readLists(ctx, p, declared)
		r.mu.Lock()
		settled := !p.listsStale || reading == maxReadings
		p.listsStale = false
		p.listed = settled
		r.mu.Unlock()
		if err != nil || settled {
			return lists, err
		}
	}
}

// readLists returns a digest of each list, by method. One that is not declared or is refused counts as empty.
func (r *reloader) readLists(ctx context.Context, p *serverProcess, declared rawjson.Value) (map[string]digest, error) {
	lists := map[string]digest{}
	for _, kind := range listKinds {
		for _, method := range kind.methods {
			lists[method] = digest{}
			if !kind.offeredIn(declared) {
				continue
			}
			sum, err := r.readList(ctx, p, method)
			if err != nil {
				return nil, err
			}
			lists[method] = sum
		}
	}
	return lists, nil
}

func (r *reloader) readList(ctx context.Context, p *serverProcess, method string) (sum digest, err error) {
	var params rawjson.Value
	for range maxPages {
		reply, err := r.ask(ctx, p, method, params)
		if err != nil {
			return sum, err
		}
		page := rawjson.Members(reply.Result)
		sum = sum.with(page.Get(itemsKeys[method]))
		if page.Text("nextCursor") == "" {
			break
		}
		params = rawjson.Set(nil, page.Get("nextCursor"), "cursor")
	}
	return sum, nil
}

// announceLists tells the client about each list that differs from what it was.
func (r *reloader) announceLists(lists map[string]digest) {
	var changed []string
	var notifications [][]byte
	r.mu.Lock()
	differs := func(method string) bool {
		before, known := r.state.lists[method]
		return known && before != lists[method]
	}
	for _, kind := range listKinds {
		if kind.offeredIn(r.state.declared) && slices.ContainsFunc(kind.methods, differs) {
			changed = append(changed, kind.capability)
			notifications = append(notifications, r.state.notificationsOf(kind)...)
		}
	}
	r.state.lists = lists
	r.mu.Unlock()

	switch {
	case len(changed) == 0:
		r.say("restarted the server. No list changed")
	case len(notifications) == 0:
		r.say("restarted the server. Its " + strings.Join(changed, " and ") + " changed, but the client has not subscribed")
	default:
		r.say("restarted the server. Its " + strings.Join(changed, " and ") + " changed")
	}
	for _, raw := range notifications {
		r.tellClient(raw)
	}
}

// notificationsOf returns what announces a change: on 2026-07-28, one notification for each subscription that asks.
func (s *sessionState) notificationsOf(kind listKind) (notifications [][]byte) {
	if s.initialize != nil {
		return [][]byte{jsonrpc.NewRequest("", kind.notification, nil)}
	}
	for _, kept := range s.kept {
		if kept.acknowledged && kept.asksFor(kind) {
			params := rawjson.Set(nil, rawjson.Value(kept.ID), "_meta", schema.MetaSubscriptionID)
			notifications = append(notifications, jsonrpc.NewRequest("", kind.notification, params))
		}
	}
	return notifications
}
