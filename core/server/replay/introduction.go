package replay

import (
	"mcploupe/core/schema"
	"mcploupe/internal/base/rawjson"
	"mcploupe/internal/core/exchange"
)

// introduction is how the recorded server last described itself.
type introduction struct {
	// method and result are those of the handshake or the discovery.
	method string
	result rawjson.Object

	info, capabilities rawjson.Value
}

func (i *introduction) learn(method string, result rawjson.Object) {
	if info := rawjson.Get(result.Get("_meta"), schema.MetaServerInfo); info != nil {
		i.info = info
	}
	if result == nil || method != schema.MethodInitialize && method != schema.MethodDiscover {
		return
	}
	i.method = method
	i.result = result
	i.capabilities = result.Get("capabilities")
	if result.Has("serverInfo") {
		i.info = result.Get("serverInfo")
	}
}

// answer returns the recorded result if it is for the same protocol version.
// Otherwise it copies the recorded details into own, our server's result.
func (i *introduction) answer(method string, own rawjson.Object) rawjson.Value {
	if method == i.method && own.Text("protocolVersion") == i.result.Text("protocolVersion") {
		return i.result.Raw()
	}
	capabilities := rawjson.Members(i.capabilities)
	if i.capabilities == nil {
		capabilities = rawjson.Members(own.Get("capabilities"))
	}
	if method != i.method { // tasks differ between protocol versions, and are not translated
		capabilities = exchange.Without(capabilities, "tasks", "extensions")
	}
	result := own.With("capabilities", capabilities.Raw()).With("instructions", i.result.Get("instructions")).Raw()
	switch {
	case i.info == nil:
		return result
	case method == schema.MethodInitialize:
		return rawjson.Set(result, i.info, "serverInfo")
	}
	return rawjson.Set(result, i.info, "_meta", schema.MetaServerInfo)
}
