package eventlog

import (
	"bytes"
	"cmp"
	"fmt"

	"mcploupe/core/capture"
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
)

// maxClients is how many open connections have their client's name remembered.
const maxClients = 1000

// clientNames works out which client sent a request. Only the goroutine that adds records uses it.
type clientNames struct {
	// byConnection has the names that clients gave in initialize.
	byConnection map[string]string
	// lastInfo saves decoding the same clientInfo in request after request.
	lastInfo []byte
	lastName string
}

// clientOf names the client of a request, or returns "".
func (t *table) clientOf(entry *Entry) string {
	message := &entry.messages[0]
	names := &t.clients
	switch {
	case entry.Dir != capture.ToServer:
		return ""
	case message.Method == schema.MethodInitialize:
		name := t.safeLine(rawjson.Text(rawjson.Get(message.Params, "clientInfo", "name")))
		return names.register(entry.Connection, cmp.Or(name, "unnamed"))
	case !bytes.Contains(message.Params, []byte("clientInfo")):
		return names.byConnection[entry.Connection]
	}
	info := rawjson.Get(message.Params, "_meta", schema.MetaClientInfo)
	if !bytes.Equal(info, names.lastInfo) {
		names.lastInfo = bytes.Clone(info)
		names.lastName = t.safeLine(rawjson.Text(rawjson.Get(info, "name")))
	}
	return cmp.Or(names.lastName, names.byConnection[entry.Connection])
}

// register numbers a name that another open connection has already.
func (c *clientNames) register(connection, name string) string {
	delete(c.byConnection, connection)
	if len(c.byConnection) >= maxClients {
		clear(c.byConnection)
	}
	taken := make(map[string]bool, len(c.byConnection))
	for _, other := range c.byConnection {
		taken[other] = true
	}
	unique := name
	for number := 2; taken[unique]; number++ {
		unique = fmt.Sprintf("%s #%d", name, number)
	}
	c.byConnection[connection] = unique
	return unique
}
