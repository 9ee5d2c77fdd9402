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
	return c.missingCapability("the tasks extension", "extensions", schema.ExtensionTasks)
}

// routeStatelessTask serves the methods of the tasks extension.
func (c *Call) routeStatelessTask(method string) (rawjson.Value, error) {
	if err := c.checkOffersTasks(); err != nil {
		return nil, err
	}
	t := c.findTask(c.params.Text("taskId"))
	responses := c.params.Get("inputResponses")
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
	return emptyObject, nil
}

// followTasks subscribes a listen request to the existing tasks that it names, and returns the filter to acknowledge.
func (c *Call) followTasks(subscription *subscriber) (rawjson.Value, error) {
	filter := rawjson.MustEncode(subscription.filter)
	named := rawjson.Elements(rawjson.Get(c.params.Get("notifications"), "taskIds"))
	if len(named) == 0 {
		return filter, nil
	}
	if err := c.checkOffersTasks(); err != nil {
		return nil, err
	}
	var agreed []rawjson.Value
	for _, id := range named {
		if t := c.findTask(rawjson.Text(id)); t != nil && !slices.Contains(subscription.tasks, t) {
			subscription.tasks = append(subscription.tasks, t)
			agreed = append(agreed, id)
		}
	}
	return rawjson.Set(filter, rawjson.Array(agreed), "taskIds"), nil
}

// sendStatus tells a new subscriber the task's status, since the task may already have ended.
func (t *task) sendStatus(subscription *subscriber) {
	t.mu.Lock()
	defer t.mu.Unlock()
	subscription.send(jsonrpc.NewRequest("", schema.NotifyTask, subscription.tagged(t.fields().Raw())))
}
