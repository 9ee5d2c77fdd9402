package change

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"mcploupe/core/capture"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/exchange"
)

// list is how the entries of one kind are listed.
type list struct {
	kind                Kind
	method, member, key string
}

var lists = []list{
	{Tool, schema.MethodListTools, "tools", "name"},
	{Resource, schema.MethodListResources, "resources", "uri"},
	{Template, schema.MethodListTemplates, "resourceTemplates", "uriTemplate"},
	{Prompt, schema.MethodListPrompts, "prompts", "name"},
}

// ignoredMethods are those that clients send automatically, or that only some protocol versions have.
var ignoredMethods = []string{
	schema.MethodPing, schema.MethodSetLogLevel, schema.MethodListTasks,
	schema.MethodListen, schema.MethodSubscribe, schema.MethodUnsubscribe,
}

// call is a request, and the exchange that has its answer: the same one, unless it ran as a task.
type call struct {
	key               exchange.Key
	request, response *exchange.Exchange
	isList            bool
}

type page struct{ method, cursor string }

// recording is what there is to compare in a capture.
type recording struct {
	*exchange.Capture
	stateless    bool
	capabilities rawjson.Value
	// listings has the pages of the last complete listing, by method.
	listings map[string][]exchange.Place
	// unfinished has the pages read so far, by the page that comes next.
	unfinished map[page][]exchange.Place
	calls      []call
	tasks      map[string]call
}

func readRecording(ctx context.Context, store *capture.Store) (*recording, error) {
	read, err := exchange.ReadServerSide(ctx, store)
	if err != nil {
		return nil, err
	}
	r := &recording{
		Capture:    read,
		listings:   map[string][]exchange.Place{},
		unfinished: map[page][]exchange.Place{},
		tasks:      map[string]call{},
	}
	for _, e := range read.Exchanges {
		gaveUp := e.Outcome == capture.OutcomeTimeout || e.Outcome == capture.OutcomeFailed
		if !e.Asked() || !e.Answered() && !gaveUp || slices.Contains(ignoredMethods, e.Method) {
			continue
		}
		request, reply, err := read.Messages(e)
		if err := cmp.Or(err, ctx.Err()); err != nil {
			return nil, err
		}
		r.add(e, rawjson.Members(request.Params), rawjson.Members(reply.Result))
	}
	return r, nil
}

func (r *recording) add(e *exchange.Exchange, params, result rawjson.Object) {
	if result != nil {
		r.stateless = rawjson.Get(params.Get("_meta"), schema.MetaRevision) != nil
	}
	this := call{key: exchange.KeyOf(e.Method, params.With("task", nil).Raw()), request: e, response: e}
	switch {
	case e.Method == schema.MethodInitialize || e.Method == schema.MethodDiscover:
		if result.Has("capabilities") {
			r.capabilities = result.Get("capabilities")
		}
	case slices.ContainsFunc(lists, func(list list) bool { return list.method == e.Method }):
		cursor := params.Text("cursor")
		r.addPage(e, cursor, result)
		if cursor == "" {
			this.isList = true
			r.calls = append(r.calls, this)
		}
	case strings.HasPrefix(e.Method, "tasks/"):
		id := params.Text("taskId")
		if task, ok := r.tasks[id]; ok && (e.Method == schema.MethodTaskResult || result.Has("result") || result.Has("error")) {
			task.response = e
			r.calls = append(r.calls, task)
			delete(r.tasks, id)
		}
	case result.Text("resultType") == "input_required": // a later round has the answer
	case result.Text("resultType") == "task":
		r.tasks[result.Text("taskId")] = this
	case params.Has("task") && result.Has("task"):
		r.tasks[rawjson.Text(rawjson.Get(result.Get("task"), "taskId"))] = this
	default:
		r.calls = append(r.calls, this)
	}
}

func (r *recording) addPage(e *exchange.Exchange, cursor string, result rawjson.Object) {
	earlier := r.unfinished[page{e.Method, cursor}]
	if result == nil || cursor != "" && earlier == nil {
		return
	}
	delete(r.unfinished, page{e.Method, cursor})
	pages := append(earlier, e.Reply)
	if next := result.Text("nextCursor"); next != "" {
		r.unfinished[page{e.Method, next}] = pages
	} else {
		r.listings[e.Method] = pages
	}
}

func (r *recording) entries(list list, acrossEras bool) (entries []Entry, err error) {
	for _, at := range r.listings[list.method] {
		reply, err := r.Message(at)
		if err != nil {
			return nil, err
		}
		for _, raw := range rawjson.Elements(rawjson.Get(reply.Result, list.member)) {
			entry := rawjson.Members(raw)
			if acrossEras && entry.Has("execution") { // only 2025-11-25 has it
				raw = entry.With("execution", nil).Raw()
			}
			entries = append(entries, Entry{list.kind, entry.Text(list.key), raw})
		}
	}
	return entries, nil
}
