package rawjson

// MergePatch applies a JSON merge patch (RFC 7386), in which null removes a member. A nil patch changes nothing.
func MergePatch(raw, patch Value) Value {
	if patch == nil {
		return raw
	}
	if Kind(patch) != '{' {
		return patch
	}
	object := Members(raw)
	for _, member := range Members(patch) {
		if Kind(member.Value) == 'n' {
			object = object.With(member.Name, nil)
		} else {
			object = object.With(member.Name, MergePatch(object.Get(member.Name), member.Value))
		}
	}
	return object.Raw()
}
