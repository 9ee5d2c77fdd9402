package wire

import "mcploupe/internal/base/rawjson"

// RepairCapabilities reads [] as {}, for the capabilities and for each of them. PHP encodes an empty object that way.
func RepairCapabilities(capabilities rawjson.Value) rawjson.Value {
	if isEmptyArray(capabilities) {
		return rawjson.Value(`{}`)
	}
	members := rawjson.Members(capabilities)
	if members == nil {
		return capabilities
	}
	for i, member := range members {
		if isEmptyArray(member.Value) {
			members[i].Value = rawjson.Value(`{}`)
		}
	}
	return members.Raw()
}

func isEmptyArray(value rawjson.Value) bool {
	return rawjson.Kind(value) == '[' && string(rawjson.Compact(value)) == "[]"
}
