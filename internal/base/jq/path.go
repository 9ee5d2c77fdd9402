package jq

import (
	"cmp"
	"fmt"
	"regexp"

	"mcploupe/internal/base/rawjson"
)

var identifier = regexp.MustCompile(`^[A-Za-z_]\w*$`)

// MemberPath is the path of an object's member. The path of the whole input is "".
func MemberPath(parent, key string) string {
	if identifier.MatchString(key) {
		return parent + "." + key
	}
	return parent + "." + string(rawjson.Quote(key))
}

// ElementPath is the path of an array's element.
func ElementPath(parent string, index int) string {
	return fmt.Sprintf("%s[%d]", cmp.Or(parent, "."), index)
}
