package server

import (
	"slices"

	"mcploupe/core/jsonrpc"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
)

func (c *Call) checkOffersTasks() error {
	if c.offers("extensions", schema.ExtensionTasks) {
		return nil
	}
	return c.lacks("the extension for tasks", "extensions", schema.ExtensionTasks)
}

// routeStatelessTask serves the methods of the extension for tasks.
func (c *Call) routeStatelessTask(method string) (rawjson.Value, error) {
	if err := c.checkOffersTasks(); err != nil {
		return nil, err
	}
	t, responses := c.findTask(c.params.Text("taskId")), c.params.Get("inputResponses")
	switch {
	case t == nil:
		return nil, unknownTask(c.params.Text("taskId"))
	case method == schema.MethodGetTask:
		return t.describe(), nil
	case method == schema.MethodCancelTask:
		t.cancel()
	case rawjson.Kind(responses) != '{':
		return nil, invalidParams("The request needs inputResponses, as an object")
	default:
		t.answer(rawjson.Members(responses))
	}
	return emptyResult, nil
}

// followTasks gives a listener those of the tasks it names that exist, and returns the filter to acknowledge.
func (c *Call) followTasks(listener *subscriber) (rawjson.Value, error) {
	filter, named := rawjson.MustEncode(listener.filter), rawjson.Elements(rawjson.Get(c.params.Get("notifications"), "taskIds"))
	if len(named) == 0 {
		return filter, nil
	}
	if err := c.checkOffersTasks(); err != nil {
		return nil, err
	}
	var agreed []rawjson.Value
	for _, id := range named {
		if t := c.findTask(rawjson.Text(id)); t != nil && !slices.Contains(listener.tasks, t) {
			listener.tasks, agreed = append(listener.tasks, t), append(agreed, id)
		}
	}
	return rawjson.Set(filter, rawjson.Array(agreed), "taskIds"), nil
}

// catchUp tells a new listener how the task stands, since it may have ended before the listener came.
func (t *task) catchUp(listener *subscriber) {
	t.mu.Lock()
	defer t.mu.Unlock()
	listener.send(jsonrpc.NewRequest("", schema.NotifyTask, listener.tagged(t.fields().Raw())))
}
